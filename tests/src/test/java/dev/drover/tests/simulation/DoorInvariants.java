package dev.drover.tests.simulation;

import static dev.drover.model.node.NodeAnnotations.ATTEMPT;
import static dev.drover.model.node.NodeAnnotations.CORDON;
import static dev.drover.model.node.NodeAnnotations.CURRENT_CONFIG;
import static dev.drover.model.node.NodeAnnotations.DESIRED_CONFIG;
import static dev.drover.model.node.NodeAnnotations.DISRUPTION;
import static dev.drover.model.node.NodeAnnotations.JOINED;
import static dev.drover.model.node.NodeAnnotations.LAST_APPLIED_DRAIN;
import static dev.drover.model.node.NodeAnnotations.NEEDS;
import static dev.drover.model.node.NodeAnnotations.ROLLOUT;
import static dev.drover.model.node.NodeAnnotations.STARTED_AT;
import static dev.drover.model.node.NodeAnnotations.STATE;
import static dev.drover.model.node.NodeAnnotations.WORKING;
import static dev.drover.tests.simulation.Invariants.require;

import dev.drover.model.kind.PoolRollout;
import dev.drover.model.node.NodeAnnotations;
import dev.drover.reconciler.effect.Inputs;
import dev.drover.reconciler.state.LivePool;
import dev.drover.reconciler.state.Membership;
import dev.drover.reconciler.state.NodeState;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * On the builtin engine: every drain and reboot belongs to a recorded rollout, and began when every rule allowed it. The
 * one exception is a true joiner, a node that has never had a config and has no workload.
 */
final class DoorInvariants {
    /** An attempt that may disrupt its node. */
    private record Start(
            String node, String attempt, String pool, String rollout, String commit, boolean reboots, boolean joiner) {}

    private final World world;
    private final Store store;
    private final PolicyInvariants policy;
    private final Coverage coverage;
    private final List<Start> starts = new ArrayList<>();
    private final Map<Start, Instant> verifiedAt = new HashMap<>();
    private final Map<String, Start> lastDrained = new HashMap<>();
    private final Map<Start, Integer> reboots = new HashMap<>();
    private final Set<String> configured = new HashSet<>();
    /** The only node of a cluster is not cordoned, and a restore may take a cordon away. */
    private final Set<String> mayTakePods = new HashSet<>();

    DoorInvariants(World world, PolicyInvariants policy, Coverage coverage) {
        this.world = world;
        this.store = world.store;
        this.policy = policy;
        this.coverage = coverage;
    }

    void restored() {
        mayTakePods.addAll(lastDrained.keySet());
        configured.removeIf(node -> store.nodes.containsKey(node)
                && store.nodes.get(node).annotation(CURRENT_CONFIG).isEmpty());
    }

    void nodeWritten(NodeState before, NodeState after, Inputs inputs) {
        if (!before.annotation(ATTEMPT).equals(after.annotation(ATTEMPT)) && !goesNowhere(after)) {
            started(before, after, inputs);
        } else if (!before.annotation(ROLLOUT).equals(after.annotation(ROLLOUT))
                && after.annotation(JOINED).isEmpty()) {
            // A failed node that is back on the target needs no change, and can be a canary all the same.
            starts.add(new Start(after.name(), after.annotation(ATTEMPT), "", rolloutOf(after), "", false, false));
        }
        boolean granted = after.annotation(LAST_APPLIED_DRAIN).startsWith("drain-")
                && !after.annotation(LAST_APPLIED_DRAIN).equals(before.annotation(LAST_APPLIED_DRAIN));
        if (granted || (after.unschedulable() && !before.unschedulable())) {
            Optional<Start> start = startOf(after).filter(Start::reboots);
            require(start.isPresent(), after.name() + " is drained outside any rollout");
            lastDrained.put(after.name(), start.get());
            if (inputs.cluster().nodes().size() == 1) {
                mayTakePods.add(after.name());
            } else {
                mayTakePods.remove(after.name());
            }
        }
    }

    /** One reboot applies a config, and one more may undo it. */
    void rebooting(NodeState node) {
        Start start = lastDrained.get(node.name());
        require(start != null, node.name() + " reboots outside any rollout");
        require(reboots.merge(start, 1, Integer::sum) <= 2, node.name() + " reboots a third time for one attempt");
        require(
                node.unschedulable() || mayTakePods.contains(node.name()),
                node.name() + " reboots while it takes pods");
    }

