package dev.drover.reconciler.notify;

import java.time.Instant;
import java.util.Map;

/**
 * How far a receiver has got in the activity log.
 *
 * @param since when it was added; it is told of nothing older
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

    Cursor at(long newSequence) {
        return new Cursor(since, Math.max(sequence, newSequence));
    }
}
