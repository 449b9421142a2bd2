package dev.drover.tests.simulation;

import static dev.drover.model.node.NodeAnnotations.CORDON;
import static dev.drover.model.node.NodeAnnotations.DESIRED_DRAIN;
import static dev.drover.model.node.NodeAnnotations.DONE;
import static dev.drover.model.node.NodeAnnotations.STATE;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.config.MachineConfig;
import dev.drover.model.config.Manifest;
import dev.drover.model.kind.ConfigRepository;
import dev.drover.model.kind.PoolRollout;
import dev.drover.model.kind.PoolRolloutSpec;
import dev.drover.model.kind.RolloutPolicy;
import dev.drover.policy.History;
import dev.drover.reconciler.effect.Write;
import dev.drover.reconciler.state.LivePool;
import dev.drover.reconciler.state.Membership;
import dev.drover.reconciler.state.NodeState;
import dev.drover.reconciler.state.PoolAnnotations;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** What people do to a cluster and its repository, wisely or not. */
final class Administrator {
    private static final List<String> BY_DEFAULT = List.of(
            "approval",
            "requireStatuses",
            "flapping",
            "rateLimit",
            "settle",
            "freezes",
            "windows",
            "after",
            "failedPool");

    private final World world;
    private final Store store;
    private final Chance chance;
    private final Branch branch;
    private final Invariants invariants;

    Administrator(World world, Invariants invariants) {
        this.world = world;
        this.store = world.store;
        this.chance = world.chance;
        this.branch = world.branch;
        this.invariants = invariants;
    }

    void push() {
        switch (chance.below(16)) {
            case 0, 1, 2, 3 -> branch.revert();
            case 4 -> branch.pushInvalid();
            case 5 -> branch.push(branch.head().tree());
            case 6, 7 -> branch.push(branch.head().tree().withFreezeToggled());
            case 8 -> pushEmpty();
            default -> branch.push(branch.head().tree().changed(chance));
        }
    }

    void meddle() {
        String node = chance.oneOf(store.nodes.keySet());
        switch (chance.below(10)) {
            case 0 -> toggleForeignConfig();
            case 1 -> toggleCordon(node);
            case 2 -> setPaused(chance.percent(40));
            case 3 -> world.pods.undrainable.add(node);
            case 4 -> {
                world.pods.undrainable.clear();
                retry();
            }
            case 5 -> world.healthy = chance.percent(50);
            case 6 -> override();
            case 7 -> deleteRollout();
            case 8 -> deleteObject();
            default -> relabel(node);
        }
    }

    /** Takes back all that would keep the cluster from converging, and pushes a sound commit. */
    void mendAll() {
        world.pods.undrainable.clear();
        world.healthy = true;
        List.copyOf(world.cordonedByAdmin).forEach(this::toggleCordon);
        setPaused(false);
        branch.push(branch.head().tree().mended());
    }

    boolean approve() {
        return steer(
                rollout -> rollout.status().reason().equals("Approval")
                        && (rollout.spec().approval() == null
                                || (rollout.admitted()
                                        && rollout.spec().approval().at().isBefore(chance.instant()))),
                spec -> spec.approved(new PoolRollout.Decision("admin", chance.instant(), "")),
                List.of("approval"));
    }

    /** As a person would, when a pool has failed for no fault of its config. */
    boolean retry() {
        return steer(
                rollout -> (rollout.status().reportsFailure()
                                || rollout.status().reason().equals("LostNodes"))
                        && store.pools.containsKey(rollout.spec().pool())
                        && (!rollout.status().message().contains(Tree.POISON_UNIT)
                                || rollout.status().message().contains("needs a repair"))
                        && (rollout.isReboot()
                                || History.of(rollout.spec().pool(), store.rollouts.values())
                                        .current()
                                        .filter(rollout::equals)
                                        .isPresent()),
                PoolRolloutSpec::retried,
                List.of());
    }

    /** A failed node can use up the limit across pools, and so keep back the pool that its own mend has to follow. */
    boolean untangle() {
        return store.rollouts.values().stream()
                        .anyMatch(rollout -> rollout.status().reason().equals("PolicyMaxUnavailable"))
                && steer(
                        rollout -> rollout.status().reason().equals("After")
                                && History.of(rollout.spec().pool(), store.rollouts.values())
                                        .failed(),
                        spec -> spec.overridden(new PoolRollout.Waiver(
                                "admin",
                                chance.instant(),
                                "mend",
                                Stream.concat(
                                                Stream.of("after"),
                                                Stream.ofNullable(spec.override())
                                                        .flatMap(earlier -> earlier.rules().stream()))
                                        .toList())),
                        List.of("after"));
    }

    /** It needs approval only where it would remove something. */
    private void pushEmpty() {
        if (Optional.ofNullable(store.repository().status().applied())
                .filter(ConfigRepository.Applied::complete)
                .isPresent()) {
            branch.pushEmpty();
        }
    }