    void verified(NodeState node) {
        configured.add(node.name());
        startOf(node).ifPresent(start -> verifiedAt.putIfAbsent(start, world.chance.instant()));
    }

    /** An attempt for the config that the node runs, with no leave to disrupt it. */
    private static boolean goesNowhere(NodeState node) {
        return node.annotation(DESIRED_CONFIG).equals(node.annotation(CURRENT_CONFIG))
                && node.annotation(DISRUPTION).equals("none");
    }

    private void started(NodeState before, NodeState node, Inputs inputs) {
        String name = rolloutOf(node);
        Optional<PoolRollout> recorded = inputs.cluster().rollouts().stream()
                .filter(one -> one.name().equals(name) && one.admitted() && isTargetOf(one, node, inputs))
                .findFirst();
        require(
                recorded.isPresent() || node.goal().isEmpty(),
                node.name() + " is sent to a target that was not admitted");
        if (recorded.isEmpty() || node.goal().isEmpty()) {
            return;
        }
        PoolRollout rollout = recorded.get();
        String pool = rollout.spec().pool();
        boolean joiner = !configured.contains(node.name()) && !world.withWorkload.contains(node.name());
        Start start = new Start(
                node.name(),
                node.annotation(ATTEMPT),
                pool,
                name,
                String.valueOf(rollout.spec().commit()),
                node.annotation(DISRUPTION).equals("reboot"),
                joiner);
        require(!DayTwo.isSkipped(node), node.name() + " starts although it is skipped");
        require(
                inputs.cluster().pool(pool).filter(LivePool::paused).isEmpty(),
                node.name() + " starts in a paused pool");
        coverage.saw(joiner ? "joiner" : "");
        // The rules know only the PoolRollouts that they were shown, so one that was just deleted still counts.
        if (!joiner && store.rollouts.containsKey(name)) {
            policy.obstacle(rollout, start.reboots, inputs)
                    .ifPresent(obstacle ->
                            require(false, node.name() + " starts on " + name + " in spite of this: " + obstacle));
            require(
                    !start.reboots || rollout.status().disruption().drains(),
                    name + " reboots a node without saying so");
            if (policy.binds(rollout, "canary", inputs)) {
                requireSoak(start, inputs);
                requireFirstNode(start, rollout, inputs);
            }
        }
        starts.add(start);
        if (!isOut(before) && !node.annotation(DISRUPTION).equals("none")) {
            requireRoom(start, node, inputs);
        }
    }

    /** A reboot leaves a node on its config, and a joiner may take one that every node has verified. */
    private static boolean isTargetOf(PoolRollout rollout, NodeState node, Inputs inputs) {
        String desired = node.annotation(DESIRED_CONFIG);
        boolean fallsBack = node.annotation(CURRENT_CONFIG).isEmpty()
                && !node.annotation(JOINED).isEmpty()
                && inputs.cluster().rollouts().stream()
                        .anyMatch(good -> good.status().phase() == PoolRollout.Phase.SUCCEEDED
                                && good.spec().to().equals(desired));
        return fallsBack
                || desired.equals(
                        rollout.isReboot()
                                ? node.annotation(CURRENT_CONFIG)
                                : rollout.spec().to());
    }

    private static String rolloutOf(NodeState node) {
        return node.annotation(ROLLOUT).replaceFirst("/\\d+$", "");
    }

    private void requireSoak(Start start, Inputs inputs) {
        Duration soak = Duration.ofMinutes(world.rules.soak());
        boolean again =
                starts.stream().anyMatch(one -> one.rollout.equals(start.rollout) && one.node.equals(start.node));
        boolean hasCanary = startsOfSeenNodes(inputs).anyMatch(one -> one.rollout.equals(start.rollout) && !one.joiner);
        boolean soaked = verifiedAt.entrySet().stream()
                .anyMatch(one -> one.getKey().rollout.equals(start.rollout)
                        && !one.getValue().plus(soak).isAfter(inputs.now()));
        require(soak.isZero() || again || !hasCanary || soaked, start.node + " starts before the canary has soaked");
    }

