package dev.drover.reconciler.engine.builtin;

import dev.drover.model.kind.ConfigRepository;
import dev.drover.model.kind.Hook;
import dev.drover.model.kind.KubeEvent;
import dev.drover.model.kind.PoolRollout;
import dev.drover.model.node.NodeAnnotations;
import dev.drover.model.text.Text;
import dev.drover.reconciler.effect.Effects;
import dev.drover.reconciler.effect.HookProgress;
import dev.drover.reconciler.effect.Inputs;
import dev.drover.reconciler.effect.Task;
import dev.drover.reconciler.engine.Failure;
import dev.drover.reconciler.engine.NodeProgress;
import dev.drover.reconciler.state.HookRun;
import dev.drover.reconciler.state.NodeState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Runs one node's hooks, one at a time, as conditions on the controller's answers to its daemon.
 *
 * <p>The {@link HookRun} is on the node before its first Job is made, and each hook leaves it when its Job has ended. So a
 * restart repeats none and loses none. A node that is sent to a newer target while it is out of service keeps its run.
 *
 * <p>Each method returns the step that the hooks take in this pass, or empty if they are not in the way.
 */
record NodeHooks(NodeProgress progress, List<Hook> hooks, Inputs inputs, Effects.Builder effects) {
    private static final int LONGEST_NOTE = 600;

    Optional<NodeChange> beforeDrain() {
        Optional<HookRun> run = run();
        if (run.isEmpty()) {
            return open(attempt(), HookRun.Stage.OPEN, hooks);
        }
        return run.get().isClosing() ? Optional.of(close(run.get())) : runNext(run.get(), Hook.Point.BEFORE_DRAIN);
    }

    /** The node with its drain noted, if it has a run that does not know of that yet. */
    Optional<NodeState> noteDrain(NodeState node) {
        return run().filter(run -> run.stage() == HookRun.Stage.OPEN)
                .map(run -> run.at(HookRun.Stage.DRAINED).storedOn(node));
    }

    boolean hasNotedDrain() {
        return run().filter(run -> run.stage() == HookRun.Stage.DRAINED).isPresent();
    }

    Optional<NodeChange> afterDrain() {
        return run().flatMap(run -> runNext(run, Hook.Point.AFTER_DRAIN));
    }

    /** For a node that has verified its attempt, and asks for its uncordon. */
    Optional<NodeChange> afterUpdate() {
        Optional<HookRun> found = run();
        if (found.isEmpty()) {
            // As on a retry after a failed smoke test, when the node has nothing left to apply.
            boolean untested = progress.disruption().drains() && node().isDrained();
            return open(
                    attempt() + "-verified",
                    HookRun.Stage.VERIFIED,
                    untested ? at(Hook.Point.AFTER_UPDATE, hooks) : List.of());
        }
        HookRun run = found.get();
        return switch (run.stage()) {
            case OPEN ->
                Optional.of(NodeChange.to(ending(run, HookRun.Stage.GIVEN_UP).storedOn(node())));
            case DRAINED ->
                Optional.of(NodeChange.to(
                        ending(run, progress.disruption().drains() ? HookRun.Stage.VERIFIED : HookRun.Stage.GIVEN_UP)
                                .storedOn(node())));
            case VERIFIED -> run.next().map(hook -> step(run, hook, why -> failedAfterUpdate(run, why)));
            case GIVEN_UP -> Optional.of(close(run));
        };
    }

    /** For a node whose update has failed, or has been called off. */
    Optional<NodeChange> giveUp() {
        return run().map(run -> run.isClosing()
                ? close(run)
                : NodeChange.to(ending(run, HookRun.Stage.GIVEN_UP).storedOn(node())));
    }

    private Optional<NodeChange> open(String id, HookRun.Stage stage, List<Hook> owed) {
        return owed.isEmpty()
                ? Optional.empty()
                : NodeAttempts.recordOf(progress, inputs.cluster())
                        .map(rollout ->
                                NodeChange.to(new HookRun(id, rollout.spec().pool(), commitOf(rollout), stage, owed)
                                        .storedOn(node())));
    }

    private Optional<NodeChange> runNext(HookRun run, Hook.Point point) {
        return run.next()
                .filter(hook -> hook.when() == point)
                .map(hook -> step(run, hook, why -> failedBeforeUpdate(run, why)));
    }

