package dev.drover.reconciler.engine.builtin;

import dev.drover.model.change.Disruption;
import dev.drover.model.kind.Hook;
import dev.drover.model.kind.KubeEvent;
import dev.drover.model.kind.PoolRollout;
import dev.drover.model.kind.PoolRolloutSpec;
import dev.drover.model.node.NodeAnnotations;
import dev.drover.model.node.NodePhase;
import dev.drover.model.text.Text;
import dev.drover.policy.PoolPolicy;
import dev.drover.reconciler.effect.Effects;
import dev.drover.reconciler.effect.Inputs;
import dev.drover.reconciler.engine.Dispatch;
import dev.drover.reconciler.engine.NodeProgress;
import dev.drover.reconciler.engine.PoolOrder;
import dev.drover.reconciler.engine.RolloutAttempt;
import dev.drover.reconciler.state.Commits;
import dev.drover.reconciler.state.NodeState;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The controller's writes to nodes: in an update, at most a taint, the start, the cordon, the drain and the uncordon. */
final class NodeWriter {
    /** Steers evicted pods to nodes that are already updated, so that they move once. */
    private static final NodeState.Taint WAITING =
            new NodeState.Taint("UpdateInProgress", null, "PreferNoSchedule", null);

    private NodeWriter() {}

    static void start(PoolOrder order, Inputs inputs, Effects.Builder effects) {
        for (Dispatch.Start start : order.dispatch().starts()) {
            PoolRollout rollout = start.rollout();
            effects.changeNode(
                    start.node().node(),
                    node -> NodeAttempts.rebooting(
                                    NodeAttempts.begin(
                                            NodeAttempts.withoutWithdrawal(node),
                                            start.config(),
                                            start.disruption(),
                                            inputs.now()),
                                    rollout)
                            .annotated(
                                    NodeAnnotations.ROLLOUT,
                                    RolloutAttempt.of(rollout).toString())
                            .annotated(order.policy().safeguards().annotations())
                            .annotated(NodeAnnotations.COMMIT, commitOf(rollout.spec()))
                            .annotated(NodeAnnotations.JOINED, start.joins() ? "true" : ""));
        }
    }

    private static String commitOf(PoolRolloutSpec rollout) {
        return rollout.commit() == null
                ? ""
                : Text.oneLine(
                        Commits.abbreviate(rollout.commit()) + " "
                                + (rollout.summary() == null
                                        ? ""
                                        : rollout.summary().title()),
                        80);
    }

    /** Everything but starting: drains, deadlines, taints and the drift policy. */
    static void maintain(PoolOrder order, Inputs inputs, Effects.Builder effects) {
        List<NodeProgress> nodes = order.observation().nodes();
        Map<String, String> standingOrders = standingOrders(order.policy());
        List<Hook> hooks = order.policy().hooks();
        Set<String> queued = order.dispatch().queued();
        Set<String> starting = order.dispatch().starts().stream()
                .map(start -> start.node().name())
                .collect(Collectors.toSet());
        boolean moving = !starting.isEmpty() || nodes.stream().anyMatch(NodeProgress::isUpdating);
        // The taints go before the cordons, so that they are in place when the first pod looks for a new node.
        Comparator<NodeProgress> queuedFirst = Comparator.comparing(node -> !queued.contains(node.name()));
        for (NodeProgress progress : nodes.stream().sorted(queuedFirst).toList()) {
            NodeState seen = progress.node();
            if (!starting.contains(seen.name())) {
                apply(progress, continueOrEndAttempt(progress, order, hooks, inputs, effects), effects);
            }
            boolean waiting = queued.contains(seen.name()) && (moving || isTainted(seen));
            effects.changeNode(seen, node -> tainted(node, waiting).annotated(standingOrders));
            if (seen.hasStartupTaint()
                    && progress.isIdle()
                    && !progress.currentConfig().isEmpty()) {
                effects.changeNode(seen, NodeWriter::withoutStartupTaint);
            }
        }
    }

    /** With no pool it has no deadline and no window, so an update that has not got past its drain is called off. */
    static void maintainUnpooled(NodeState seen, Inputs inputs, Effects.Builder effects) {
        NodeProgress progress = BuiltinNodeReader.read(seen, "");
        if (seen.awaitsDrain() && progress.isUpdating()) {
            apply(progress, abandon(progress, "is no longer rolled out to", inputs.now()), effects);
        } else if (progress.phase() instanceof NodePhase.Declined && seen.hasDroversCordon()) {
            effects.changeNode(seen, node -> NodeAttempts.back(node, inputs.now()));
        } else {
            apply(
                    progress,
                    DrainHandshake.answer(progress, new NodeHooks(progress, List.of(), inputs, effects), false),
                    effects);
        }
        effects.changeNode(seen, node -> tainted(node, false));
    }

