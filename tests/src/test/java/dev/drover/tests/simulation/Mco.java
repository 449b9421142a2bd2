package dev.drover.tests.simulation;

import static dev.drover.model.node.NodeAnnotations.CURRENT_CONFIG;
import static dev.drover.model.node.NodeAnnotations.DEGRADED;
import static dev.drover.model.node.NodeAnnotations.DESIRED_CONFIG;
import static dev.drover.model.node.NodeAnnotations.DESIRED_DRAIN;
import static dev.drover.model.node.NodeAnnotations.DONE;
import static dev.drover.model.node.NodeAnnotations.LAST_APPLIED_DRAIN;
import static dev.drover.model.node.NodeAnnotations.REASON;
import static dev.drover.model.node.NodeAnnotations.STATE;
import static dev.drover.model.node.NodeAnnotations.WORKING;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.config.MachineConfig;
import dev.drover.model.config.Pool;
import dev.drover.model.kind.Condition;
import dev.drover.reconciler.effect.Write;
import dev.drover.reconciler.state.ImpliedPools;
import dev.drover.reconciler.state.Live;
import dev.drover.reconciler.state.LivePool;
import dev.drover.reconciler.state.NodeState;
import dev.drover.reconciler.state.PoolStatus;
import dev.drover.tests.openshift.mco.Merge;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The MCO's controllers and daemons, in memory. Its node controller acts on the pool as it read it a turn earlier. */
final class Mco {
    private final World world;
    private final Store store;
    private final Chance chance;
    private final Invariants invariants;
    private final Map<String, LivePool> readEarlier = new HashMap<>();
    private final Map<List<String>, String> renders = new HashMap<>();

    Mco(World world, Invariants invariants) {
        this.world = world;
        this.store = world.store;
        this.chance = world.chance;
        this.invariants = invariants;
        for (String pool : Pool.BUILT_IN) {
            store.write(new Write.PutObject(Write.Ref.pool(pool), "", ImpliedPools.json(pool)));
            render(store.pools.get(pool));
        }
    }

    /** A new machine boots into its pool's config. */
    void install(NodeState node) {
        LivePool pool = store.pools.get(Tree.poolOf(node, false));
        String finished = pool.status().configuration().name();
        String config = finished.isEmpty() ? pool.target().name() : finished;
        report(node.annotated(CURRENT_CONFIG, config)
                .annotated(DESIRED_CONFIG, config)
                .annotated(STATE, DONE));
    }

    /** Whether it did anything. */
    boolean run() {
        long before = store.version();
        boolean caughtUp = readEarlier.equals(store.pools);
        readEarlier.keySet().retainAll(store.pools.keySet());
        for (String name : List.copyOf(store.pools.keySet())) {
            if (!chance.fault(30)) {
                render(store.pools.get(name));
            }
            if (!chance.fault(30)) {
                Optional.ofNullable(readEarlier.get(name)).ifPresent(this::sync);
                readEarlier.put(name, store.pools.get(name));
            }
        }
        List.copyOf(store.nodes.values()).stream()
                .filter(node -> !chance.fault(20))
                .forEach(this::step);
        return store.version() != before || !caughtUp;
    }

    /** What Drover's status tells a person to do for a failed node, once the record of its failure has been deleted. */
    boolean repair() {
        List<NodeState> stranded = store.nodes.values().stream()
                .filter(node -> node.annotation(STATE).equals(DEGRADED)
                        && invariants.policy.hasLostHistory()
                        && !targetOf(node).isEmpty()
                        && !node.annotation(DESIRED_CONFIG).equals(targetOf(node)))
                .toList();
        stranded.forEach(node -> store.put(node.annotated(DESIRED_CONFIG, targetOf(node))));
        return !stranded.isEmpty();
    }

    static List<NodeState> members(Store store, String pool) {
        return store.nodes.values().stream()
                .filter(node ->
                        Tree.poolOf(node, store.pools.containsKey("infra")).equals(pool))
                .toList();
    }

    /** What a rendered config has in Git's three files. */
    static List<String> files(Store store, String config) {
        return Stream.of(Tree.ROLE_FILE, Tree.APP_FILE, Tree.INFRA_FILE)
                .map(path -> file(store, config, path))
                .toList();
    }

    static boolean needsReboot(Store store, String from, String to) {
        return Stream.of(Tree.ROLE_FILE, Tree.INFRA_FILE, SecretKeeper.FILE)
                .anyMatch(path -> !file(store, from, path).equals(file(store, to, path)));
    }

    private static String file(Store store, String config, String path) {
        return store.configs
                .get(config)
                .json()
                .at("/spec/config/storage/files")
                .valueStream()
                .filter(file -> file.path("path").asText().equals(path))
                .map(file -> file.at("/contents/source").asText().replace("data:,", ""))
                .findFirst()
                .orElse("");
    }

    private String targetOf(NodeState node) {
        return store.pools
                .get(Tree.poolOf(node, store.pools.containsKey("infra")))
                .target()
                .name();
    }

