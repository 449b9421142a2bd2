package dev.drover.reconciler.decide.forecast;

import dev.drover.model.change.Change;
import dev.drover.model.change.Difference;
import dev.drover.model.change.Disruption;
import dev.drover.model.config.Pool;
import dev.drover.model.config.Repository;
import dev.drover.model.effect.NodeConfig;
import dev.drover.model.kind.RolloutPolicy;
import dev.drover.model.render.HeldConfigs;
import dev.drover.model.render.Rendered;
import dev.drover.policy.ControlPlaneRule;
import dev.drover.reconciler.decide.admit.CommitRefusals;
import dev.drover.reconciler.decide.admit.ExpediteAdmission;
import dev.drover.reconciler.decide.admit.PoolGate;
import dev.drover.reconciler.decide.forecast.Forecast.PoolForecast;
import dev.drover.reconciler.decide.snapshot.FleetSnapshot;
import dev.drover.reconciler.decide.snapshot.PoolSnapshot;
import dev.drover.reconciler.decide.snapshot.Revisions;
import dev.drover.reconciler.decide.snapshot.SnapshotBuilder;
import dev.drover.reconciler.decide.snapshot.TargetRequest;
import dev.drover.reconciler.effect.Inputs;
import dev.drover.reconciler.effect.TaskResults;
import dev.drover.reconciler.engine.Engine;
import dev.drover.reconciler.engine.NodeProgress;
import dev.drover.reconciler.state.ClusterState;
import dev.drover.reconciler.state.DurationEstimate;
import dev.drover.reconciler.state.Outcome;
import dev.drover.reconciler.state.Reporting;
import dev.drover.reconciler.state.Revision;
import dev.drover.reconciler.state.SourceState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Runs a proposed change through the decision's own snapshot and rules, and writes nothing. */
public final class Forecaster {
    private Forecaster() {}

    public static Forecast forecast(
            Engine engine, ClusterState cluster, Repository base, Repository proposed, Instant now) {
        Optional<Revision.Valid> from = Optional.of(new Revision.Valid(new Revision.Commit("base", "", ""), base));
        Optional<Revision.Valid> to =
                Optional.of(new Revision.Valid(new Revision.Commit("proposed", "", ""), proposed));
        Inputs inputs = new Inputs(
                cluster, SourceState.UNKNOWN, Reporting.UNKNOWN, TaskResults.NONE, Map.of(), List.of(), "", now);
        SnapshotBuilder snapshots = new SnapshotBuilder(engine);
        FleetSnapshot before =
                snapshots.build(new Revisions(Optional.empty(), from, Optional.empty(), from, true), inputs);
        // The base may not be applied yet, so the change meets the cluster as it is.
        FleetSnapshot after = snapshots.build(new Revisions(Optional.empty(), Optional.empty(), to, to, true), inputs);
        FleetSnapshot underBasePolicy =
                snapshots.build(new Revisions(Optional.empty(), Optional.empty(), to, from, true), inputs);

        List<PredictedPool> predicted = predict(after, underBasePolicy, inputs);
        List<PoolForecast> pools = new ArrayList<>();
        for (PredictedPool one : predicted) {
            String name = one.pool().name();
            NodeConfig effectBefore = effectOn(name, before);
            List<String> movedIn = after.nextMembership().nodesNotIn(before.nextMembership(), name);
            one.pool()
                    .rendered()
                    .value()
                    .filter(target -> !target.effect().equals(effectBefore)
                            || !one.pool().renders().unnamed().isEmpty()
                            || !movedIn.isEmpty()
                            || one.isReleasedAmong(predicted))
                    .ifPresent(target -> pools.add(forecast(
                            one.among(predicted),
                            effectBefore,
                            target.effect(),
                            movedIn,
                            after,
                            expeditable(one, effectBefore, before, after, engine))));
        }
        return new Forecast(
                pools,
                CommitRefusals.ofPending(underBasePolicy, engine, cluster)
                        .or(() -> CommitRefusals.ofPending(after, engine, cluster))
                        .map(Outcome::message),
                after.desired().disruptionPolicy());
    }

