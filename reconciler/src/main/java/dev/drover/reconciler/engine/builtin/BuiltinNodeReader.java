package dev.drover.reconciler.engine.builtin;

import dev.drover.model.EngineKind;
import dev.drover.model.change.Disruption;
import dev.drover.model.node.NodeAnnotations;
import dev.drover.model.node.NodeGoal;
import dev.drover.model.node.NodePhase;
import dev.drover.model.text.Text;
import dev.drover.reconciler.engine.Failure;
import dev.drover.reconciler.engine.NodeProgress;
import dev.drover.reconciler.engine.RolloutAttempt;
import dev.drover.reconciler.state.NodeState;
import java.util.Optional;
import java.util.Set;

/** Reads a node's annotations as its progress. */
final class BuiltinNodeReader {
    private static final int LONGEST_REASON = 600;

    private BuiltinNodeReader() {}

    static NodeProgress read(NodeState node, String pool) {
        return read(node, pool, Set.of());
    }

    static NodeProgress read(NodeState node, String pool, Set<String> lockedByKured) {
        boolean heldByKured = lockedByKured.contains(node.name())
                || !node.annotation(NodeAnnotations.KURED_REBOOTING).isEmpty();
        NodePhase phase = node.phase(EngineKind.BUILTIN);
        Optional<NodeGoal> goal = node.goal();
        return new NodeProgress(
                node,
                phase,
                node.annotation(NodeAnnotations.CURRENT_CONFIG),
                goal.map(NodeGoal::config).orElse(""),
                RolloutAttempt.parse(node.annotation(NodeAnnotations.ROLLOUT)),
                node.startedAt(),
                goal.map(NodeGoal::disruption).orElse(Disruption.NONE),
                failure(node, phase, pool),
                heldByKured && phase instanceof NodePhase.Idle ? "kured is rebooting it" : activity(node, phase),
                !node.annotation(NodeAnnotations.SKIP).isEmpty(),
                heldByKured);
    }

    private static Optional<Failure> failure(NodeState node, NodePhase phase, String pool) {
        String hook = node.annotation(NodeAnnotations.HOOK_FAILED);
        if (!hook.isEmpty()) {
            return Optional.of(
                    new Failure(Failure.HOOK_FAILED, "node " + node.name() + " " + hook, Failure.revertOrRetry(pool)));
        }
        if (phase instanceof NodePhase.Failed) {
            return Optional.of(new Failure(
                    Failure.NODE_DEGRADED,
                    "node " + node.name() + " failed: " + reason(node),
                    Failure.revertOrRetry(pool)));
        }
        String withdrawn = node.annotation(NodeAnnotations.WITHDRAWN);
        if (withdrawn.isEmpty()) {
            return Optional.empty();
        }
        String message = "node " + node.name() + " " + withdrawn;
        return Optional.of(
                node.annotation(NodeAnnotations.WITHDRAWN_FOR).equals(Failure.HOOK_FAILED)
                        ? new Failure(Failure.HOOK_FAILED, message, "mend the hook, then run: drover retry " + pool)
                        : new Failure(
                                Failure.DRAIN_DEADLINE,
                                message,
                                "let the pod be evicted, then run: drover retry " + pool + "; or run: drover skip "
                                        + node.name() + " --reason ..."));
    }

    private static String activity(NodeState node, NodePhase phase) {
        if (!node.annotation(NodeAnnotations.DRAIN_BLOCKED).isEmpty()) {
            return node.annotation(NodeAnnotations.DRAIN_BLOCKED);
        }
        if (phase instanceof NodePhase.Idle) {
            return !node.ready() ? "not ready" : node.unschedulable() ? "cordoned by someone else" : "";
        }
        if (!node.annotation(NodeAnnotations.REASON).isEmpty()) {
            return reason(node);
        }
        if (phase.equals(new NodePhase.Updating(NodePhase.Step.UNANSWERED))) {
            return "its daemon has not answered yet";
        }
        return node.ready() ? "" : "not ready";
    }

    private static String reason(NodeState node) {
        return Text.oneLine(node.annotation(NodeAnnotations.REASON), LONGEST_REASON);
    }
}
