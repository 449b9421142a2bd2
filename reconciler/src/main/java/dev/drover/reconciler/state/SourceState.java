package dev.drover.reconciler.state;

import dev.drover.model.kind.CommitReport;
import java.util.Optional;

/**
 * What is known of the Git repository. A revision that has not changed is the same instance.
 *
 * @param fetch empty until the first fetch has ended
 * @param head the newest head that was fetched for the present URL, branch and path; it outlasts a failed fetch
 * @param applied the revision that the ConfigRepository's {@code status.applied} names, if it can still be read
 * @param push how the branch came to that head
 * @param secrets what the files of a commit may refer to
 */
public record SourceState(
        Optional<Outcome> fetch,
        Optional<Revision> head,
        Optional<Revision.Valid> applied,
        CommitReport.Push push,
        NodeSecrets secrets) {
    public static final SourceState UNKNOWN = new SourceState(Optional.empty(), Optional.empty(), Optional.empty());

    public SourceState(Optional<Outcome> fetch, Optional<Revision> head, Optional<Revision.Valid> applied) {
        this(fetch, head, applied, CommitReport.Push.ALONE, NodeSecrets.UNKNOWN);
    }

    public SourceState with(NodeSecrets present) {
        return new SourceState(fetch, head, applied, push, present);
    }
}