    private void requireFirstNode(Start start, PoolRollout rollout, Inputs inputs) {
        Predicate<Start> onCommit =
                one -> one.reboots && !one.joiner && one.commit.equals(start.commit) && !one.pool.equals("master");
        boolean isTried = startsOfSeenNodes(inputs)
                .filter(onCommit)
                .anyMatch(one -> !one.pool.equals(start.pool) && isUnderWay(one.rollout));
        boolean proven = verifiedAt.keySet().stream()
                .anyMatch(one -> one.reboots && !one.pool.equals("master") && one.commit.equals(start.commit));
        boolean begun = starts.stream().anyMatch(one -> one.rollout.equals(start.rollout));
        boolean exempt = !rollout.fromGit()
                || !rollout.changesTarget()
                || rollout.status().revert()
                || begun;
        require(
                !onCommit.test(start) || exempt || !isTried || proven || isProvenByALaterCommit(start),
                start.node + " starts before one node has verified its commit");
    }

    private boolean isProvenByALaterCommit(Start start) {
        return verifiedAt.keySet().stream()
                .anyMatch(one -> !one.pool.equals("master")
                        && one.commit.matches("\\d+")
                        && Integer.parseInt(one.commit) > Integer.parseInt(start.commit));
    }

    private boolean isUnderWay(String rollout) {
        return policy.admissions()
                .find(rollout)
                .filter(one -> policy.admissions().of(one.pool()).stream()
                        .noneMatch(later -> later.at().isAfter(one.at())))
                .filter(one -> one.change() && one.phase() == PoolRollout.Phase.PROGRESSING)
                .isPresent();
    }

    /** Counts the nodes that Drover itself has out, and still sees in the pool that it took them from. */
    private void requireRoom(Start start, NodeState node, Inputs inputs) {
        List<Start> out = Stream.concat(
                        Stream.of(start),
                        store.nodes.values().stream()
                                .filter(other -> !other.name().equals(start.node) && isOut(other))
                                .flatMap(other -> startOf(other).stream())
                                .filter(other -> isSeenIn(other, inputs)))
                .filter(one -> !one.joiner || one.pool.equals("master"))
                .toList();
        if (!out.contains(start)) {
            return;
        }
        long inPool = out.stream().filter(one -> one.pool.equals(start.pool)).count();
        // Of three masters or fewer, whatever their pool says, only one may be out.
        require(
                inPool <= (start.pool.equals("worker") ? world.rules.maxUnavailable() : 1),
                inPool + " nodes of " + start.pool + " are out: " + out);
        require(
                world.rules.acrossPools() == 0 || !policy.hasPolicy(inputs) || out.size() <= world.rules.acrossPools(),
                "too many nodes are out across pools: " + out);
        boolean otherSide = store.nodes.values().stream()
                .anyMatch(other -> Membership.isControlPlane(other) != Membership.isControlPlane(node)
                        && isBeingDisrupted(other)
                        && startOf(other).filter(one -> isSeenIn(one, inputs)).isPresent());
        require(!start.reboots || !otherSide, "the control plane and other nodes are being disrupted together");
    }

    private Stream<Start> startsOfSeenNodes(Inputs inputs) {
        return inputs.cluster().nodes().stream()
                .filter(node -> !DayTwo.isSkipped(node))
                .flatMap(node -> startOf(node).stream())
                .filter(start -> isSeenIn(start, inputs));
    }

    private static boolean isSeenIn(Start start, Inputs inputs) {
        boolean hasInfra = inputs.cluster().pool("infra").isPresent();
        return inputs.cluster().nodes().stream()
                .anyMatch(node -> node.name().equals(start.node)
                        && Tree.poolOf(node, hasInfra).equals(start.pool));
    }

    private Optional<Start> startOf(NodeState node) {
        return starts.stream()
                .filter(start -> start.node.equals(node.name()) && start.attempt.equals(node.annotation(ATTEMPT)))
                .reduce((earlier, later) -> later);
    }

    private boolean isBeingDisrupted(NodeState node) {
        return isOut(node)
                && node.annotation(NodeAnnotations.HOOK_FAILED).isEmpty()
                && node.annotation(STATE).equals(WORKING)
                && node.annotation(DISRUPTION).equals("reboot")
                && node.annotation(NEEDS).isEmpty()
                && world.chance
                        .instant()
                        .isBefore(Instant.parse(node.annotation(STARTED_AT)).plus(Rules.DEADLINE));
    }

    private static boolean isOut(NodeState node) {
        boolean underWay = !node.annotation(DESIRED_CONFIG).isEmpty()
                && !node.annotation(DISRUPTION).equals("none")
                && node.annotation(NEEDS).isEmpty()
                && (node.annotation(STATE).isEmpty() || node.annotation(STATE).equals(WORKING));
        return (underWay || !node.annotation(CORDON).isEmpty()) && !DayTwo.isSkipped(node);
    }
}
