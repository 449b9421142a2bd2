package dev.drover.reconciler.state;

import java.time.Instant;
import java.util.Optional;

/**
 * Who last ran {@code drover pause} or {@code drover resume} on a pool, as JSON in an annotation. The reconciler removes it
 * once the pause is over and in the activity log.
 */
public record PauseNote(boolean paused, String by, Instant at, String reason) {
    public static final String ANNOTATION = "drover.dev/pause-note";

    /** The note, if it is about the state that the pool is in. */
    public static Optional<PauseNote> of(LivePool pool) {
        return Records.parse(pool.object().meta().annotation(ANNOTATION), PauseNote.class)
                .filter(note -> note.paused == (Pause.of(pool) == Pause.ADMINISTRATOR));
    }

    public String text() {
        return Records.write(this).toString();
    }
}
