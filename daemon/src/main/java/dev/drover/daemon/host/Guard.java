package dev.drover.daemon.host;

import dev.drover.model.effect.PathEntry;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Undoes an update unless the daemon confirms it in time. It needs no daemon, and acts once. Either {@link #disarm} succeeds
 * or the guard acts, and never both.
 */
public interface Guard {
    enum State {
        ABSENT,
        ARMED,
        UNDOING,
        /** The previous files and units are back, and in force. */
        UNDONE
    }

    /**
     * What a guard has to say after its undo.
     *
     * @param age how long the previous config has been in force again
     * @param failingUnits those that had failed, or were still starting, when the time ran out
     */
    record Report(Duration age, List<String> failingUnits) {}

    State state() throws IOException;

    /** Starts the countdown, which goes on across boots. */
    void arm(Rollback rollback, Duration limit) throws IOException;

    /** Starts the countdown again. */
    void renew() throws IOException;

    /** While this is set and the daemon lives, the guard waits, so that the two never write at once. */
    void setWriting(boolean writing) throws IOException;

    /** Starts a guard that was stopped. A simulated guard runs only in this call. */
    void keepRunning(Instant now) throws IOException;

    /** False if the guard has begun to act. */
    boolean disarm() throws IOException;

    Report report() throws IOException;

    /** The file or link that the undo overwrote or deleted at a path, unless the guard has backed it up itself. */
    default Optional<PathEntry> replaced(String path) throws IOException {
        return Optional.empty();
    }

    /** Leaves nothing of it on the host. */
    void uninstall() throws IOException;
}
