package dev.drover.reconciler.decide.snapshot;

import dev.drover.model.Checked;
import dev.drover.model.change.Difference;
import dev.drover.model.config.GeneratorChanges;
import dev.drover.model.config.Pool;
import dev.drover.model.kind.ConfigRepository;
import dev.drover.model.kind.RolloutPolicy;
import dev.drover.model.render.Rendered;
import dev.drover.model.render.RenderedName;
import dev.drover.policy.Gate;
import dev.drover.policy.History;
import dev.drover.policy.Verdict;
import dev.drover.reconciler.effect.Inputs;
import dev.drover.reconciler.engine.Engine;
import dev.drover.reconciler.engine.PoolObservation;
import dev.drover.reconciler.engine.ProgressDeadline;
import dev.drover.reconciler.state.ClusterState;
import dev.drover.reconciler.state.Live;
import dev.drover.reconciler.state.Membership;
import dev.drover.reconciler.state.Revision;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Renders each pool from Git and the cluster, and works out what is asked of it. */
public final class SnapshotBuilder {
    private final Engine engine;
    private final RenderCache renders;

    /** The cluster as it is, with the applied commit, and with the pending head. */
    private record Versions(DesiredObjects live, DesiredObjects base, DesiredObjects next) {}

    public SnapshotBuilder(Engine engine) {
        this.engine = engine;
        this.renders = new RenderCache(engine.kind());
    }

    public FleetSnapshot build(Revisions revisions, Inputs inputs) {
        ClusterState cluster = inputs.cluster();
        DesiredObjects live = DesiredObjects.of(Optional.empty(), Set.of(), cluster);
        DesiredObjects base = revisions
                .base()
                .map(revision -> desired(revision, revisions.deferred(), cluster))
                .orElse(live);
        DesiredObjects next = revisions
                .pending()
                .map(revision -> desired(revision, Set.of(), cluster))
                .orElse(base);
        Membership membership = Membership.of(live.pools().values(), cluster.nodes(), engine.kind());
        Membership nextMembership = next.pools().equals(live.pools())
                ? membership
                : Membership.of(next.pools().values(), cluster.nodes(), engine.kind());

        List<PoolSnapshot> observed = observe(new Versions(live, base, next), revisions, membership, inputs);
        MassRemoval removal = revisions
                .pending()
                .map(head -> MassRemoval.of(head.repository(), cluster, membership, observed))
                .orElse(MassRemoval.NONE);
        DisruptionCache withHead = new DisruptionCache(engine, cluster, next.disruptionPolicy());
        Map<String, Verdict.Hold> upgradeBlocks = UpgradeBlocks.of(observed, inputs.now());
        TargetResolver requests =
                new TargetResolver(engine, revisions, membership, nextMembership, withHead, removal, inputs);
        List<PoolSnapshot> pools = observed.stream()
                .map(pool -> {
                    boolean beingDeleted = !base.pools().containsKey(pool.name())
                            && !next.pools().containsKey(pool.name());
                    return beingDeleted ? pool : requests.attachTo(pool, upgradeBlocks.containsKey(pool.name()));
                })
                .toList();
        boolean observeOnly = cluster.repository()
                .filter(repository -> repository.spec().mode() == ConfigRepository.Mode.OBSERVE)
                .isPresent();
        return new FleetSnapshot(
                revisions,
                Optional.empty(),
                next,
                membership,
                pools,
                nextMembership,
                removal,
                upgradeBlocks,
                observeOnly);
    }

