package dev.drover.reconciler.engine.builtin;

import dev.drover.model.kind.KubeEvent;
import dev.drover.model.node.NodeAnnotations;
import dev.drover.reconciler.engine.NodeProgress;
import dev.drover.reconciler.state.NodeState;
import java.util.List;
import java.util.Optional;

/**
 * The controller's answers to a daemon's requests for a drain and an uncordon. Only an attempt that is still open gets
 * one, so a daemon can neither empty its node nor put it back into service at a time of its own choosing. An uncordon is
 * acknowledged in the write that makes it, so none is acknowledged that did not happen.
 */
final class DrainHandshake {

    private DrainHandshake() {}

    /** Whether the node's attempt has not ended yet, and was admitted with a drain. */
    static boolean mayDrain(NodeProgress node) {
        return node.isBeingDisrupted() && isOpen(node.node());
    }

    /**
     * The answer to anything but a drain that may go on, which is for {@link NodeDrain}.
     *
     * @param overdue whether the attempt has missed its deadline
     */
    static NodeChange answer(NodeProgress progress, NodeHooks hooks, boolean overdue) {
        NodeState node = progress.node();
        // A node whose kubelet did not come back is not done, whatever its daemon has verified.
        boolean verified = node.awaitsUncordon() && isOpen(node) && progress.isUpdating();
        if (verified && (node.ready() || !node.hasDroversCordon())) {
            return hooks.afterUpdate()
                    .orElseGet(() -> NodeChange.to(uncordoned(node).annotated(NodeAnnotations.HOOKS, "")));
        }
        boolean goesOn = mayDrain(progress) && !overdue && !(progress.skipped() && !node.ready());
        return (goesOn ? Optional.<NodeChange>empty() : hooks.giveUp())
                .orElseGet(() -> NodeChange.to(node.annotated(NodeAnnotations.DRAIN_BLOCKED, "")))
                .map(next -> settled(next, progress))
                .withAll(
                        node.awaitsDrain()
                                ? List.of(KubeEvent.warning(
                                        "DrainRefused",
                                        "node " + node.name() + " asked for a drain outside an admitted update"))
                                : List.of());
    }

    private static NodeState settled(NodeState seen, NodeProgress progress) {
        NodeState node = seen.awaitsDrain() ? seen.annotated(NodeAnnotations.DESIRED_DRAIN, "") : seen;
        if (node.awaitsUncordon() && !node.hasDroversCordon()) {
            return uncordoned(node);
        }
        // If someone has lifted Drover's cordon, the next one will be theirs.
        if (node.goal().isEmpty() || !node.unschedulable()) {
            node = Cordons.lift(node);
        }
        boolean over = progress.hasFailed()
                || (progress.isIdle() && progress.disruption().drains());
        return over ? ended(node) : node;
    }

    private static NodeState uncordoned(NodeState node) {
        return ended(Cordons.lift(node))
                .annotated(NodeAnnotations.DRAIN_BLOCKED, "")
                .annotated(NodeAnnotations.LAST_APPLIED_DRAIN, node.annotation(NodeAnnotations.DESIRED_DRAIN));
    }

    private static boolean isOpen(NodeState node) {
        return node.goal()
                .filter(goal -> !goal.attempt().equals(node.annotation(NodeAnnotations.ENDED_ATTEMPT)))
                .isPresent();
    }

    private static NodeState ended(NodeState node) {
        return node.annotated(NodeAnnotations.ENDED_ATTEMPT, node.annotation(NodeAnnotations.ATTEMPT));
    }
}