    /** Nothing depends on these hooks any more, so a failure is only reported. */
    private NodeChange close(HookRun run) {
        return run.next()
                .map(hook -> step(run, hook, why -> run.withoutNext().storedOn(node())))
                .orElseGet(() -> NodeChange.to(node().annotated(NodeAnnotations.HOOKS, "")));
    }

    private NodeChange step(HookRun run, Hook hook, Function<String, NodeState> onFailure) {
        boolean start = !run.isClosing() || hook.when() == Hook.Point.AFTER_UPDATE;
        Task.RunHook task = new Task.RunHook(run.jobName(hook, node()), hook, environment(run, hook), start);
        effects.run(task);
        HookProgress job = inputs.results().find(task).orElse(HookProgress.RUNNING);
        String name = hook.when() + " hook " + hook.name() + " (Job " + Hook.NAMESPACE + "/" + task.job() + ")";
        String detail = job.detail().isEmpty() ? "" : ": " + Text.oneLine(job.detail(), LONGEST_NOTE);
        UnaryOperator<NodeState> withoutNote = node -> node.annotated(NodeAnnotations.DRAIN_BLOCKED, "");
        return switch (job.state()) {
            case RUNNING ->
                NodeChange.to(node().annotated(NodeAnnotations.DRAIN_BLOCKED, "waiting for the " + name + detail));
            case SUCCEEDED -> NodeChange.to(run.withoutNext().storedOn(node())).map(withoutNote);
            case FAILED ->
                NodeChange.to(
                                onFailure.apply("failed the " + name + detail),
                                KubeEvent.warning(
                                        Failure.HOOK_FAILED,
                                        "node " + progress.name() + " failed the " + name + detail))
                        .map(withoutNote);
        };
    }

    private NodeState failedBeforeUpdate(HookRun run, String why) {
        HookRun rest = new HookRun(
                run.id(), run.pool(), run.commit(), HookRun.Stage.GIVEN_UP, at(Hook.Point.AFTER_UPDATE, run.pending()));
        // One that an earlier attempt has drained may run a config that failed, so it stays out of service.
        return rest.storedOn(
                node().isDrained() && node().hasDroversCordon()
                        ? NodeAttempts.back(node(), inputs.now()).annotated(NodeAnnotations.HOOK_FAILED, why)
                        : NodeAttempts.withdrawn(NodeAttempts.callOff(node(), inputs.now()), Failure.HOOK_FAILED, why));
    }

    private NodeState failedAfterUpdate(HookRun run, String why) {
        return run.withoutNext()
                .at(HookRun.Stage.GIVEN_UP)
                .storedOn(node())
                .annotated(NodeAnnotations.HOOK_FAILED, why);
    }

    /** A Job that may be running is still waited for, or it could switch off what the next one has just switched on. */
    private static HookRun ending(HookRun run, HookRun.Stage stage) {
        List<Hook> owed = Stream.concat(
                        run.next().filter(hook -> hook.when() != Hook.Point.AFTER_UPDATE).stream(),
                        at(Hook.Point.AFTER_UPDATE, run.pending()).stream())
                .toList();
        return new HookRun(run.id(), run.pool(), run.commit(), stage, owed);
    }

    private static List<Hook> at(Hook.Point point, List<Hook> hooks) {
        return hooks.stream().filter(hook -> hook.when() == point).toList();
    }

    private Map<String, String> environment(HookRun run, Hook hook) {
        Map<String, String> variables =
                new HashMap<>(Map.of("NODE_NAME", progress.name(), "POOL", run.pool(), "COMMIT", run.commit()));
        if (hook.when() == Hook.Point.AFTER_UPDATE) {
            variables.put("OUTCOME", run.stage() == HookRun.Stage.VERIFIED ? "succeeded" : "failed");
        }
        return Map.copyOf(variables);
    }

    private String commitOf(PoolRollout rollout) {
        return Optional.ofNullable(rollout.spec().commit())
                .or(() -> inputs.cluster()
                        .repository()
                        .map(found -> found.status().applied())
                        .map(ConfigRepository.Applied::commit))
                .orElse("");
    }

    private Optional<HookRun> run() {
        return HookRun.of(node());
    }

    private String attempt() {
        return node().annotation(NodeAnnotations.ATTEMPT);
    }

    private NodeState node() {
        return progress.node();
    }
}
