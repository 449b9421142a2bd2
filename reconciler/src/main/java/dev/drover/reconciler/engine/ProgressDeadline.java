package dev.drover.reconciler.engine;

import dev.drover.model.kind.Durations;
import dev.drover.model.node.Outage;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * How long one node may take. Time in which Drover could not act does not count.
 *
 * @param limit empty when there is none
 */
public record ProgressDeadline(Optional<Duration> limit, List<Outage> outages) {
    /** When the node's update must have ended, while one is under way. */
    public Optional<Instant> due(NodeProgress node) {
        return limit.flatMap(span -> node.updatingSince().map(start -> Outage.endOf(start, span, outages)));
    }

    public boolean isMissedBy(NodeProgress node, Instant now) {
        return due(node).filter(due -> !now.isBefore(due)).isPresent();
    }

    /** The limit, for a message. */
    public String text() {
        return limit.map(Durations::format).orElse("");
    }
}
