package dev.drover.reconciler.engine.openshift;

import dev.drover.model.config.Pool;
import dev.drover.model.kind.PoolRollout;
import dev.drover.model.kind.PoolRollout.Phase;
import dev.drover.model.kind.PoolRolloutStatus;
import dev.drover.model.text.Text;
import dev.drover.policy.ControlPlaneRule;
import dev.drover.policy.History;
import dev.drover.policy.PoolPolicy;
import dev.drover.reconciler.effect.Task;
import dev.drover.reconciler.effect.TaskResults;
import dev.drover.reconciler.engine.NodeNeed;
import dev.drover.reconciler.engine.NodeProgress;
import dev.drover.reconciler.engine.Oversight;
import dev.drover.reconciler.engine.PoolObservation;
import dev.drover.reconciler.engine.RolloutSemantics;
import dev.drover.reconciler.state.BaseImages;
import dev.drover.reconciler.state.ClusterState;
import dev.drover.reconciler.state.Membership;
import dev.drover.reconciler.state.NodeState;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** The MCO picks the nodes, and follows the cluster's objects unless its pool is paused. An upgrade is left to it. */
final class McoSemantics implements RolloutSemantics {

    @Override
    public Oversight oversight(PoolRollout rollout) {
        if (rollout.spec().upgrade() != null) {
            return Oversight.NONE;
        }
        return rollout.fromGit() || rollout.spec().movesNodes() ? Oversight.FULL : Oversight.LOOPS_ONLY;
    }

    @Override
    public Optional<String> objectionTo(Pool pool, ClusterState cluster) {
        BaseImages images = cluster.mco().images();
        if (pool.osImageStream().isEmpty()
                || images.stream(pool.osImageStream()).isPresent()) {
            return Optional.empty();
        }
        String known =
                images.streams().stream().map(BaseImages.ImageStream::name).collect(Collectors.joining(", "));
        return Optional.of("pool " + pool.name() + " asks for the OS image stream " + Text.quote(pool.osImageStream())
                + ", and this cluster has " + (known.isEmpty() ? "no streams that Drover can read" : "only " + known));
    }

    @Override
    public boolean holdsByPausing() {
        return true;
    }

    @Override
    public boolean followsObjectsUnasked(String pool, PoolObservation observed, ClusterState cluster) {
        return cluster.pool(pool).isPresent() && !observed.withheld();
    }

    @Override
    public boolean carriesAppliedCommit(History history, Optional<PoolRollout> current, PoolObservation observed) {
        boolean replacesHeldCommit = observed.withheld()
                && history.newest()
                        .filter(newest -> !newest.admitted() && newest.fromGit())
                        .isPresent();
        // Ungated, another's change would take one of Git's past its canaries, its windows or its failure.
        boolean overtakesCommit = current.filter(
                        rollout -> rollout.fromGit() && rollout.status().phase() != Phase.SUCCEEDED)
                .isPresent();
        // The pause outlasts the record of what it holds.
        boolean recordWasDeleted = observed.pausedByDrover()
                && history.newest().filter(newest -> !newest.admitted()).isEmpty();
        return replacesHeldCommit || overtakesCommit || recordWasDeleted;
    }

    @Override
    public boolean keepsDecisions() {
        return true;
    }

    @Override
    public boolean isExplainedBy(PoolRollout recorded, PoolObservation observed) {
        return true;
    }

    @Override
    public PoolRolloutStatus adopted(PoolRolloutStatus progressing, PoolObservation observed, Instant now) {
        return progressing;
    }

    @Override
    public boolean recoversByItself() {
        return true;
    }

    @Override
    public boolean mayBeAheadOfHistory(NodeProgress node, String pool, History history) {
        return false;
    }

    /** A machine that has not reported yet boots into its pool's config. */
    @Override
    public NodeNeed needOfOutdated(NodeProgress node, PoolRollout current, History history, TaskResults results) {
        return current.status().phase() == Phase.SUCCEEDED
                        && node.currentConfig().isEmpty()
                ? NodeNeed.JOIN
                : NodeNeed.UPDATE;
    }

    @Override
    public Optional<Task.WorkloadCheck> workloadCheck(NodeProgress node, History history) {
        return Optional.empty();
    }

    @Override
    public boolean takesJoiners(PoolRollout succeeded) {
        return !succeeded.status().reportsFailure();
    }

    @Override
    public boolean startsPickedNodes() {
        return false;
    }

    /** Only the pool's {@code maxUnavailable} restrains the MCO. */
    @Override
    public Optional<String> threatToMajority(Pool pool, List<NodeState> members, ClusterState cluster) {
        long own = members.stream().filter(Membership::isControlPlane).count();
        if (own == 0) {
            return Optional.empty();
        }
        int all = (int)
                cluster.nodes().stream().filter(Membership::isControlPlane).count();
        long atOnce = Math.min(own, pool.maxUnavailable().of(members.size()));
        int most = ControlPlaneRule.minority(all);
        return atOnce <= most
                ? Optional.empty()
                : Optional.of(
                        "with maxUnavailable: %s on pool %s, the MCO would take %d of %d control-plane nodes down at once; set it to %d"
                                .formatted(pool.maxUnavailable(), pool.name(), atOnce, all, most));
    }

    @Override
    public Optional<String> ineffectiveSetting(PoolPolicy policy) {
        return policy.repairsDrift()
                ? Optional.of("drift: Repair has no effect, since the MCO only reports drift")
                : Optional.empty();
    }
}