    private List<PoolSnapshot> observe(Versions versions, Revisions revisions, Membership membership, Inputs inputs) {
        ClusterState cluster = inputs.cluster();
        List<Live<RolloutPolicy>> otherPolicies = DesiredObjects.others(
                cluster.policies(), revisions.policies().map(Revision.Valid::repository), Set.of());
        List<RolloutPolicy> policies = Stream.concat(
                        revisions.gitPolicies(cluster).stream(), DesiredObjects.values(otherPolicies))
                .toList();
        List<String> faults = Stream.concat(DesiredObjects.faultsOf(otherPolicies), versions.next.faults().stream())
                .toList();
        // Nodes go by the disruption policy that is in the cluster, not by that of a head which is still held.
        DisruptionCache disruptions = new DisruptionCache(engine, cluster, versions.base.disruptionPolicy());
        boolean headApplies = cluster.repository().isEmpty() || revisions.isHeadInForce(inputs.source());
        SortedMap<String, Pool> pools = new TreeMap<>(versions.next.pools());
        pools.putAll(versions.live.pools());
        renders.keepOnly(pools.keySet());

        List<PoolSnapshot> observed = new ArrayList<>();
        for (Pool pool : pools.values()) {
            String name = pool.name();
            boolean stays = versions.next.pools().containsKey(name);
            Gate gate = Gate.of(name, policies, faults);
            History history = History.of(name, cluster.rollouts());
            PoolObservation observation = engine.observe(name, membership.nodesOf(name), history.current(), inputs);
            ProgressDeadline deadline = new ProgressDeadline(gate.policy().progressDeadline(), inputs.outages());
            PoolRenders rendered =
                    render(pool, versions, stays).map(render -> underStoredName(render, history, cluster));
            Optional<String> headsConfig =
                    rendered.wanted().value().map(Rendered::name).filter(config -> headApplies);
            RolloutProgress progress = new RolloutProgress(observation, gate.policy(), deadline, engine, inputs);
            Optional<NodeNeeds> needs = history.current()
                    .filter(recorded -> engine.rollouts().isExplainedBy(recorded, observation))
                    .map(progress::advance)
                    .map(current -> new NodeNeeds(history, current, headsConfig, deadline, engine.rollouts(), inputs));
            boolean paused = (stays ? versions.next : versions.live).paused().contains(name);
            observed.add(new PoolSnapshot(
                    pool,
                    paused,
                    gate,
                    history,
                    observation,
                    deadline,
                    needs,
                    engine.rollouts().startsPickedNodes()
                            ? PoolReboots.advance(name, history, progress, inputs)
                            : List.of(),
                    rendered,
                    Optional.empty(),
                    true,
                    disruptions));
        }
        return observed;
    }

    private DesiredObjects desired(Revision.Valid revision, Set<String> deferred, ClusterState cluster) {
        return DesiredObjects.of(Optional.of(engine.adapt(revision.repository(), cluster)), deferred, cluster);
    }

    private PoolRenders render(Pool pool, Versions versions, boolean stays) {
        Checked<Rendered> applied = render(pool, versions.base);
        DesiredObjects next = stays ? versions.next : versions.base;
        Checked<Rendered> wanted = render(pool, next);
        List<Difference> unnamed = new ArrayList<>(
                GeneratorChanges.between(versions.base.generatorsOf(pool.name()), next.generatorsOf(pool.name())));
        applied.value()
                .ifPresent(
                        from -> wanted.value().ifPresent(to -> unnamed.addAll(engine.encodingDifferences(from, to))));
        return new PoolRenders(render(pool, versions.live), applied, wanted, List.copyOf(unnamed));
    }

    /** 0.1.0 named some effects otherwise. Under a new name, the same config would pass for a fix, and no longer for a revert. */
    private Rendered underStoredName(Rendered render, History history, ClusterState cluster) {
        return Stream.of(history.current(), history.lastGood(), history.previousGood(), history.held())
                .flatMap(Optional::stream)
                .map(rollout -> rollout.spec().to())
                .filter(name -> name.equals(render.name())
                        || (engine.effect(name, cluster).equals(Optional.of(render.effect()))
                                && RenderedName.fits(name, render.pool(), render.effect())))
                .findFirst()
                .filter(name -> !name.equals(render.name()))
                .map(render::named)
                .orElse(render);
    }

    /** A pool that these objects lack is rendered as it is defined now, until it is deleted. */
    private Checked<Rendered> render(Pool pool, DesiredObjects desired) {
        return renders.of(desired.pools().getOrDefault(pool.name(), pool), desired);
    }
}
