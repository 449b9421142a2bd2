package dev.drover.reconciler.plan;

import dev.drover.model.Checked;
import dev.drover.model.EngineKind;
import dev.drover.model.Problem;
import dev.drover.model.change.Change;
import dev.drover.model.change.Disruption;
import dev.drover.model.change.DisruptionPolicy;
import dev.drover.model.change.Impact;
import dev.drover.model.config.ConfigGenerator;
import dev.drover.model.config.GeneratorChanges;
import dev.drover.model.config.MachineConfig;
import dev.drover.model.config.Pool;
import dev.drover.model.config.Repository;
import dev.drover.model.config.UnappliedObject;
import dev.drover.model.effect.NodeConfig;
import dev.drover.model.kind.BlockedNode;
import dev.drover.model.plan.ChangeDescriber;
import dev.drover.model.plan.ContentVisibility;
import dev.drover.model.plan.DisruptionAdvice;
import dev.drover.model.plan.Plan;
import dev.drover.model.plan.PoolPlan;
import dev.drover.model.plan.PoolVerdict;
import dev.drover.model.render.HeldConfigs;
import dev.drover.model.render.Renderer;
import dev.drover.model.secret.Secrecy;
import dev.drover.policy.Gate;
import dev.drover.policy.History;
import dev.drover.policy.Proposal;
import dev.drover.policy.Rule;
import dev.drover.policy.Situation;
import dev.drover.policy.Verdict;
import dev.drover.reconciler.decide.forecast.Forecast;
import dev.drover.reconciler.decide.forecast.Forecaster;
import dev.drover.reconciler.decide.forecast.Prediction;
import dev.drover.reconciler.decide.snapshot.MassRemoval;
import dev.drover.reconciler.engine.Engine;
import dev.drover.reconciler.state.ClusterState;
import dev.drover.reconciler.state.Commits;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says what a change will do. See {@link Prediction} for which policy judges it. */
public final class ChangePlanner {
    private final Repository base;
    private final Repository proposed;
    private final EngineKind engine;
    private final Instant now;
    private final ChangeDescriber describer;

    private record OfflinePool(String name, Impact impact, List<String> obstacles, Prediction prediction) {}

    private ChangePlanner(Repository base, Repository proposed, EngineKind engine, Instant now, Secrecy secrecy) {
        this.base = base;
        this.proposed = proposed;
        this.engine = engine;
        this.now = now;
        this.describer = new ChangeDescriber(new ContentVisibility(base, proposed, secrecy));
    }

    /** From the two repositories alone, as if they were all that a cluster with no history had. */
    public static Plan offline(
            Repository base, Checked<Repository> proposed, EngineKind engine, Instant now, Secrecy secrecy) {
        return proposed.value()
                .map(repository ->
                        new ChangePlanner(base, repository, engine, now, secrecy).offline(proposed.problems()))
                .orElseGet(() -> Plan.invalid(proposed.problems(), now));
    }

    /** With the cluster's other configs, its nodes, its history, and the nodes that a budget would hold up. */
    public static Plan against(
            Engine engine,
            ClusterState cluster,
            List<BlockedNode> blocked,
            Repository base,
            Checked<Repository> proposed,
            Instant now,
            Secrecy secrecy) {
        ClusterState withheld = SecretStandIns.inPlaceOfValues(cluster, engine.kind());
        UnaryOperator<Repository> resolve =
                repository -> SecretStandIns.inPlaceOfReferences(repository, withheld, engine);
        return proposed.value()
                .map(repository -> new ChangePlanner(base, repository, engine.kind(), now, secrecy)
                        .against(
                                Forecaster.forecast(
                                        engine, withheld, resolve.apply(base), resolve.apply(repository), now),
                                withheld,
                                blocked,
                                proposed.problems()))
                .orElseGet(() -> Plan.invalid(proposed.problems(), now));
    }

