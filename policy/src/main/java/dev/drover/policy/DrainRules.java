package dev.drover.policy;

import dev.drover.model.kind.LabelSelector;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * How a pool's nodes are emptied, by all of its policies together.
 *
 * @param gracePeriod a cap on each pod's own
 * @param force whether pods that have no controller may be evicted
 * @param waitFor pods that are never evicted
 */
public record DrainRules(Optional<Duration> gracePeriod, boolean force, List<LabelSelector> waitFor) {
    /** The only node of a cluster is rebooted with its pods, so none of them is destroyed. */
    public DrainRules withoutEvictions() {
        return new DrainRules(gracePeriod, true, waitFor);
    }
}
