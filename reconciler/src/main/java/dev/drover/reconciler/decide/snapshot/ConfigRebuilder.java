package dev.drover.reconciler.decide.snapshot;

import dev.drover.model.kind.PoolRollout;
import dev.drover.model.render.Rendered;
import dev.drover.reconciler.effect.Effects;
import dev.drover.reconciler.effect.Inputs;
import dev.drover.reconciler.effect.Task;
import dev.drover.reconciler.engine.Engine;
import dev.drover.reconciler.engine.NodeProgress;
import dev.drover.reconciler.state.ClusterState;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Renders a config again from the commit that asked for it, when it is still in use and the cluster has lost it. */
public final class ConfigRebuilder {
    private final Engine engine;
    private final RenderCache renders;

    public ConfigRebuilder(Engine engine) {
        this.engine = engine;
        this.renders = new RenderCache(engine.kind());
    }

    /** The name is a hash of the effect, so a result under the same name is the same config. */
    public List<Rendered> rebuild(PoolSnapshot pool, Revisions revisions, Inputs inputs, Effects.Builder effects) {
        List<Rendered> rebuilt = new ArrayList<>();
        for (String name : lost(pool, inputs.cluster())) {
            Optional<Task.ReadCommit> read = commitOf(name, pool)
                    .flatMap(sha -> revisions.applied().map(applied -> new Task.ReadCommit(sha, applied.path())));
            read.ifPresent(effects::run);
            read.flatMap(task -> inputs.results().find(task).flatMap(Function.identity()))
                    .map(repository -> new SecretResolver(engine).resolve(repository, inputs))
                    .map(repository -> DesiredObjects.of(Optional.of(repository), Set.of(), inputs.cluster()))
                    .flatMap(then -> renders.of(then.pools().getOrDefault(pool.name(), pool.pool()), then)
                            .value())
                    .filter(rendered -> rendered.name().equals(name))
                    .ifPresent(rebuilt::add);
        }
        if (!rebuilt.isEmpty()) {
            renders.keepOnly(Set.of());
        }
        return rebuilt;
    }

    private List<String> lost(PoolSnapshot pool, ClusterState cluster) {
        return Stream.concat(Stream.of(pool.target()), pool.nodes().stream().map(NodeProgress::currentConfig))
                .distinct()
                .filter(name -> !name.isEmpty() && engine.effect(name, cluster).isEmpty())
                .toList();
    }

    private static Optional<String> commitOf(String config, PoolSnapshot pool) {
        return pool.history().rollouts().stream()
                .map(PoolRollout::spec)
                .filter(spec -> spec.to().equals(config))
                .flatMap(spec -> Stream.ofNullable(spec.commit()))
                .reduce((earlier, later) -> later);
    }
}
