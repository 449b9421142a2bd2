package dev.drover.tests.simulation;

import static dev.drover.model.node.NodeAnnotations.CURRENT_CONFIG;
import static dev.drover.model.node.NodeAnnotations.DESIRED_DRAIN;
import static dev.drover.model.node.NodeAnnotations.LAST_APPLIED_DRAIN;
import static dev.drover.model.node.NodeAnnotations.STATE;

import dev.drover.daemon.journal.Attempt;
import dev.drover.model.EngineKind;
import dev.drover.model.node.NodeAnnotations;
import dev.drover.model.node.NodeGoal;
import dev.drover.model.node.NodePhase;
import dev.drover.reconciler.state.NodeState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Daemons with no host, which follow the protocol and do whatever their attempt was admitted with. */
final class ScriptedDaemons {
    /** Nodes in the order in which they rebooted. */
    final List<String> reboots = new ArrayList<>();
    /** Nodes whose next reboot fails. */
    final Set<String> failing = new HashSet<>();

    private final Map<String, String> runs = new HashMap<>();

    NodeState step(NodeState node) {
        if (!(node.phase(EngineKind.BUILTIN) instanceof NodePhase.Updating)
                || node.awaitsDrain()
                || node.awaitsUncordon()) {
            return node;
        }
        NodeGoal goal = node.goal().orElseThrow();
        Attempt attempt = new Attempt(goal.attempt(), goal.config());
        String granted = node.annotation(LAST_APPLIED_DRAIN);
        boolean hasWork = !goal.config().equals(runs.getOrDefault(node.name(), node.annotation(CURRENT_CONFIG)))
                || needsReboot(node, goal);
        if (hasWork && goal.disruption().drains()) {
            return granted.equals(attempt.drainRequest())
                    ? reboot(node, goal)
                    : node.annotated(STATE, NodeAnnotations.WORKING).annotated(DESIRED_DRAIN, attempt.drainRequest());
        }
        String unacknowledged = runs.get(node.name());
        if (hasWork
                && node.isDrained()
                && unacknowledged != null
                && !unacknowledged.equals(node.annotation(CURRENT_CONFIG))) {
            // It has rebooted into another config, and going back takes another reboot.
            return node.annotated(CURRENT_CONFIG, unacknowledged).annotated(NodeAnnotations.NEEDS, "reboot");
        }
        runs.put(node.name(), goal.config());
        boolean isOut =
                node.hasDroversCordon() || node.annotation(DESIRED_DRAIN).startsWith(NodeAnnotations.DRAIN_PREFIX);
        return isOut
                ? node.annotated(DESIRED_DRAIN, attempt.uncordonRequest())
                : node.annotated(STATE, NodeAnnotations.DONE).annotated(CURRENT_CONFIG, goal.config());
    }

    private NodeState reboot(NodeState node, NodeGoal goal) {
        reboots.add(node.name());
        NodeState booted =
                node.annotated(NodeAnnotations.REBOOTED, goal.attempt()).annotated(NodeAnnotations.REBOOT_REQUIRED, "");
        if (failing.remove(node.name())) {
            return booted.annotated(STATE, NodeAnnotations.DEGRADED)
                    .annotated(NodeAnnotations.REASON, "app.service failed");
        }
        runs.put(node.name(), goal.config());
        return booted;
    }

    private static boolean needsReboot(NodeState node, NodeGoal goal) {
        return goal.reboot()
                .filter(reboot -> reboot.unlessSince().isPresent()
                        ? NodeGoal.number(node.annotation(NodeAnnotations.REBOOTED))
                                        .orElse(0)
                                < reboot.unlessSince().getAsLong()
                        : !node.annotation(NodeAnnotations.REBOOT_REQUIRED).isEmpty())
                .isPresent();
    }
}
