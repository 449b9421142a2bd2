package dev.drover.reconciler.engine.builtin;

import dev.drover.model.change.Disruption;
import dev.drover.model.kind.KubeEvent;
import dev.drover.model.kind.PoolRollout;
import dev.drover.model.node.NodeAnnotations;
import dev.drover.model.node.NodePhase;
import dev.drover.model.text.Text;
import dev.drover.reconciler.effect.Effects;
import dev.drover.reconciler.effect.Inputs;
import dev.drover.reconciler.engine.Dispatch;
import dev.drover.reconciler.engine.NodeProgress;
import dev.drover.reconciler.engine.PoolOrder;
import dev.drover.reconciler.engine.ProgressDeadline;
import dev.drover.reconciler.engine.RolloutAttempt;
import dev.drover.reconciler.state.Commits;
import dev.drover.reconciler.state.NodeState;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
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
            PoolRollout rollout = order.current().orElseThrow();
            effects.changeNode(
                    start.node().node(),
                    node -> NodeAttempts.begin(node, rollout.spec().to(), start.disruption(), inputs.now())
                            .annotated(
                                    NodeAnnotations.ROLLOUT,
                                    RolloutAttempt.of(rollout).toString())
                            .annotated(order.policy().safeguards().annotations())
                            .annotated(NodeAnnotations.COMMIT, commitOf(rollout.spec()))
                            .annotated(NodeAnnotations.JOINED, start.joins() ? "true" : "")
                            .annotated(NodeAnnotations.WITHDRAWN, ""));
        }
    }

    private static String commitOf(PoolRollout.Spec rollout) {
        return rollout.commit() == null
                ? ""
                : Text.oneLine(
                        Commits.abbreviate(rollout.commit()) + " "
                                + (rollout.summary() == null
                                        ? ""
                                        : rollout.summary().subject()),
                        80);
    }

    /** Everything but starting: drains, deadlines, taints and the drift policy. */
    static void maintain(PoolOrder order, Inputs inputs, Effects.Builder effects) {
        List<NodeProgress> nodes = order.observation().nodes();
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
                continueOrEndAttempt(progress, order, inputs, effects);
            }
            boolean waiting = queued.contains(seen.name()) && (moving || isTainted(seen));
            effects.changeNode(seen, node -> withDriftPolicy(tainted(node, waiting), order));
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
            abandon(progress, "is no longer rolled out to", inputs.now(), effects);
        } else if (progress.phase() instanceof NodePhase.Declined && seen.hasDroversCordon()) {
            effects.changeNode(seen, node -> NodeAttempts.back(node, inputs.now()));
        } else {
            answerDaemon(progress, inputs, effects);
        }
        effects.changeNode(seen, node -> tainted(node, false));
    }

    /** Ends an attempt that has not changed the node and cannot go on; or else lets it go on. */
    private static void continueOrEndAttempt(
            NodeProgress progress, PoolOrder order, Inputs inputs, Effects.Builder effects) {
        NodeState seen = progress.node();
        boolean draining = seen.awaitsDrain() && DrainHandshake.mayDrain(progress);
        if (progress.phase() instanceof NodePhase.Declined declined
                && (declined.needs() == Disruption.NONE || seen.hasDroversCordon())) {
            effects.changeNode(seen, node -> NodeAttempts.back(node, inputs.now()));
        } else if (draining && !NodeAttempts.isOnRecord(progress, inputs.cluster())) {
            abandon(progress, "asks for a drain that no recorded rollout admitted", inputs.now(), effects);
        } else if (draining && progress.attempt().sequenceIn(order.pool()) == 0) {
            abandon(progress, "has left the pool that started it", inputs.now(), effects);
        } else if (draining && order.deadline().isMissedBy(progress, inputs.now())) {
            withdraw(progress, order.deadline(), inputs.now(), effects);
        } else {
            answerDaemon(progress, inputs, effects);
            if (!progress.attempt()
                    .equals(order.current().map(RolloutAttempt::of).orElse(RolloutAttempt.NONE))) {
                effects.changeNode(seen, node -> node.annotated(NodeAnnotations.WITHDRAWN, ""));
            }
        }
    }

    private static void answerDaemon(NodeProgress progress, Inputs inputs, Effects.Builder effects) {
        NodeState before = progress.node();
        NodeState after = DrainHandshake.answer(progress, inputs, effects);
        String blocked = after.annotation(NodeAnnotations.DRAIN_BLOCKED);
        if (before.awaitsDrain()
                && after.annotation(NodeAnnotations.DESIRED_DRAIN).isEmpty()) {
            effects.changeNode(
                    before,
                    node -> after,
                    KubeEvent.warning(
                            "DrainRefused", "node " + before.name() + " asked for a drain outside an admitted update"));
        } else if (!blocked.isEmpty()
                && before.annotation(NodeAnnotations.DRAIN_BLOCKED).isEmpty()) {
            effects.changeNode(before, node -> after, KubeEvent.normal("DrainWaiting", blocked));
        } else {
            effects.changeNode(before, node -> after);
        }
    }

    private static void abandon(NodeProgress progress, String why, Instant now, Effects.Builder effects) {
        effects.changeNode(
                progress.node(),
                node -> Cordons.lift(NodeAttempts.back(node, now)).annotated(NodeAnnotations.ROLLOUT, ""),
                KubeEvent.normal("DrainAbandoned", "node " + progress.name() + " " + why));
    }

    /** A drain is never forced. At the deadline the node goes back to the config that it still runs, and into service. */
    private static void withdraw(
            NodeProgress progress, ProgressDeadline deadline, Instant now, Effects.Builder effects) {
        String why = "was not drained within " + deadline.text()
                + (progress.activity().isEmpty() ? "" : ": " + progress.activity());
        effects.changeNode(
                progress.node(),
                node -> Cordons.lift(NodeAttempts.back(node, now)).annotated(NodeAnnotations.WITHDRAWN, why),
                KubeEvent.warning("DrainAbandoned", "node " + progress.name() + " " + why));
    }

    private static NodeState withoutStartupTaint(NodeState node) {
        return node.withTaints(node.taints().stream()
                .filter(taint -> !taint.key().equals(NodeState.STARTUP_TAINT))
                .toList());
    }

    private static NodeState withDriftPolicy(NodeState node, PoolOrder order) {
        return node.annotated(NodeAnnotations.DRIFT_POLICY, order.policy().repairsDrift() ? "Repair" : "");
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
