package dev.drover.reconciler.decide.schedule;

import dev.drover.model.kind.PoolRollout;
import dev.drover.model.node.NodePhase;
import dev.drover.model.render.Rendered;
import dev.drover.policy.History;
import dev.drover.policy.Verdict;
import dev.drover.reconciler.decide.admit.PoolAdmission;
import dev.drover.reconciler.decide.snapshot.FleetSnapshot;
import dev.drover.reconciler.decide.snapshot.PoolSnapshot;
import dev.drover.reconciler.decide.snapshot.TargetRequest;
import dev.drover.reconciler.effect.Inputs;
import dev.drover.reconciler.engine.Dispatch;
import dev.drover.reconciler.engine.NodeProgress;
import dev.drover.reconciler.engine.PoolOrder;
import dev.drover.reconciler.engine.UpgradeStage;
import dev.drover.reconciler.state.ClusterState;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** All that one pass has decided for one pool: the answer to its request, and its next nodes, for its config and for each reboot by name. */
public record PoolDecision(PoolAdmission admission, NodeQueue queue, Map<String, NodeQueue> reboots) {
    public Stream<NodeQueue> queues() {
        return Stream.concat(Stream.of(queue), reboots.values().stream());
    }

    public NodeQueue queueOf(PoolRollout rollout) {
        return rollout.isReboot() ? reboots.getOrDefault(rollout.name(), NodeQueue.CLOSED) : queue;
    }

    public PoolSnapshot pool() {
        return admission.pool();
    }

    public PoolOrder order(List<Rendered> rebuilt, FleetSnapshot fleet, Inputs inputs) {
        PoolSnapshot pool = pool();
        Verdict policy = admission.policy();
        return new PoolOrder(
                pool.name(),
                pool.observation(),
                pool.storedCurrent(),
                pool.reboots(),
                pool.rendered(),
                pool.applied().value(),
                rebuilt,
                admission.upcoming(),
                policy.admits() ? Optional.empty() : Optional.of(policy.summary(inputs.now())),
                Optional.ofNullable(fleet.upgradeBlocks().get(pool.name()))
                        .filter(block -> pool.observation().upgrade() instanceof UpgradeStage.Rolling)
                        .map(block -> "the upgrade must wait: " + block.why()),
                failedConfigs(inputs.cluster()),
                withholds(),
                reboots.values().stream().map(NodeQueue::dispatch).reduce(queue.dispatch(), Dispatch::plus),
                pool.deadline(),
                pool.policy());
    }

    /** The failures since the pool was last whole. */
    private Set<String> failedConfigs(ClusterState cluster) {
        History history = pool().history();
        long lastGood = history.lastGood().map(good -> good.spec().sequence()).orElse(0L);
        Stream<String> recorded = history.rollouts().stream()
                .filter(rollout -> rollout.admitted() && rollout.spec().sequence() > lastGood)
                .flatMap(rollout -> rollout.status().phase() == PoolRollout.Phase.FAILED
                        ? Stream.of(rollout.spec().to())
                        : rollout.status().undoes().stream());
        return Stream.concat(recorded, degradedConfigs(cluster))
                .filter(config -> !config.equals(pool().target()))
                .collect(Collectors.toSet());
    }

    /** A fix often comes before the deadline that would have failed the rollout, and may take the node to another pool. */
    private Stream<String> degradedConfigs(ClusterState cluster) {
        return pool().nodes().stream()
                .filter(node ->
                        node.hasFailed() || node.phase().equals(new NodePhase.Updating(NodePhase.Step.RETRYING)))
                .map(NodeProgress::desiredConfig)
                .filter(config -> cluster.rollouts().stream()
                        .anyMatch(rollout ->
                                rollout.admitted() && rollout.spec().to().equals(config)));
    }

    /** Where the engine follows the cluster's objects by itself, whether it has to be kept from that. */
    private boolean withholds() {
        PoolSnapshot pool = pool();
        boolean objectsAreAhead = !pool.applied().value().map(Rendered::name).equals(Optional.of(pool.target()));
        if (pool.request().isEmpty()) {
            boolean mayStillBeHeld =
                    !pool.isTargetKnown() && pool.history().held().isPresent();
            return (objectsAreAhead || mayStillBeHeld) && pool.observation().withheld();
        }
        TargetRequest request = pool.request().get();
        boolean hasFinished = pool.current()
                .filter(current -> current.status().phase() == PoolRollout.Phase.SUCCEEDED)
                .isPresent();
        boolean hasNewcomers = (request.record().spec().movesNodes() || hasFinished)
                && pool.observation().hasNodesNewTo(pool.name());
        boolean unnamedChangeIsWritten = !request.awaitsCommit()
                && request.record().fromGit()
                && !request.record().changesTarget();
        return (request.gated() || !admission.policy().admits())
                && (objectsAreAhead || hasNewcomers || unnamedChangeIsWritten);
    }
}
