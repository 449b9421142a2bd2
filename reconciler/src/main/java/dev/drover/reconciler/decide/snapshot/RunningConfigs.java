package dev.drover.reconciler.decide.snapshot;

import dev.drover.model.config.MachineConfig;
import dev.drover.model.config.SecretFiles;
import dev.drover.model.effect.NodeConfig;
import dev.drover.model.kind.PoolRollout;
import dev.drover.model.kind.PoolRolloutSpec;
import dev.drover.model.render.HeldConfigs;
import dev.drover.reconciler.effect.Effects;
import dev.drover.reconciler.effect.Inputs;
import dev.drover.reconciler.effect.Task;
import dev.drover.reconciler.engine.Engine;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * One search for the MachineConfigs behind a rendered one, which does not say what came from where. They are taken from the
 * cluster, or from the commits on record, and count only if they render to that very config.
 */
final class RunningConfigs {
    private final PoolSnapshot pool;
    private final FleetSnapshot fleet;
    private final Engine engine;
    private final RenderCache renders;
    private final Inputs inputs;
    private final Effects.Builder effects;
    private boolean isReading;

    RunningConfigs(
            PoolSnapshot pool,
            FleetSnapshot fleet,
            Engine engine,
            RenderCache renders,
            Inputs inputs,
            Effects.Builder effects) {
        this.pool = pool;
        this.fleet = fleet;
        this.engine = engine;
        this.renders = renders;
        this.inputs = inputs;
        this.effects = effects;
    }

    /** A Secret may have been rotated since, so its values are those of the rendered config. */
    Optional<List<MachineConfig>> of(String config) {
        NodeConfig effect = engine.effect(config, inputs.cluster()).orElse(NodeConfig.EMPTY);
        Function<List<MachineConfig>, Optional<List<MachineConfig>>> ifItsSource =
                candidate -> Optional.of(candidate.stream()
                                .map(source -> SecretFiles.withValuesIn(effect, source))
                                .toList())
                        .filter(configs -> rendersTo(configs, config));
        return ifItsSource
                .apply(live())
                .or(() -> fromHistory(config, Long.MAX_VALUE).stream()
                        .flatMap(candidate -> ifItsSource.apply(candidate).stream())
                        .findFirst());
    }

    /** Whether a search has failed only for a commit that is still being read. */
    boolean isReading() {
        return isReading;
    }

    private List<MachineConfig> live() {
        return DesiredObjects.of(Optional.empty(), Set.of(), inputs.cluster()).configs();
    }

    /** What it may have been rendered from, by the rollouts before that sequence. */
    private List<List<MachineConfig>> fromHistory(String config, long before) {
        List<PoolRollout> earlier = pool.history().rollouts().stream()
                .filter(rollout -> rollout.admitted() && rollout.spec().sequence() < before)
                .toList();
        Optional<PoolRollout> origin = last(
                earlier,
                rollout -> rollout.changesTarget() && rollout.spec().to().equals(config));
        if (origin.isEmpty()) {
            return List.of();
        }
        PoolRolloutSpec spec = origin.get().spec();
        PoolRollout.Expedite expedited = spec.expedited();
        if (expedited == null) {
            // A change from outside Git went on top of the last commit before it.
            return last(earlier, rollout -> rollout.fromGit() && rollout.spec().sequence() <= spec.sequence())
                    .flatMap(this::configsOf)
                    .stream()
                    .toList();
        }
        Optional<List<MachineConfig>> ahead = configsOf(origin.get());
        return Stream.concat(
                        Stream.of(live()),
                        fromHistory(Objects.requireNonNullElse(spec.from(), ""), spec.sequence()).stream())
                .flatMap(base -> ahead.stream()
                        .map(held -> new HeldConfigs(pool.pool(), base, held).advancing(expedited.configs())))
                .toList();
    }

    private Optional<List<MachineConfig>> configsOf(PoolRollout rollout) {
        Optional<Task.ReadCommit> read = Optional.ofNullable(rollout.spec().commit())
                .flatMap(sha ->
                        fleet.revisions().desiredCommit().map(desired -> new Task.ReadCommit(sha, desired.path())));
        read.ifPresent(effects::run);
        isReading |= read.filter(task -> inputs.results().find(task).isEmpty()).isPresent();
        return read.flatMap(task -> inputs.results().find(task).flatMap(Function.identity()))
                .map(repository -> new SecretResolver(engine).resolve(repository, inputs))
                .map(repository -> DesiredObjects.of(Optional.of(repository), Set.of(), inputs.cluster())
                        .configs());
    }

    private boolean rendersTo(List<MachineConfig> configs, String name) {
        return renders.of(pool.pool(), configs)
                .value()
                .filter(rendered -> rendered.name().equals(name)
                        || engine.effect(name, inputs.cluster()).equals(Optional.of(rendered.effect())))
                .isPresent();
    }

    private static Optional<PoolRollout> last(List<PoolRollout> rollouts, Predicate<PoolRollout> wanted) {
        return rollouts.stream().filter(wanted).reduce((earlier, later) -> later);
    }
}