    private Plan offline(List<Problem> warnings) {
        Map<String, Pool> before = base.poolsWithImplied();
        Map<String, Pool> after = proposed.poolsWithImplied();
        DisruptionPolicy disruptionPolicy = proposed.disruptionPolicy().orElse(DisruptionPolicy.DEFAULT);
        List<OfflinePool> changed = new ArrayList<>();
        for (String name : ObjectChanges.poolNames(base, proposed)) {
            Change change = Change.between(effect(name, before, base), effect(name, after, proposed))
                    .plus(GeneratorChanges.between(
                            generators(name, before, base), reaching(name, after, proposed.generators())))
                    .plus(
                            engine == EngineKind.OPENSHIFT
                                    ? ExtensionOrder.between(
                                            configs(name, before, base), configs(name, after, proposed))
                                    : List.of());
            if (change.isEmpty()) {
                continue;
            }
            // A new pool may be meant for new nodes, which are installed with whatever it has.
            List<String> obstacles =
                    before.containsKey(name) && after.containsKey(name) ? change.obstacles(engine) : List.of();
            Impact impact = disruptionPolicy.impact(change);
            boolean paused =
                    Optional.ofNullable(after.get(name)).filter(Pool::paused).isPresent();
            changed.add(new OfflinePool(
                    name,
                    impact,
                    obstacles,
                    Prediction.of(
                            Gate.of(name, base.policies(), List.of()),
                            Gate.of(name, proposed.policies(), List.of()),
                            gate -> verdict(gate, change, obstacles, impact.disruption(), paused))));
        }
        Optional<OfflinePool> holder = changed.stream()
                .filter(pool -> pool.prediction().holdsTheCommit())
                .findFirst();
        List<PoolPlan> pools = changed.stream()
                .map(pool -> new PoolPlan(
                        pool.name(),
                        pool.impact().disruption(),
                        ChangeDescriber.actions(pool.impact()),
                        describer.items(pool.impact()),
                        List.of(),
                        pool.obstacles(),
                        ChangeDescriber.hint(pool.impact()),
                        DisruptionAdvice.of(pool.impact(), engine),
                        poolVerdict(
                                holder.map(other -> pool.prediction().behind(other.name(), other.prediction()))
                                        .orElse(pool.prediction()),
                                Optional.empty()),
                        Optional.empty()))
                .toList();
        return plan(pools, warnings, Optional.empty());
    }

    /** An object whose kind the change only hands to Drover is in the cluster already. */
    private List<ConfigGenerator> generators(String pool, Map<String, Pool> pools, Repository repository) {
        Stream<ConfigGenerator> handedOver = proposed.generators().stream()
                .filter(generator -> repository.unapplied().stream()
                        .anyMatch(object ->
                                object.toString().equals(generator.toString()) && generator.hasSpec(object.spec())));
        Set<String> handedBack =
                proposed.unapplied().stream().map(UnappliedObject::toString).collect(Collectors.toSet());
        return reaching(
                pool,
                pools,
                Stream.concat(
                                repository.generators().stream()
                                        .filter(generator -> !handedBack.contains(generator.toString())),
                                handedOver)
                        .toList());
    }

    /** A pool's labels are often set in the cluster alone. What selects no pool here is taken to select worker. */
    private static List<ConfigGenerator> reaching(
            String pool, Map<String, Pool> pools, List<ConfigGenerator> generators) {
        boolean takesWorkers =
                definition(pool, pools).configSelector().matches(Map.of(MachineConfig.ROLE_LABEL, Pool.WORKER));
        return Stream.concat(
                        GeneratorChanges.reaching(pool, pools, generators).stream(),
                        generators.stream().filter(generator -> takesWorkers && !generator.reachesAny(pools.values())))
                .toList();
    }

    /** The nodes of a pool that does not exist are worker's. */
    private static Pool definition(String name, Map<String, Pool> pools) {
        return Objects.requireNonNullElse(pools.get(name), pools.get(Pool.WORKER));
    }

    private static List<MachineConfig> configs(String name, Map<String, Pool> pools, Repository repository) {
        return repository.configs().stream()
                .filter(definition(name, pools)::selects)
                .sorted(Renderer.MERGE_ORDER)
                .toList();
    }

    private NodeConfig effect(String name, Map<String, Pool> pools, Repository repository) {
        return Renderer.render(definition(name, pools), repository.configs(), engine)
                .value()
                .orElseThrow(() -> new IllegalStateException("loading has rendered " + name))
                .effect();
    }

    private Verdict verdict(Gate gate, Change change, List<String> obstacles, Disruption disruption, boolean paused) {

        Optional<String> removal = MassRemoval.ofConfigs(
                base.configs().stream().map(MachineConfig::name).toList(), proposed);
        Proposal proposal = new Proposal(gate.firstRollout(now), change, obstacles, disruption, removal);
        Situation settled = new Situation(
                now.plus(gate.policy().settle()),
                History.NONE,
                paused,
                List.of(),
                Map.of(),
                Map.of(),
                Optional.empty());
        return gate.admit(proposal, settled.assumingHealthy(gate.policy()));
    }