    private void override() {
        List<String> rules = chance.oneOf(List.of(BY_DEFAULT, List.of("freezes"), List.of("canary", "healthChecks")));
        steer(
                rollout -> rollout.status().finishedAt() == null
                        && rollout.spec().override() == null
                        && chance.percent(60),
                spec -> spec.overridden(new PoolRollout.Waiver(
                        "admin", chance.instant(), "urgent", rules.equals(BY_DEFAULT) ? List.of() : rules)),
                rules);
    }

    private boolean steer(Predicate<PoolRollout> which, UnaryOperator<PoolRolloutSpec> change, List<String> lifted) {
        List<PoolRollout> chosen = store.rollouts.values().stream()
                .filter(which)
                .filter(rollout -> rollout.status().phase() != PoolRollout.Phase.SUPERSEDED)
                .filter(rollout -> !rollout.fromGit()
                        || !Branch.isEmpty(branch.find(rollout.spec().commit()).revision()))
                .toList();
        for (PoolRollout rollout : chosen) {
            chance.note("steers " + rollout.name() + " " + lifted);
            invariants.policy.admissions().lift(rollout.name(), lifted);
            store.write(new Write.PutRollout(rollout.with(change.apply(rollout.spec()))));
        }
        return !chosen.isEmpty();
    }

    private void deleteRollout() {
        if (!store.rollouts.isEmpty()) {
            PoolRollout rollout = chance.oneOf(store.rollouts.values());
            chance.note("deletes " + rollout.name());
            store.delete(Write.Ref.of(rollout));
            invariants.policy.deleted(rollout);
        }
    }

    /** On OpenShift the MCO may act on a deleted MachineConfig before Drover has put it back, so only the policy goes there. */
    private void deleteObject() {
        boolean config = world.rules.builtin() && !store.configs.isEmpty() && chance.percent(70);
        Write.Ref ref = config
                ? new Write.Ref(MachineConfig.KIND, chance.oneOf(store.configs.keySet()))
                : new Write.Ref(RolloutPolicy.KIND, "rules");
        if (!Branch.isEmpty(branch.head().revision())) {
            chance.note("deletes " + ref);
            store.delete(ref);
        }
    }

    private void relabel(String name) {
        NodeState node = store.nodes.get(name);
        if (!Membership.isControlPlane(node)) {
            chance.note(name + " is relabelled");
            store.put(node, Simulation.workerLabels(!node.meta().labels().containsKey(Simulation.INFRA)), node.ready());
            invariants.moved(name);
        }
    }

    /** No one uncordons a node in the middle of its update. Lifting that cordon is left to its updater. */
    private void toggleCordon(String name) {
        NodeState node = store.nodes.get(name);
        boolean updating = !node.annotation(STATE).equals(DONE)
                && node.annotation(DESIRED_DRAIN).startsWith("drain-");
        if (world.cordonedByAdmin.remove(name)) {
            store.put(node.withUnschedulable(updating)
                    .annotated(CORDON, updating && world.rules.builtin() ? "true" : ""));
        } else if (!node.unschedulable()) {
            world.cordonedByAdmin.add(name);
            store.put(node.withUnschedulable(true));
        }
        chance.note("the administrator has cordoned " + world.cordonedByAdmin);
    }

    private void toggleForeignConfig() {
        Manifest config = Tree.foreign();
        Write.Ref ref = new Write.Ref(config.kind(), config.name());
        boolean exists = store.configs.containsKey(config.name());
        chance.note("kubectl " + (exists ? "delete" : "create"));
        world.hadForeignConfig = true;
        if (exists) {
            store.delete(ref);
        } else {
            store.write(new Write.PutObject(ref, "", config.json()));
        }
    }

    /** As {@code drover pause} and {@code drover resume} do. On OpenShift, resuming leaves the unpausing to Drover. */
    private void setPaused(boolean paused) {
        Optional.ofNullable(store.pools.get("worker"))
                .filter(pool -> paused || pool.paused())
                .map(LivePool::object)
                .ifPresent(pool -> {
                    chance.note("paused: " + paused);
                    ObjectNode json = pool.json().deepCopy();
                    boolean handedOver = !paused && !world.rules.builtin();
                    json.withObjectProperty("spec").put("paused", paused || handedOver);
                    ObjectNode marks = json.withObjectProperty("metadata").withObjectProperty("annotations");
                    marks.remove(PoolAnnotations.PAUSED_BY_DROVER);
                    if (handedOver) {
                        marks.put(PoolAnnotations.PAUSED_BY_DROVER, "true");
                    }
                    store.write(new Write.PutObject(
                            Write.Ref.pool("worker"), pool.meta().resourceVersion(), json));
                });
    }
}
