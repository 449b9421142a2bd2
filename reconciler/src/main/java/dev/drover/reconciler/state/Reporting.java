package dev.drover.reconciler.state;

import dev.drover.model.kind.CommitReport;
import java.util.Optional;
import java.util.Set;

/**
 * How the posting of commit statuses is going.
 *
 * @param outcome empty until there is something to say
 * @param delivered the reports that the forge has, exactly as they were when posted
 * @param notifications how the sending of those is going, once that is known
 */
public record Reporting(Optional<Outcome> outcome, Set<CommitReport> delivered, Optional<Outcome> notifications) {
    public static final Reporting UNKNOWN = new Reporting(Optional.empty(), Set.of());

    public Reporting(Optional<Outcome> outcome, Set<CommitReport> delivered) {
        this(outcome, delivered, Optional.empty());
    }

    public Reporting withNotifications(Optional<Outcome> sent) {
        return new Reporting(outcome, delivered, sent);
    }
}