    private Plan against(Forecast forecast, ClusterState cluster, List<BlockedNode> blocked, List<Problem> warnings) {

        List<PoolPlan> pools = new ArrayList<>();
        for (Forecast.PoolForecast pool : forecast.pools()) {
            Change change = Change.between(pool.before(), pool.after()).plus(pool.unnamed());
            Impact impact = forecast.disruptionPolicy().impact(change);
            // Nodes that come from another pool, or that lag behind, can need more than this change alone.
            boolean explained = pool.disruption() == impact.disruption();
            boolean irreconcilable =
                    pool.prediction().verdict() instanceof Verdict.Deny deny && deny.rule() == Rule.IRRECONCILABLE;
            List<String> otherCauses = otherCauses(pool, impact, forecast.disruptionPolicy());
            pools.add(new PoolPlan(
                    pool.pool(),
                    pool.nodes() == 0 ? impact.disruption() : pool.disruption(),
                    explained ? ChangeDescriber.actions(impact) : List.of(),
                    describer.items(impact),
                    otherCauses,
                    irreconcilable ? change.obstacles(engine) : List.of(),
                    ChangeDescriber.hint(impact).filter(hint -> otherCauses.isEmpty()),
                    pool.nodes() == 0 || pool.disruption() == Disruption.REBOOT
                            ? DisruptionAdvice.of(impact, engine)
                            : List.of(),
                    poolVerdict(pool.prediction(), pool.earlier())
                            .advising(HeldConfigs.advice(pool.pool(), pool.expeditable())),
                    Optional.of(new PoolPlan.NodeUpdates(
                            pool.nodes(),
                            pool.atATime(),
                            pool.movedIn(),
                            pool.earliestStart(),
                            pool.duration(),
                            blocked.stream()
                                    .filter(node -> pool.toDrain().contains(node.node()))
                                    .toList()))));
        }
        return plan(pools, Stream.concat(warnings.stream(), unselected(cluster)).toList(), forecast.refusal());
    }

    /** What disrupts the pool's nodes as badly, and is no part of this change's diff. */
    private static List<String> otherCauses(Forecast.PoolForecast pool, Impact own, DisruptionPolicy policy) {
        if (pool.nodes() == 0 || pool.disruption() == Disruption.NONE) {
            return List.of();
        }
        List<String> subjects =
                own.causes().stream().map(cause -> cause.difference().subject()).toList();
        List<String> earlier = pool.earlier().stream()
                .flatMap(commit -> policy.impact(pool.wholeChange()).causes().stream()
                        .filter(cause -> cause.disruption() == pool.disruption())
                        .map(cause -> cause.difference().subject())
                        .filter(subject -> !subjects.contains(subject))
                        .map(subject -> subject + " (from commit " + Commits.abbreviate(commit) + ")"))
                .toList();
        if (!earlier.isEmpty() || own.disruption().compareTo(pool.disruption()) >= 0) {
            return earlier;
        }
        return List.of(
                pool.movedIn().isEmpty()
                        ? "earlier changes that some nodes do not run yet"
                        : "the move of nodes into this pool");
    }

    /** In a cluster, a role implies no pool. */
    private Stream<Problem> unselected(ClusterState cluster) {
        List<Pool> pools = Stream.of(
                        proposed.pools().stream(),
                        cluster.validPools().stream(),
                        Pool.BUILT_IN.stream().map(Pool::implied))
                .flatMap(Function.identity())
                .toList();
        return proposed.configs().stream()
                .filter(config -> pools.stream().noneMatch(pool -> pool.selects(config)))
                .map(config -> config.place()
                        .warning(
                                "no pool of this cluster selects " + config.name() + ", so it reaches no node",
                                "add a MachineConfigPool for its role"));
    }

    private Plan plan(List<PoolPlan> pools, List<Problem> warnings, Optional<String> refusal) {
        // Worker's changes are shown once, and the custom pools that share them refer back.
        Comparator<PoolPlan> builtInFirst = Comparator.comparing(
                        (PoolPlan pool) -> !Pool.BUILT_IN.contains(pool.name()))
                .thenComparing(PoolPlan::name);
        return new Plan(
                pools.stream().sorted(builtInFirst).toList(),
                warnings,
                refusal,
                ObjectChanges.notes(base, proposed),
                PolicyLoosenings.between(base, proposed, now),
                ObjectChanges.unapplied(base, proposed),
                now);
    }

    private static PoolVerdict poolVerdict(Prediction prediction, Optional<String> earlier) {
        Optional<String> lifted = prediction.lifted().map(Rule::label);
        if (prediction.verdict() instanceof Verdict.Hold hold) {
            return new PoolVerdict(
                    PoolVerdict.Outcome.HOLD,
                    hold.rule().reason(),
                    hold.rule().label(),
                    hold.why(),
                    hold.until(),
                    hold.advice(),
                    lifted,
                    earlier.map(Commits::abbreviate));
        }
        return prediction.verdict() instanceof Verdict.Deny deny
                ? new PoolVerdict(
                        PoolVerdict.Outcome.DENY,
                        deny.rule().reason(),
                        deny.rule().label(),
                        deny.why(),
                        Optional.empty(),
                        deny.advice(),
                        Optional.empty(),
                        Optional.empty())
                : PoolVerdict.admit(lifted);
    }
}
