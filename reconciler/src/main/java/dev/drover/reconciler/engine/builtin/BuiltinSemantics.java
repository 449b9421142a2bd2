package dev.drover.reconciler.engine.builtin;

import dev.drover.model.config.Pool;
import dev.drover.model.kind.PoolRollout;
import dev.drover.model.kind.PoolRollout.Phase;
import dev.drover.model.kind.PoolRolloutStatus;
import dev.drover.policy.History;
import dev.drover.policy.PoolPolicy;
import dev.drover.reconciler.effect.Task;
import dev.drover.reconciler.effect.TaskResults;
import dev.drover.reconciler.engine.NodeNeed;
import dev.drover.reconciler.engine.NodeProgress;
import dev.drover.reconciler.engine.Oversight;
import dev.drover.reconciler.engine.PoolObservation;
import dev.drover.reconciler.engine.RolloutSemantics;
import dev.drover.reconciler.state.ClusterState;
import dev.drover.reconciler.state.NodeState;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Drover starts every node itself, so every change meets the policy, and only true joiners pass it by. */
final class BuiltinSemantics implements RolloutSemantics {
    @Override
    public Oversight oversight(PoolRollout rollout) {
        return Oversight.FULL;
    }

    @Override
    public Optional<String> objectionTo(Pool pool, ClusterState cluster) {
        return Optional.empty();
    }

    @Override
    public boolean holdsByPausing() {
        return false;
    }

    @Override
    public boolean followsObjectsUnasked(String pool, PoolObservation observed, ClusterState cluster) {
        return false;
    }

    @Override
    public boolean carriesAppliedCommit(History history, Optional<PoolRollout> current, PoolObservation observed) {
        return history.held().filter(held -> !held.admitted() && held.fromGit()).isPresent();
    }

    /** The other change meets the policy too, and nobody has decided on that. */
    @Override
    public boolean keepsDecisions() {
        return false;
    }

    /** False if the pool or its nodes have followed a later rollout, whose record was deleted. */
    @Override
    public boolean isExplainedBy(PoolRollout recorded, PoolObservation observed) {
        long sequence = recorded.spec().sequence();
        long followed = observed.lastFollowedSequence(recorded.spec().pool());
        boolean pointsElsewhere = recorded.status().phase() != Phase.PROGRESSING
                && !observed.target().equals(recorded.spec().to())
                && followed != sequence;
        return observed.target().isEmpty() || (followed <= sequence && !pointsElsewhere);
    }

    /** It has ended, so it starts no node. A failure outlasts its record, or deleting that would be a retry. */
    @Override
    public PoolRolloutStatus adopted(PoolRolloutStatus progressing, PoolObservation observed, Instant now) {
        return observed.nodes().stream()
                .flatMap(node -> node.failure().stream())
                .findFirst()
                .map(failure -> failure.explain(progressing.ended(Phase.FAILED, now)))
                .orElseGet(() -> progressing.ended(Phase.SUPERSEDED, now).explained("", "adopted as it was", "", null));
    }

    @Override
    public boolean recoversByItself() {
        return false;
    }

    @Override
    public boolean mayBeAheadOfHistory(NodeProgress node, String pool, History history) {
        return !node.isNewTo(pool) && !history.mentions(node.currentConfig());
    }

    @Override
    public NodeNeed needOfOutdated(NodeProgress node, PoolRollout current, History history, TaskResults results) {
        if (node.isIdle() && node.currentConfig().equals(current.spec().to())) {
            return NodeNeed.JOIN;
        }
        if (!isNew(node, history)) {
            return NodeNeed.UPDATE;
        }
        return workloadCheck(node, history)
                .map(check -> results.find(check)
                        .map(empty -> empty.passed() ? NodeNeed.JOIN : NodeNeed.UPDATE)
                        .orElse(NodeNeed.WORKLOAD_CHECK))
                .orElse(NodeNeed.JOIN);
    }

    @Override
    public Optional<Task.WorkloadCheck> workloadCheck(NodeProgress node, History history) {
        return isNew(node, history) && !node.node().hasStartupTaint()
                ? Optional.of(
                        new Task.WorkloadCheck(node.name(), node.node().meta().uid()))
                : Optional.empty();
    }

    /** One that fails is no reason to leave other new nodes without a config. */
    @Override
    public boolean takesJoiners(PoolRollout succeeded) {
        return true;
    }

    @Override
    public boolean startsPickedNodes() {
        return true;
    }

    @Override
    public Optional<String> threatToMajority(Pool pool, List<NodeState> members, ClusterState cluster) {
        return Optional.empty();
    }

    @Override
    public Optional<String> ineffectiveSetting(PoolPolicy policy) {
        return Optional.empty();
    }

    /** Until the pool has had a good config, its first rollout takes every node in turn. */
    private static boolean isNew(NodeProgress node, History history) {
        return node.currentConfig().isEmpty() && history.lastGood().isPresent();
    }
}
