package dev.drover.reconciler.notify;

import dev.drover.reconciler.activity.ActivityLog;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/**
 * How far a receiver has got in the activity log.
 *
 * @param since it is told of nothing older; at first, when it was added
 * @param sequence of the last entry that it has got, or has no use for
 */
record Cursor(Instant since, long sequence) {
    /** Where cursors outlast the process. Its methods throw an {@code ApiException} while they cannot be reached. */
    interface Storage {
        /** By the receivers' ids. */
        Map<String, Cursor> load();

        void save(String receiver, Cursor cursor);

        void remove(String receiver);
    }

    /** A log that starts after the cursor was deleted, and is filled again with all that the cluster still shows. Sequences follow the clock. */
    Cursor pastOldNewsIn(ActivityLog log) {
        return log.entries().limit(1).anyMatch(first -> first.sequence() > sequence)
                ? new Cursor(Collections.max(List.of(since, Instant.ofEpochMilli(sequence))), sequence)
                : this;
    }

    Cursor at(long newSequence) {
        return new Cursor(since, Math.max(sequence, newSequence));
    }
}