    private static List<PredictedPool> predict(FleetSnapshot after, FleetSnapshot underBasePolicy, Inputs inputs) {
        List<PoolGate> gates = after.pools().stream()
                .map(pool -> PoolGate.of(pool, after, inputs))
                .toList();
        // An admitted pool with no nodes keeps no other waiting.
        Set<String> finishedAtOnce = gates.stream()
                .filter(gate -> gate.pool()
                                .request()
                                .filter(request -> request.nodes() == 0)
                                .isPresent()
                        && gate.predictAfterSettling().admits())
                .map(gate -> gate.pool().name())
                .collect(Collectors.toSet());
        return gates.stream()
                .map(gate -> PredictedPool.of(
                        gate.with(gate.situation().without(finishedAtOnce)),
                        poolOf(underBasePolicy, gate.pool().name())
                                .orElse(gate.pool())
                                .gate()))
                .toList();
    }

    /** They must not touch what an earlier commit, held too, has changed on the way to the base. */
    private static List<String> expeditable(
            PredictedPool predicted, NodeConfig base, FleetSnapshot before, FleetSnapshot after, Engine engine) {
        PoolSnapshot pool = predicted.pool();
        return pool.request()
                .filter(request -> engine.rollouts().startsPickedNodes()
                        && ExpediteAdmission.wouldHelpWith(
                                predicted.prediction().verdict()))
                .map(request -> Change.between(request.proposal().change().from(), base).differences().stream()
                        .map(difference ->
                                difference instanceof Difference.OfUnit unit ? unit.name() : difference.subject())
                        .collect(Collectors.toSet()))
                .map(taken -> new HeldConfigs(
                                pool.pool(),
                                before.desired().configs(),
                                after.desired().configs())
                        .harmless(pool.disruptions().policy(), taken))
                .orElse(List.of());
    }

    /** A new pool's nodes come from worker. */
    private static NodeConfig effectOn(String pool, FleetSnapshot snapshot) {
        return poolOf(snapshot, pool)
                .or(() -> poolOf(snapshot, Pool.WORKER))
                .flatMap(found -> found.rendered().value())
                .map(Rendered::effect)
                .orElse(NodeConfig.EMPTY);
    }

    private static Optional<PoolSnapshot> poolOf(FleetSnapshot snapshot, String name) {
        return snapshot.pools().stream()
                .filter(pool -> pool.name().equals(name))
                .findFirst();
    }

    /** A pool has no request when the change takes back one that never started. */
    private static PoolForecast forecast(
            PredictedPool predicted,
            NodeConfig before,
            NodeConfig after,
            List<String> movedIn,
            FleetSnapshot fleet,
            List<String> expeditable) {
        PoolSnapshot pool = predicted.pool();
        Optional<TargetRequest> request = pool.request();
        return new PoolForecast(
                pool.name(),
                before,
                after,
                pool.renders().unnamed(),
                request.map(asked -> asked.proposal().disruption()).orElse(Disruption.NONE),
                request.map(TargetRequest::outdated).orElse(0),
                request.map(asked -> atATime(pool, asked.nodes(), fleet)).orElse(0),
                request.map(asked -> toDrain(pool, asked, movedIn)).orElse(Set.of()),
                movedIn,
                predicted.prediction(),
                predicted.earlier(),
                request.map(asked -> asked.proposal().change()).orElseGet(() -> Change.between(before, before)),
                predicted.earliestStart(),
                request.flatMap(asked -> DurationEstimate.of(
                        pool.history(),
                        pool.pool().maxUnavailable(),
                        asked.proposal().disruption(),
                        asked.outdated(),
                        asked.nodes())),
                expeditable);
    }

    private static Set<String> toDrain(PoolSnapshot pool, TargetRequest request, List<String> movedIn) {
        return Stream.concat(
                        movedIn.stream(),
                        pool.nodes().stream()
                                .filter(node -> !node.skipped()
                                        && !node.hasVerified(request.target().name()))
                                .map(NodeProgress::name))
                .filter(node -> request.proposal().disruption().drains())
                .collect(Collectors.toSet());
    }

    /** A majority of the control plane stays in service, and a policy's limit binds each of its pools. */
    private static int atATime(PoolSnapshot pool, int nodes, FleetSnapshot fleet) {
        int own = pool.pool().maxUnavailable().of(nodes);
        return pool.policy().matching().stream()
                .flatMap(policy -> policy.maxUnavailable().map(shared -> shared.of(nodesUnder(policy, fleet))).stream())
                .reduce(
                        pool.name().equals(Pool.MASTER) ? Math.min(own, ControlPlaneRule.minority(nodes)) : own,
                        Math::min);
    }

    private static int nodesUnder(RolloutPolicy policy, FleetSnapshot fleet) {
        return fleet.pools().stream()
                .filter(pool -> policy.appliesTo(pool.name()))
                .mapToInt(pool -> fleet.nextMembership().nodesOf(pool.name()).size())
                .sum();
    }
}