    /** Ends an attempt that has not changed the node and cannot go on; or else lets it go on. */
    private static NodeChange continueOrEndAttempt(
            NodeProgress progress, PoolOrder order, List<Hook> hooks, Inputs inputs, Effects.Builder effects) {
        NodeState seen = progress.node();
        if (hasDeclinedForGood(progress) || isSkippedAfterFailure(progress)) {
            return NodeChange.to(NodeAttempts.back(seen, inputs.now()));
        }
        if (seen.awaitsDrain() && DrainHandshake.mayDrain(progress)) {
            if (NodeAttempts.recordOf(progress, inputs.cluster()).isEmpty()) {
                return abandon(progress, "asks for a drain that no recorded rollout admitted", inputs.now());
            }
            return progress.attempt().isIn(order.pool())
                    ? new NodeDrain(progress, order, inputs, effects).advance()
                    : abandon(progress, "has left the pool that started it", inputs.now());
        }
        NodeChange answer = DrainHandshake.answer(
                progress,
                new NodeHooks(progress, hooks, inputs, effects),
                order.deadline().isMissedBy(progress, inputs.now()));
        boolean hasOldWithdrawal = !seen.annotation(NodeAnnotations.WITHDRAWN).isEmpty()
                && (progress.skipped() || !order.follows(progress.attempt()));
        // It keeps its failure, or the config that it runs would count as verified.
        boolean isReleased = progress.skipped() && progress.hasFailedHook() && !progress.owesHooks();
        return answer.map(node -> hasOldWithdrawal ? NodeAttempts.withoutWithdrawal(node) : node)
                .map(node -> isReleased ? Cordons.lift(node) : node);
    }

    private static boolean hasDeclinedForGood(NodeProgress node) {
        return node.phase() instanceof NodePhase.Declined refusal
                && (refusal.needs() == Disruption.NONE || node.node().hasDroversCordon() || node.skipped());
    }

    private static boolean isSkippedAfterFailure(NodeProgress node) {
        return node.skipped() && node.hasFailed() && !node.hasFailedHook() && !isGoingBack(node);
    }

    /** A node that fails even at that is left as it is, and keeps its cordon. */
    private static boolean isGoingBack(NodeProgress node) {
        return node.disruption() == Disruption.NONE && node.desiredConfig().equals(node.currentConfig());
    }

    private static void apply(NodeProgress progress, NodeChange change, Effects.Builder effects) {
        effects.changeNode(
                progress.node(), node -> change.node(), change.events().toArray(KubeEvent[]::new));
    }

    private static NodeChange abandon(NodeProgress progress, String why, Instant now) {
        return NodeChange.to(
                NodeAttempts.callOff(progress.node(), now).annotated(NodeAnnotations.ROLLOUT, ""),
                KubeEvent.normal("DrainAbandoned", "node " + progress.name() + " " + why));
    }

    private static NodeState withoutStartupTaint(NodeState node) {
        return node.withTaints(node.taints().stream()
                .filter(taint -> !taint.key().equals(NodeState.STARTUP_TAINT))
                .toList());
    }

    /** What a daemon has to know between updates. */
    private static Map<String, String> standingOrders(PoolPolicy policy) {
        return Map.of(
                NodeAnnotations.DRIFT_POLICY,
                policy.repairsDrift() ? "Repair" : "",
                NodeAnnotations.REBOOT_WHEN,
                policy.rebootSignals().toString());
    }

    private static boolean isTainted(NodeState node) {
        return node.taints().stream().anyMatch(NodeWriter::isOurs);
    }

    private static boolean isOurs(NodeState.Taint taint) {
        return taint.key().equals(WAITING.key()) && taint.effect().equals(WAITING.effect());
    }

    private static NodeState tainted(NodeState node, boolean wanted) {
        if (wanted == isTainted(node)) {
            return node;
        }
        return node.withTaints(Stream.concat(
                        node.taints().stream().filter(taint -> !isOurs(taint)),
                        wanted ? Stream.of(WAITING) : Stream.empty())
                .toList());
    }
}