    private void render(LivePool pool) {
        List<Live<MachineConfig>> sources = store.configs.values().stream()
                .filter(config -> pool.definition()
                        .orElseThrow()
                        .configSelector()
                        .matches(config.meta().labels()))
                .toList();
        String name = renders.computeIfAbsent(
                Stream.concat(
                                Stream.of(pool.name()),
                                sources.stream().map(source -> source.meta().resourceVersion()))
                        .toList(),
                unused -> storeRendered(pool.name(), sources));
        List<String> names = sources.stream().map(Live::name).toList();
        if (name.equals(pool.target().name())
                && names.equals(pool.target().source().stream()
                        .map(PoolStatus.Source::name)
                        .toList())) {
            return;
        }
        ObjectNode json = pool.object().json().deepCopy();
        ArrayNode listed = json.withObjectProperty("spec")
                .putObject("configuration")
                .put("name", name)
                .putArray("source");
        names.forEach(source -> listed.addObject().put("name", source));
        chance.note("the MCO points " + pool.name() + " at " + files(store, name));
        store.write(new Write.PutObject(
                Write.Ref.pool(pool.name()), pool.object().meta().resourceVersion(), json));
    }

    private String storeRendered(String pool, List<Live<MachineConfig>> sources) {
        ObjectNode spec = Merge.of(sources.stream().map(Live::json).toList(), "registry.example/os@sha256:1");
        String name = Merge.name(pool, spec);
        ObjectNode json =
                spec.objectNode().put("apiVersion", MachineConfig.API_VERSION).put("kind", MachineConfig.KIND);
        json.putObject("metadata").put("name", name);
        store.write(new Write.PutObject(new Write.Ref(MachineConfig.KIND, name), "", json.set("spec", spec)));
        return name;
    }

    private void sync(LivePool read) {
        String target = read.target().name();
        if (target.isEmpty()) {
            return;
        }
        List<NodeState> members = members(store, read.name());
        long out = members.stream()
                .filter(node -> node.unschedulable() || !isDone(node))
                .count();
        members.stream()
                .filter(node -> !read.paused()
                        && isDone(node)
                        && !node.unschedulable()
                        && !node.annotation(DESIRED_CONFIG).equals(target))
                .limit(Math.max(
                        0, read.definition().orElseThrow().maxUnavailable().of(members.size()) - out))
                .forEach(node ->
                        invariants.startedByMco(read.name(), store.put(node.annotated(DESIRED_CONFIG, target))));
        LivePool pool = store.pools.get(read.name());
        PoolStatus status = status(read, pool, members(store, read.name()));
        if (!status.equals(pool.status())) {
            store.write(new Write.PutPoolStatus(pool, status));
        }
    }

    private static PoolStatus status(LivePool read, LivePool pool, List<NodeState> members) {
        List<NodeState> updated = members.stream()
                .filter(node -> isDone(node)
                        && node.annotation(CURRENT_CONFIG).equals(read.target().name()))
                .toList();
        int ready = (int) updated.stream().filter(node -> !node.unschedulable()).count();
        boolean finished = ready == members.size();
        return new PoolStatus(
                read.object().meta().generation(),
                finished ? read.target() : pool.status().configuration(),
                members.size(),
                updated.size(),
                ready,
                0,
                0,
                List.of(Condition.of("Updated", finished, "", "", Instant.EPOCH)));
    }

    /** One step of a node's daemon, or of the drain controller on its behalf. */
    private void step(NodeState node) {
        String desired = node.annotation(DESIRED_CONFIG);
        String request = node.annotation(DESIRED_DRAIN);
        if (node.awaitsDrain()) {
            NodeState cordoned = node.withUnschedulable(true);
            NodeState next = world.pods.undrainable.contains(node.name())
                    ? cordoned
                    : cordoned.annotated(LAST_APPLIED_DRAIN, request);
            if (!next.equals(node)) {
                store.put(next);
            }
        } else if (node.awaitsUncordon()) {
            store.put(node.withUnschedulable(false).annotated(LAST_APPLIED_DRAIN, request));
        } else if (node.annotation(STATE).equals(DONE)) {
            if (!isDone(node)) {
                store.put(node.annotated(STATE, WORKING).annotated(DESIRED_DRAIN, "drain-" + desired));
            }
        } else if (request.startsWith("uncordon-")) {
            report(node.annotated(STATE, DONE).annotated(CURRENT_CONFIG, request.substring("uncordon-".length())));
        } else if (!isPoison(desired) || node.name().hashCode() % 2 == 0) {
            store.put(node.annotated(STATE, WORKING)
                    .annotated(REASON, "")
                    .annotated(DESIRED_DRAIN, "uncordon-" + desired));
        } else if (!node.annotation(STATE).equals(DEGRADED)) {
            store.put(node.annotated(STATE, DEGRADED).annotated(REASON, Tree.POISON_UNIT + " failed"));
        }
    }

    private boolean isPoison(String config) {
        return file(store, config, Tree.ROLE_FILE).endsWith(Integer.toString(Tree.POISON));
    }

    private void report(NodeState node) {
        invariants.verified(store.put(node), files(store, node.annotation(CURRENT_CONFIG)));
    }

    private static boolean isDone(NodeState node) {
        return node.annotation(STATE).equals(DONE)
                && node.annotation(CURRENT_CONFIG).equals(node.annotation(DESIRED_CONFIG));
    }
}
