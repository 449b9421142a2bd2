package dev.drover.reconciler.decide.record;

import dev.drover.model.kind.BlockedNode;
import dev.drover.model.kind.PoolRollout;
import dev.drover.model.kind.PoolRolloutStatus;
import dev.drover.reconciler.decide.snapshot.PoolSnapshot;
import dev.drover.reconciler.decide.snapshot.RolloutGoal;
import dev.drover.reconciler.decide.snapshot.TargetRequest;
import dev.drover.reconciler.effect.Effects;
import dev.drover.reconciler.effect.Inputs;
import dev.drover.reconciler.effect.Task;
import dev.drover.reconciler.engine.Engine;
import dev.drover.reconciler.engine.NodeProgress;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Tells beforehand which of a rollout's nodes a PodDisruptionBudget will hold up. */
record BlockedNodes(PoolSnapshot pool, Engine engine, Inputs inputs, Effects.Builder effects) {
    /** Keeps the PoolRollout small. */
    private static final int MOST = 20;

    List<BlockedNode> of(TargetRequest request) {
        return request.proposal().disruption().drains() ? lookUp(request.record(), false) : List.of();
    }

    /** While nodes are out, a budget that lacks some pods is most likely only waiting for those nodes. */
    List<BlockedNode> of(PoolRollout admitted) {
        PoolRolloutStatus status = admitted.status();
        return status.phase() == PoolRollout.Phase.PROGRESSING
                        && status.disruption().drains()
                ? lookUp(admitted, status.progress().updating() > 0)
                : List.of();
    }

    /** Until there is an answer, the last one stands. */
    private List<BlockedNode> lookUp(PoolRollout rollout, boolean onlyForGood) {
        if (!engine.rollouts().startsPickedNodes() || inputs.cluster().nodes().size() == 1) {
            return List.of();
        }
        Task.FindBlockedNodes task = new Task.FindBlockedNodes(onlyForGood);
        effects.run(task);
        List<BlockedNode> found =
                inputs.results().read(task).orElse(rollout.status().progress().blocked());
        if (found.isEmpty()) {
            return List.of();
        }
        RolloutGoal goal = new RolloutGoal(rollout);
        Set<String> toCome = goal.among(pool.nodes()).stream()
                .filter(node -> !goal.isMetBy(node) && !node.skipped())
                .map(NodeProgress::name)
                .collect(Collectors.toSet());
        return found.stream()
                .filter(node -> toCome.contains(node.node()))
                .limit(MOST)
                .toList();
    }
}
