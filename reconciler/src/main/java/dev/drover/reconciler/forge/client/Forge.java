package dev.drover.reconciler.forge.client;

import dev.drover.reconciler.source.access.AccessException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Where commit statuses are kept. Implementations may be used from several threads. */
public interface Forge {
    /** The newest status of each context on the commit. */
    Map<String, CommitStatus> statuses(String commit) throws AccessException;

    /** Posts them in order, and stops at the first that fails. */
    void post(String commit, List<CommitStatus> statuses) throws AccessException;

    /** The time to leave between calls that can wait, such as progress, so that the forge's limits are kept. */
    Duration updateInterval();

    /** Empty where there is no such thing. */
    Optional<PullRequests> pullRequests();

    /** The first of the commits on which the context is green and, if a time is given, has been since then. */
    default Optional<String> firstGreen(String context, List<String> commits, Optional<Instant> by)
            throws AccessException {
        for (String commit : commits) {
            CommitStatus status = statuses(commit).get(context);
            if (status != null && status.wasGreenBy(by)) {
                return Optional.of(commit);
            }
        }
        return Optional.empty();
    }
}
