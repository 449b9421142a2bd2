package dev.drover.model.change;

import dev.drover.model.EngineKind;
import dev.drover.model.effect.NodeConfig;
import dev.drover.model.effect.SecretReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The way from one config to another. */
public record Change(NodeConfig from, NodeConfig to, List<Difference> differences) {

    public static Change between(NodeConfig from, NodeConfig to) {
        List<Difference> found = new ArrayList<>();
        for (String path : differingKeys(from.paths(), to.paths())) {
            found.add(new Difference.OfPath(path, at(from.paths(), path), at(to.paths(), path)));
        }
        for (String name : differingKeys(from.units(), to.units())) {
            found.add(new Difference.OfUnit(name, at(from.units(), name), at(to.units(), name)));
        }
        for (String name : differingKeys(from.accounts(), to.accounts())) {
            found.add(new Difference.OfAccount(name, at(from.accounts(), name), at(to.accounts(), name)));
        }
        if (!KernelArguments.words(from.kernelArguments()).equals(KernelArguments.words(to.kernelArguments()))) {
            found.add(new Difference.OfKernelArguments(from.kernelArguments(), to.kernelArguments()));
        }
        if (!from.extensions().equals(to.extensions())) {
            found.add(new Difference.OfExtensions(from.extensions(), to.extensions()));
        }
        if (!from.os().equals(to.os())) {
            found.add(new Difference.OfOs(from.os(), to.os()));
        }
        for (String section : differingKeys(from.installOnly(), to.installOnly())) {
            found.add(new Difference.OfInstallOnly(section));
        }
        return new Change(from, to, List.copyOf(found));
    }

    /** With differences that the two effects do not show. */
    public Change plus(List<Difference> more) {
        return new Change(
                from, to, Stream.concat(differences.stream(), more.stream()).toList());
    }

    public boolean isEmpty() {
        return differences.isEmpty();
    }

    /** The differences of one kind, such as {@code Difference.OfPath.class}, in order of name. */
    public <T extends Difference> List<T> differences(Class<T> kind) {
        return differences.stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    /** Why a running node cannot take this change; empty if it can. */
    public List<String> obstacles(EngineKind engine) {
        return Obstacles.of(this, engine);
    }

    private static <V> List<String> differingKeys(Map<String, V> from, Map<String, V> to) {
        SortedSet<String> keys = new TreeSet<>(from.keySet());
        keys.addAll(to.keySet());
        return keys.stream()
                .filter(key -> !Objects.equals(from.get(key), to.get(key)))
                .toList();
    }

    private static <V> Optional<V> at(Map<String, V> map, String key) {
        return Optional.ofNullable(map.get(key));
    }

    /** The keys of Secrets from which a file takes another value than before. */
    public List<SecretReference> rotations() {
        return differences(Difference.OfPath.class).stream()
                .flatMap(path -> path.rotation().stream())
                .distinct()
                .toList();
    }

    public boolean onlyRotatesSecrets() {
        return !isEmpty()
                && differences.stream()
                        .allMatch(difference -> difference instanceof Difference.OfPath path && path.isOnlyRotated());
    }
}
