package dev.drover.reconciler.engine.builtin;

import dev.drover.model.change.Disruption;
import dev.drover.model.node.NodeAnnotations;
import dev.drover.model.node.NodeGoal;
import dev.drover.reconciler.engine.NodeProgress;
import dev.drover.reconciler.state.ClusterState;
import dev.drover.reconciler.state.NodeState;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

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

    /** Whether a recorded and admitted rollout made the node's attempt. */
    static boolean isOnRecord(NodeProgress node, ClusterState cluster) {
        return cluster.rollouts().stream()
                .anyMatch(rollout -> rollout.admitted()
                        && rollout.spec().to().equals(node.desiredConfig())
                        && rollout.name().equals(node.attempt().rollout()));
    }
}
