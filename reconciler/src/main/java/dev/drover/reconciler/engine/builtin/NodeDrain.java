package dev.drover.reconciler.engine.builtin;

import dev.drover.model.kind.Durations;
import dev.drover.model.kind.KubeEvent;
import dev.drover.model.node.NodeAnnotations;
import dev.drover.model.node.Outage;
import dev.drover.model.text.Text;
import dev.drover.reconciler.effect.DrainProgress;
import dev.drover.reconciler.effect.Effects;
import dev.drover.reconciler.effect.Inputs;
import dev.drover.reconciler.effect.Task;
import dev.drover.reconciler.engine.Failure;
import dev.drover.reconciler.engine.NodeProgress;
import dev.drover.reconciler.engine.PoolOrder;
import dev.drover.reconciler.state.NodeState;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Takes one node from its daemon's request for a drain to the grant: hooks, cordon, evictions, hooks. A drain is never
 * forced. One that cannot finish is called off, and the node goes back into service on the config that it still runs.
 */
record NodeDrain(NodeProgress progress, PoolOrder order, Inputs inputs, Effects.Builder effects) {
    /** Long enough for an operator that makes room only once it sees the cordon. */
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    private static final int LONGEST_NOTE = 600;

    NodeChange advance() {
        if (progress.skipped()) {
            return callOff(UnaryOperator.identity(), false, "is skipped");
        }
        if (order.deadline().isMissedBy(progress, inputs.now())) {
            return withdraw(order.deadline().text());
        }
        Optional<Duration> timeout = order.policy().drainTimeout().filter(this::hasDrainedFor);
        if (timeout.isPresent()) {
            return withdraw(Durations.format(timeout.get()));
        }
        return hooks().beforeDrain().orElseGet(this::evict);
    }

    private NodeChange evict() {
        // The pods of a single-node cluster have nowhere to go.
        if (inputs.cluster().nodes().size() == 1) {
            return drained(List.of());
        }
        if (!node().unschedulable()) {
            return NodeChange.to(draining(Cordons.set(node())));
        }
        effects.run(task());
        return result().map(this::follow).orElseGet(() -> NodeChange.to(node()));
    }

    private NodeChange follow(DrainProgress drain) {
        if (drain.state() == DrainProgress.State.EMPTY) {
            String message = "node " + progress.name() + ": " + drain.summary()
                    + (drain.detail().isEmpty() ? "" : "; " + drain.detail());
            return drained(List.of(new KubeEvent(!drain.detail().isEmpty(), "Drained", message)));
        }
        if (drain.state() == DrainProgress.State.PROTECTED) {
            return callOff(UnaryOperator.identity(), false, "waits, because " + drain.detail());
        }
        if (drain.state() == DrainProgress.State.REFUSED && shouldMakeWay()) {
            return callOff(
                    node -> node.annotated(
                            NodeAnnotations.MADE_WAY, progress.attempt().toString()),
                    false,
                    "makes way for other nodes, because " + drain.detail());
        }
        String note = Text.oneLine(drain.detail(), LONGEST_NOTE);
        NodeChange waiting = NodeChange.to(draining(node()).annotated(NodeAnnotations.DRAIN_BLOCKED, note));
        return !note.isEmpty()
                        && node().annotation(NodeAnnotations.DRAIN_BLOCKED).isEmpty()
                ? waiting.withAll(List.of(KubeEvent.normal("DrainWaiting", note)))
                : waiting;
    }

    private NodeChange drained(List<KubeEvent> events) {
        NodeState empty =
                node().annotated(NodeAnnotations.DRAINING_SINCE, "").annotated(NodeAnnotations.DRAIN_BLOCKED, "");
        NodeHooks hooks = hooks();
        return hooks.noteDrain(empty)
                .map(noted -> new NodeChange(noted, events))
                .or(hooks::afterDrain)
                .orElseGet(() -> new NodeChange(
                        empty.annotated(NodeAnnotations.LAST_APPLIED_DRAIN, request()),
                        hooks.hasNotedDrain() ? List.of() : events));
    }

    /** Only once in a try, so that a node which can never be drained does meet its deadline. */
    private boolean shouldMakeWay() {
        return order.dispatch().othersWait()
                && !node().annotation(NodeAnnotations.MADE_WAY)
                        .equals(progress.attempt().toString())
                && hasDrainedFor(PATIENCE);
    }

    /** If it has not, the pass is woken when it has. */
    private boolean hasDrainedFor(Duration time) {
        Optional<Instant> due = node().drainingSince().map(since -> Outage.endOf(since, time, inputs.outages()));
        due.filter(inputs.now()::isBefore).ifPresent(effects::wakeAt);
        return due.filter(end -> !inputs.now().isBefore(end)).isPresent();
    }

    private NodeState draining(NodeState node) {
        return node.drainingSince().isPresent()
                ? node
                : node.annotated(
                        NodeAnnotations.DRAINING_SINCE,
                        inputs.now().truncatedTo(ChronoUnit.MILLIS).toString());
    }

    private NodeChange withdraw(String limit) {
        String why =
                "was not drained within " + limit + (progress.activity().isEmpty() ? "" : ": " + progress.activity());
        return callOff(node -> NodeAttempts.withdrawn(node, Failure.DRAIN_DEADLINE, why), true, why);
    }

    private NodeChange callOff(UnaryOperator<NodeState> mark, boolean fault, String why) {
        String evicted = result().map(drain -> "; " + drain.summary()).orElse("");
        return NodeChange.to(
                mark.apply(NodeAttempts.callOff(node(), inputs.now())),
                new KubeEvent(fault, "DrainAbandoned", "node " + progress.name() + " " + why + evicted));
    }

    private Optional<DrainProgress> result() {
        return inputs.results().find(task());
    }

    private Task.Drain task() {
        return new Task.Drain(progress.name(), request(), order.policy().drainRules());
    }

    private NodeHooks hooks() {
        return new NodeHooks(progress, order.policy().hooks(), inputs, effects);
    }

    private String request() {
        return node().annotation(NodeAnnotations.DESIRED_DRAIN);
    }

    private NodeState node() {
        return progress.node();
    }
}
