package dev.drover.reconciler.engine;

import dev.drover.model.EngineKind;
import dev.drover.model.change.Difference;
import dev.drover.model.config.Repository;
import dev.drover.model.effect.NodeConfig;
import dev.drover.model.kind.PoolRollout;
import dev.drover.model.render.Rendered;
import dev.drover.reconciler.effect.Effects;
import dev.drover.reconciler.effect.Inputs;
import dev.drover.reconciler.effect.Write;
import dev.drover.reconciler.state.ClusterState;
import dev.drover.reconciler.state.NodeState;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What updates nodes. An engine observes a pool, and moves it toward its orders; it never asks the policy for a verdict. It does no
 * I/O and keeps no state that matters: what it has to remember, it writes to the cluster.
 *
 * <p>Configs are named by their effect, as {@link Rendered#name} does, whatever the engine calls them in the cluster.
 */
public interface Engine {
    EngineKind kind();

    RolloutSemantics rollouts();

    /** The repository with the same effect, written in the way that spares this engine's nodes a needless update. */
    default Repository adapt(Repository repository, ClusterState cluster) {
        return repository;
    }

    /** What this engine would update nodes for between two renders, beyond the change of their effect. */
    default List<Difference> encodingDifferences(Rendered from, Rendered to) {
        return List.of();
    }

    /** The same between what one node runs and its pool's target, the cluster's base images included. */
    default List<Difference> encodingDifferences(NodeState node, String target, ClusterState cluster) {
        return List.of();
    }

    /** The effect of a named config, if the cluster still has it. */
    Optional<NodeConfig> effect(String config, ClusterState cluster);

    /**
     * Where a pool and its nodes stand.
     *
     * @param current the rollout that the pool follows
     */
    PoolObservation observe(String pool, List<NodeState> members, Optional<PoolRollout> current, Inputs inputs);

    /** Whether nodes could be sent to this target. */
    Readiness readiness(Rendered target, Inputs inputs);

    /** For each write of Git's objects, the pools that would act on it by themselves. Such writes wait for those pools. */
    default Map<Write.Ref, Set<String>> poolsReachedBy(List<Write> writes, ClusterState cluster) {
        return Map.of();
    }

    /** Whether these writes of Git's objects can be made without a node acting on half of them. */
    default boolean mayWrite(List<Write> waiting, Inputs inputs) {
        return true;
    }

    /** How far the engine has come with taking in Git's objects, of which these are not written yet. */
    default Readiness intake(List<Write> waiting, Inputs inputs) {
        return new Readiness.Ready();
    }

    void move(Orders orders, Inputs inputs, Effects.Builder effects);

    /** Asks hosts what a target would do to them, if this engine can. It follows {@link #move} in a pass. */
    default void preview(PreviewOrders orders, Inputs inputs, Effects.Builder effects) {}
}
