package dev.drover.reconciler.engine.builtin;

import dev.drover.model.change.Disruption;
import dev.drover.model.kind.PoolRollout;
import dev.drover.model.node.NodeAnnotations;
import dev.drover.model.node.NodeGoal;
import dev.drover.policy.History;
import dev.drover.reconciler.engine.Failure;
import dev.drover.reconciler.engine.NodeProgress;
import dev.drover.reconciler.state.ClusterState;
import dev.drover.reconciler.state.NodeState;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.Optional;

/** Gives a node a new {@link NodeGoal}. */
final class NodeAttempts {
    private NodeAttempts() {}

    static NodeState begin(NodeState node, String config, Disruption disruption, Instant now) {
        NodeState next = node.annotated(NodeAnnotations.DESIRED_CONFIG, config)
                .annotated(
                        NodeAnnotations.ATTEMPT, NodeGoal.attemptAfter(node.annotation(NodeAnnotations.ATTEMPT), now))
                .annotated(
                        NodeAnnotations.STARTED_AT,
                        now.truncatedTo(ChronoUnit.MILLIS).toString())
                .annotated(NodeAnnotations.DISRUPTION, disruption.toString())
                .annotated(NodeAnnotations.REBOOT, "")
                .annotated(NodeAnnotations.REBOOT_UNLESS_SINCE, "")
                .annotated(NodeAnnotations.DRAINING_SINCE, "")
                .annotated(NodeAnnotations.HOOK_FAILED, "")
                .annotated(NodeAnnotations.NEEDS, "")
                .annotated(NodeAnnotations.DRAIN_BLOCKED, "");
        // An unanswered request is the old attempt's. Granting it would evict pods, or let them back, for nothing.
        if (node.awaitsDrain() || node.awaitsUncordon()) {
            next = next.annotated(NodeAnnotations.DESIRED_DRAIN, "");
        }
        // From here on, Done is the daemon's word on this attempt, even if it is for the config that the node runs.
        return node.annotation(NodeAnnotations.STATE).isEmpty()
                ? next
                : next.annotated(NodeAnnotations.STATE, NodeAnnotations.WORKING).annotated(NodeAnnotations.REASON, "");
    }

    /** Sends a node that has not been changed back to the config that it runs. Its daemon then asks for the uncordon. */
    static NodeState back(NodeState node, Instant now) {
        return begin(node, node.annotation(NodeAnnotations.CURRENT_CONFIG), Disruption.NONE, now)
                .annotated(NodeAnnotations.COMMIT, "");
    }

    /** The same, and into service at once. */
    static NodeState callOff(NodeState node, Instant now) {
        return Cordons.lift(back(node, now));
    }

    /** A called-off attempt that fails its rollout. The kind is the failure's reason. */
    static NodeState withdrawn(NodeState node, String kind, String why) {
        return node.annotated(NodeAnnotations.WITHDRAWN, why)
                .annotated(NodeAnnotations.WITHDRAWN_FOR, kind.equals(Failure.DRAIN_DEADLINE) ? "" : kind);
    }

    static NodeState withoutWithdrawal(NodeState node) {
        return withdrawn(node, "", "");
    }

    /** Has the attempt reboot the node, if that is what its rollout is for. */
    static NodeState rebooting(NodeState node, PoolRollout rollout) {
        PoolRollout.Reboot reboot = rollout.spec().reboot();
        if (reboot == null) {
            return node;
        }
        return reboot.signalled()
                ? node.annotated(NodeAnnotations.REBOOT, reboot.reason())
                : node.annotated(NodeAnnotations.REBOOT, reboot.by() + " asked for it: " + reboot.reason())
                        .annotated(
                                NodeAnnotations.REBOOT_UNLESS_SINCE,
                                Long.toString(
                                        Objects.requireNonNull(rollout.status().startedAt())
                                                .toEpochMilli()));
    }

    /** The recorded and admitted rollout that made the node's attempt. */
    static Optional<PoolRollout> recordOf(NodeProgress node, ClusterState cluster) {
        return cluster.rollouts().stream()
                .filter(rollout -> rollout.admitted()
                        && rollout.name().equals(node.attempt().rollout()))
                .filter(rollout -> rollout.isReboot()
                        ? node.desiredConfig().equals(node.currentConfig())
                        : rollout.spec().to().equals(node.desiredConfig()) || joinsOnGoodConfig(node, rollout, cluster))
                .findFirst();
    }

    private static boolean joinsOnGoodConfig(NodeProgress node, PoolRollout rollout, ClusterState cluster) {
        return node.joined()
                && History.of(rollout.spec().pool(), cluster.rollouts())
                        .lastGood()
                        .filter(good -> good.spec().to().equals(node.desiredConfig()))
                        .isPresent();
    }
}
