package dev.drover.model.plan;

import dev.drover.model.change.Disruption;
import dev.drover.model.kind.BlockedNode;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a change does to one pool.
 *
 * @param actions what each node does, in words
 * @param otherCauses what disrupts its nodes as badly, and is none of the items
 * @param obstacles why a running node cannot take the change
 * @param hint how the reboot could be avoided
 * @param advice the entries that a node disruption policy lacks for it
 * @param nodeUpdates known only with a cluster
 */
public record PoolPlan(
        String name,
        Disruption disruption,
        List<String> actions,
        List<PlanItem> items,
        List<String> otherCauses,
        List<String> obstacles,
        Optional<String> hint,
        List<DisruptionAdvice> advice,
        PoolVerdict verdict,
        Optional<NodeUpdates> nodeUpdates) {

    /**
     * Which nodes are updated, and when.
     *
     * @param atATime the most that are out of service together
     * @param movedIn the nodes that come from other pools
     * @param earliestStart empty when more than time is needed
     * @param duration estimated from past rollouts, if there are any
     * @param blocked the nodes whose drain a PodDisruptionBudget would hold up now
     */
    public record NodeUpdates(
            int nodes,
            int atATime,
            List<String> movedIn,
            Optional<Instant> earliestStart,
            Optional<Duration> duration,
            List<BlockedNode> blocked) {}

    /** What makes the disruption as bad as it is: the subjects of such items, then the other causes. */
    public List<String> causes() {
        return Stream.concat(
                        items.stream()
                                .filter(item -> disruption != Disruption.NONE && item.disruption() == disruption)
                                .map(PlanItem::subject),
                        otherCauses.stream())
                .toList();
    }
}
