package dev.drover.reconciler.state;

import dev.drover.model.change.DisruptionPolicy;
import dev.drover.model.config.MachineConfig;
import dev.drover.model.config.Pool;
import dev.drover.model.kind.CommitReport;
import dev.drover.model.kind.ConfigRepository;
import dev.drover.model.kind.PoolRollout;
import dev.drover.model.kind.RolloutPolicy;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.stream.Collectors;

/**
 * The cluster at one moment. It may lag behind what others wrote, but never behind this reconciler's own writes, even
 * one whose reply was lost. An object that has not changed is the same instance from one state to the next.
 *
 * @param configs every MachineConfig, rendered ones too
 * @param machineConfiguration the MachineConfiguration named {@code cluster}
 *
 */
public record ClusterState(
        List<NodeState> nodes,
        List<LivePool> pools,
        List<Live<MachineConfig>> configs,
        List<Live<RolloutPolicy>> policies,
        Optional<Live<DisruptionPolicy>> machineConfiguration,
        List<PoolRollout> rollouts,
        Optional<ConfigRepository> repository,
        McoState mco) {
    /** The PoolRollouts that a pending commit waits for. */
    public Set<String> awaitedRollouts() {
        return repository.stream()
                .flatMap(found -> found.status().commits().stream())
                .flatMap(report -> report.pools().stream())
                .filter(pool -> pool.state() == CommitReport.State.PENDING)
                .map(CommitReport.PoolReport::rollout)
                .collect(Collectors.toSet());
    }

    public List<Pool> validPools() {
        return pools.stream().flatMap(pool -> pool.definition().stream()).toList();
    }

    /** The valid pools by name, each with the OS image stream that it really has. */
    public SortedMap<String, Pool> resolvedPools() {
        return mco.images().resolve(validPools());
    }

    public Optional<PoolRollout> rollout(String name) {
        return rollouts.stream().filter(rollout -> rollout.name().equals(name)).findFirst();
    }

    public Optional<LivePool> pool(String name) {
        return pools.stream().filter(pool -> pool.name().equals(name)).findFirst();
    }

    public ClusterState withConfigs(List<Live<MachineConfig>> others) {
        return new ClusterState(nodes, pools, others, policies, machineConfiguration, rollouts, repository, mco);
    }
}
