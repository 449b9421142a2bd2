package dev.drover.reconciler.decide.snapshot;

import dev.drover.model.config.MachineConfig;
import dev.drover.model.config.Repository;
import dev.drover.model.config.SecretFiles;
import dev.drover.model.effect.Content;
import dev.drover.model.effect.SecretReference;
import dev.drover.model.effect.SecretVersion;
import dev.drover.policy.History;
import dev.drover.reconciler.effect.Inputs;
import dev.drover.reconciler.engine.Engine;
import dev.drover.reconciler.state.ClusterState;
import dev.drover.reconciler.state.Live;
import dev.drover.reconciler.state.LivePool;
import dev.drover.reconciler.state.Ownership;
import dev.drover.reconciler.state.Revision;
import dev.drover.reconciler.state.SourceState;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Puts the values of Secrets into the commits of a pass, before anything is rendered.
 *
 * <p>The configs in the cluster are its memory. A value that one of them has keeps its salt, so a Secret that is made
 * again changes no name. A Secret that is missing gives the value that they have, so no file is removed for it.
 */
public final class SecretResolver {
    private record Resolved(List<SecretVersion> versions, Repository repository) {}

    private final Engine engine;

    /** By the repository as it was loaded. The renders are cached by instance, so the same values must give the same one. */
    private IdentityHashMap<Repository, Resolved> recent = new IdentityHashMap<>();

    public SecretResolver(Engine engine) {
        this.engine = engine;
    }

    /** A reference for which no value is known stays as it is. */
    public Inputs resolve(Inputs inputs) {
        IdentityHashMap<Repository, Resolved> used = new IdentityHashMap<>();
        UnaryOperator<Revision.Valid> resolve = revision -> new Revision.Valid(
                revision.commit(),
                used.computeIfAbsent(revision.repository(), loaded -> resolved(loaded, inputs))
                        .repository());
        SourceState source = inputs.source();
        SourceState resolved = new SourceState(
                source.fetch(),
                source.head().map(head -> head instanceof Revision.Valid valid ? resolve.apply(valid) : head),
                source.applied().map(resolve),
                source.push(),
                source.secrets());
        recent = used;
        return inputs.with(resolved);
    }

    /** For a commit that a task has read. */
    public Repository resolve(Repository loaded, Inputs inputs) {
        return resolved(loaded, inputs).repository();
    }

    /** The value that the cluster last had for a config's reference. Halfway through a rotation, configs differ in that. */
    public Optional<Content> lastValue(String config, SecretReference reference, ClusterState cluster) {
        return Live.values(cluster.configs().stream()
                        .filter(live -> live.name().equals(config) && Ownership.isFromGit(live)))
                .stream()
                .flatMap(MachineConfig::secretContents)
                .filter(content -> referenceOf(content).equals(reference))
                .findFirst()
                .or(() -> stored(reference, cluster, content -> true));
    }

    private Resolved resolved(Repository loaded, Inputs inputs) {
        Map<String, Map<SecretReference, Content>> values =
                SecretFiles.lookUp(loaded, (config, reference) -> value(config, reference, inputs));
        List<SecretVersion> versions = values.values().stream()
                .flatMap(ofConfig -> ofConfig.values().stream())
                .flatMap(value -> value.secret().stream())
                .toList();
        return Optional.ofNullable(recent.get(loaded))
                .filter(known -> known.versions().equals(versions))
                .orElseGet(
                        () -> new Resolved(versions, values.isEmpty() ? loaded : SecretFiles.resolve(loaded, values)));
    }

    private Optional<Content> value(String config, SecretReference reference, Inputs inputs) {
        return inputs.source()
                .secrets()
                .find(reference)
                .map(value -> stored(reference, inputs.cluster(), value::equals).orElse(value))
                .or(() -> lastValue(config, reference, inputs.cluster()));
    }

    /** Looks in Git's configs, and then in what the pools run and could be reverted to. */
    private Optional<Content> stored(SecretReference reference, ClusterState cluster, Predicate<Content> wanted) {
        Predicate<Content> matches = wanted.and(content -> referenceOf(content).equals(reference));
        return Live.values(cluster.configs().stream().filter(Ownership::isFromGit)).stream()
                .flatMap(MachineConfig::secretContents)
                .filter(matches)
                .findFirst()
                .or(() -> cluster.pools().stream()
                        .flatMap(pool -> recentTargets(pool, cluster))
                        .flatMap(name -> engine.effect(name, cluster).stream())
                        .flatMap(effect -> effect.secretFiles().values().stream())
                        .filter(matches)
                        .findFirst());
    }

    private static Stream<String> recentTargets(LivePool pool, ClusterState cluster) {
        History history = History.of(pool.name(), cluster.rollouts());
        return Stream.concat(
                Stream.of(pool.target().name(), pool.status().configuration().name()),
                Stream.of(history.current(), history.lastGood(), history.previousGood())
                        .flatMap(Optional::stream)
                        .map(rollout -> rollout.spec().to()));
    }

    private static SecretReference referenceOf(Content value) {
        return value.secret().orElseThrow().reference();
    }
}
