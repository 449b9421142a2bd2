package dev.drover.reconciler.engine.builtin;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.EngineKind;
import dev.drover.model.config.MachineConfig;
import dev.drover.model.effect.NodeConfig;
import dev.drover.model.node.NodeAnnotations;
import dev.drover.model.render.Rendered;
import dev.drover.model.render.RenderedName;
import dev.drover.model.render.Renderer;
import dev.drover.reconciler.effect.Effects;
import dev.drover.reconciler.effect.PlannedWrite;
import dev.drover.reconciler.effect.Write;
import dev.drover.reconciler.engine.Orders;
import dev.drover.reconciler.engine.PoolOrder;
import dev.drover.reconciler.state.ClusterState;
import dev.drover.reconciler.state.Live;
import dev.drover.reconciler.state.NodeState;
import dev.drover.reconciler.state.Ownership;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Stores the rendered configs that are needed, restores one that is deleted or edited while in use, and collects the rest. */
final class RenderedConfigStore {
    /** A few that nothing uses are kept for each pool, to compare with. */
    private static final int SPARES = 3;

    /** The last intact copy of each, to restore it from. */
    private final Map<String, Copy> copies = new HashMap<>();

    private record Copy(Live<MachineConfig> object, NodeConfig effect) {}

    /** Empty unless the cluster has the config, with the content that its name stands for. */
    Optional<NodeConfig> effect(String name, ClusterState cluster) {
        return find(name, cluster).flatMap(this::intact).map(Copy::effect);
    }

    void keep(Orders orders, ClusterState cluster, Effects.Builder effects) {
        Set<String> inUse = inUse(orders, cluster);
        Map<String, Rendered> renders = new HashMap<>();
        orders.pools().stream()
                .flatMap(order -> Stream.of(
                                order.rendered().value().stream(),
                                order.applied().stream(),
                                order.upcoming().stream(),
                                order.rebuilt().stream())
                        .flatMap(Function.identity()))
                .forEach(rendered -> renders.put(rendered.name(), rendered));
        for (String name : inUse) {
            // A config that 0.1.0 stored may have the name of one that states what it leaves open.
            if (effect(name, cluster)
                    .filter(stored -> !renders.containsKey(name)
                            || renders.get(name).effect().equals(stored))
                    .isEmpty()) {
                Optional.ofNullable(renders.get(name))
                        .map(Rendered::manifest)
                        .or(() -> Optional.ofNullable(copies.get(name)).map(copy -> copy.object.json()))
                        .ifPresent(json -> effects.add(store(name, json, find(name, cluster))));
            }
        }
        copies.keySet().retainAll(inUse);

        cluster.configs().stream()
                .filter(config -> Ownership.isRenderedByDrover(config) && !inUse.contains(config.name()))
                .sorted(Comparator.comparing(
                                (Live<MachineConfig> config) -> config.meta().created())
                        .thenComparing(Live::name)
                        .reversed())
                .collect(Collectors.groupingBy(config -> poolOf(config.name()), TreeMap::new, Collectors.toList()))
                .forEach((pool, unused) -> unused.stream()
                        .skip(cluster.pool(pool).isPresent() ? SPARES : 0)
                        .forEach(config -> effects.add(PlannedWrite.of(new Write.Delete(
                                new Write.Ref(MachineConfig.KIND, config.name()),
                                config.meta().resourceVersion())))));
    }

    private static Set<String> inUse(Orders orders, ClusterState cluster) {
        Set<String> names = new HashSet<>();
        for (NodeState node : cluster.nodes()) {
            names.add(node.annotation(NodeAnnotations.CURRENT_CONFIG));
            names.add(node.annotation(NodeAnnotations.DESIRED_CONFIG));
        }
        cluster.pools()
                .forEach(pool -> names.addAll(List.of(
                        pool.target().name(), pool.status().configuration().name())));
        for (PoolOrder order : orders.pools()) {
            order.current().ifPresent(rollout -> names.add(rollout.spec().to()));
            order.upcoming().ifPresent(target -> names.add(target.name()));
        }
        names.remove("");
        return names;
    }

    private Optional<Copy> intact(Live<MachineConfig> object) {
        Copy known = copies.get(object.name());
        if (known != null && known.object.meta().equals(object.meta())) {
            return Optional.of(known);
        }
        Optional<Copy> copy = object.parsed()
                .value()
                .flatMap(config -> Renderer.effect(config, EngineKind.BUILTIN).value())
                .filter(effect -> RenderedName.fits(object.name(), poolOf(object.name()), effect))
                .map(effect -> new Copy(object, effect));
        copy.ifPresent(found -> copies.put(object.name(), found));
        return copy;
    }

    private static PlannedWrite store(String name, ObjectNode json, Optional<Live<MachineConfig>> damaged) {
        String version = damaged.map(object -> object.meta().resourceVersion()).orElse("");
        ObjectNode object =
                json.objectNode().put("apiVersion", MachineConfig.API_VERSION).put("kind", MachineConfig.KIND);
        object.putObject("metadata").put("name", name).putObject("labels").put(Ownership.LABEL, Ownership.RENDERER);
        object.set("spec", json.get("spec"));
        return PlannedWrite.of(new Write.PutObject(new Write.Ref(MachineConfig.KIND, name), version, object));
    }

    private static Optional<Live<MachineConfig>> find(String name, ClusterState cluster) {
        return cluster.configs().stream()
                .filter(config -> config.name().equals(name))
                .findFirst();
    }

    private static String poolOf(String renderedName) {
        return RenderedName.poolOf(renderedName).orElse(renderedName);
    }
}
