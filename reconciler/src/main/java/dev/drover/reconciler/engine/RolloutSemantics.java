package dev.drover.reconciler.engine;

import dev.drover.model.config.Pool;
import dev.drover.model.kind.PoolRollout;
import dev.drover.model.kind.PoolRolloutStatus;
import dev.drover.policy.History;
import dev.drover.policy.PoolPolicy;
import dev.drover.reconciler.effect.Task;
import dev.drover.reconciler.effect.TaskResults;
import dev.drover.reconciler.state.ClusterState;
import dev.drover.reconciler.state.NodeState;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** What follows from who starts the nodes: Drover itself, or a controller that Drover can only pause. */
public interface RolloutSemantics {
    Oversight oversight(PoolRollout rollout);

    /** Why the cluster cannot give a pool what this definition asks for, if it cannot. */
    Optional<String> objectionTo(Pool pool, ClusterState cluster);

    /** Whether a pool is kept from a config by pausing it. Otherwise its nodes are simply not started. */
    boolean holdsByPausing();

    /** Whether the pool moves to whatever the cluster's objects render to, with no word from Drover. */
    boolean followsObjectsUnasked(String pool, PoolObservation observed, ClusterState cluster);

    /** Whether a new target that does not come from the head still carries a change of the applied commit. */
    boolean carriesAppliedCommit(History history, Optional<PoolRollout> current, PoolObservation observed);

    /** Whether an approval or override stays with a commit when only other controllers have changed its target. */
    boolean keepsDecisions();

    /** Whether the last admitted rollout on record still explains the pool. If not, the pool is adopted anew. */
    boolean isExplainedBy(PoolRollout recorded, PoolObservation observed);

    /** The status with which the target that a pool already has goes on record. */
    PoolRolloutStatus adopted(PoolRolloutStatus progressing, PoolObservation observed, Instant now);

    /** True where a failure ends with its cause, and false where it halts the pool until a retry or a new target. */
    boolean recoversByItself();

    /** Whether an idle node's config may be newer than all that the history holds. */
    boolean mayBeAheadOfHistory(NodeProgress node, String pool, History history);

    /** For a node that lacks the rollout's target, and is not on its way there. */
    NodeNeed needOfOutdated(NodeProgress node, PoolRollout current, History history, TaskResults results);

    /** The question that decides whether such a node may join, if there is one. */
    Optional<Task.WorkloadCheck> workloadCheck(NodeProgress node, History history);

    /** Whether nodes may join on the target of a rollout that has succeeded. */
    boolean takesJoiners(PoolRollout succeeded);

    /** Whether the nodes that the scheduler picks are the ones that start, so that they can be named beforehand. */
    boolean startsPickedNodes();

    /** Why a rollout of this pool could take a majority of the control plane down, whatever the scheduler picks. */
    Optional<String> threatToMajority(Pool pool, List<NodeState> members, ClusterState cluster);

    /** What this policy asks for in vain on this engine, if anything. */
    Optional<String> ineffectiveSetting(PoolPolicy policy);
}
