package dev.drover.reconciler.decide.snapshot;

import dev.drover.model.kind.PoolRollout;
import dev.drover.model.kind.PoolRollout.Phase;
import dev.drover.model.kind.PoolRolloutStatus;
import dev.drover.model.node.NodeAnnotations;
import dev.drover.policy.LostNodesRule;
import dev.drover.policy.PoolPolicy;
import dev.drover.reconciler.effect.Inputs;
import dev.drover.reconciler.engine.Engine;
import dev.drover.reconciler.engine.Failure;
import dev.drover.reconciler.engine.NodeProgress;
import dev.drover.reconciler.engine.Oversight;
import dev.drover.reconciler.engine.PoolObservation;
import dev.drover.reconciler.engine.ProgressDeadline;
import dev.drover.reconciler.engine.RolloutAttempt;
import dev.drover.reconciler.state.NodeState;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Brings an admitted rollout up to date with what its nodes say. Whether a pool has failed is decided here alone. */
public record RolloutProgress(
        PoolObservation pool, PoolPolicy policy, ProgressDeadline deadline, Engine engine, Inputs inputs) {
    /** So many nodes may fail through no fault of the target before the rollout fails without having tried its others. */
    private static final int TOLERATED_FAILURES = 2;

    private record NodeFailure(Failure failure, boolean sparesTarget) {}

    PoolRollout advance(PoolRollout rollout) {
        PoolRolloutStatus status = rollout.status();
        Instant now = inputs.now();
        List<NodeProgress> departed = departed(rollout);
        Optional<Failure> failure = failure(rollout, departed);
        // A node that joins later reopens no final status, but its failure is the pool's.
        if (status.phase() == Phase.SUCCEEDED) {
            return rollout.with(failure.map(found -> found.explain(status)).orElseGet(() -> counted(status)));
        }
        boolean retried = rollout.spec().retries() != status.observedRetries();
        boolean recovered = status.phase() == Phase.FAILED
                && failure.isEmpty()
                && engine.rollouts().recoversByItself();
        PoolRolloutStatus resumed = (retried && status.phase() != Phase.SUPERSEDED) || recovered
                ? status.progressing(now, rollout.spec().retries())
                : status;
        PoolRollout advanced = rollout.with(resumed.with(progress(rollout, retried)));
        if (departed.isEmpty() && isFinished(advanced)) {
            boolean needless =
                    rollout.isReboot() && advanced.status().progress().nodes() == 0;
            return advanced.with(
                    needless
                            ? advanced.status()
                                    .ended(Phase.SUPERSEDED, now)
                                    .explained("", "no node needs it any more", "", null)
                            : counted(advanced.status().ended(Phase.SUCCEEDED, now)));
        }
        // A node that was cut off can tell the cause only once its guard has brought it back.
        if (resumed.phase() == Phase.FAILED && resumed.reason().equals(Failure.PROGRESS_DEADLINE)) {
            return failure.filter(found -> found.reason().equals(Failure.NODE_DEGRADED))
                    .map(found -> advanced.with(found.explain(advanced.status())))
                    .orElse(advanced);
        }
        return failure.filter(found -> resumed.phase() == Phase.PROGRESSING)
                .map(found -> advanced.with(found.explain(advanced.status().ended(Phase.FAILED, now))))
                .orElse(advanced);
    }

    /** When the node came to the pool, if the rollout was asked for without it. */
    public static Optional<Instant> lateArrival(PoolRollout rollout, NodeProgress node) {
        if (node.isNewTo(rollout.spec().pool())) {
            return Optional.ofNullable(rollout.status().progress().movedInSince())
                    .filter(since -> !rollout.spec().movesNodes());
        }
        return Optional.of(node.node().meta().created())
                .filter(created -> node.currentConfig().isEmpty()
                        && created.isAfter(rollout.status().request().at()));
    }

    private static PoolRolloutStatus counted(PoolRolloutStatus status) {
        return status.explained("", status.progress().summary(), "", null);
    }

    private boolean isFinished(PoolRollout rollout) {
        RolloutGoal goal = new RolloutGoal(rollout);
        return (rollout.isReboot() || hasReachedTarget(rollout))
                && goal.among(pool.nodes()).stream().allMatch(node -> goal.isMetBy(node) || node.isLeftOut())
                && (LostNodesRule.judge(rollout).admits() || engine.rollouts().oversight(rollout) != Oversight.FULL)
                // Losing the node that failed proves nothing.
                && (rollout.status().phase() != Phase.FAILED || !pool.nodes().isEmpty());
    }

    /** A config that no node has verified must not become the last good one, however many are skipped. */
    private boolean hasReachedTarget(PoolRollout rollout) {
        PoolRollout.Progress progress = rollout.status().progress();
        return pool.confirmed()
                && pool.failure().isEmpty()
                && pool.target().equals(rollout.spec().to())
                && (progress.updated() > 0 || progress.skipped() == 0 || !rollout.changesTarget());
    }

    /** The nodes that left the pool in the middle of this try, or after failing in it. */
    private List<NodeProgress> departed(PoolRollout rollout) {
        if (rollout.status().phase() == Phase.SUCCEEDED) {
            return List.of();
        }
        String attempt = RolloutAttempt.of(rollout).toString();
        Set<String> members = pool.nodes().stream().map(NodeProgress::name).collect(Collectors.toSet());
        List<NodeState> left = inputs.cluster().nodes().stream()
                .filter(node -> !members.contains(node.name())
                        && node.annotation(NodeAnnotations.ROLLOUT).equals(attempt))
                .toList();
        return left.isEmpty()
                ? List.of()
                : engine.observe(rollout.spec().pool(), left, Optional.of(rollout), inputs).nodes().stream()
                        .filter(node -> (node.isUpdating() || node.hasFailed()) && !node.skipped())
                        .toList();
    }

    /** What halts this try of the rollout. */
    private Optional<Failure> failure(PoolRollout rollout, List<NodeProgress> departed) {
        RolloutAttempt attempt = RolloutAttempt.of(rollout);
        RolloutGoal goal = new RolloutGoal(rollout);
        List<NodeFailure> failures = Stream.concat(pool.nodes().stream(), departed.stream())
                .filter(node -> node.attempt().equals(attempt) && !node.skipped())
                .flatMap(node -> node.failure().or(() -> overdue(node)).or(() -> notRebooted(goal, node)).stream()
                        .map(found -> new NodeFailure(found, sparesTarget(found, node, rollout))))
                .sorted(Comparator.comparing(NodeFailure::sparesTarget))
                .toList();
        boolean triesOthersFirst = !failures.isEmpty()
                && failures.size() <= TOLERATED_FAILURES
                && failures.get(0).sparesTarget()
                && rollout.status().phase() != Phase.SUCCEEDED
                && goal.among(pool.nodes()).stream()
                        .anyMatch(node -> !goal.isMetBy(node) && isStillToBeTried(node, attempt));
        return pool.failure()
                .or(() -> failures.stream()
                        .findFirst()
                        .filter(first -> !triesOthersFirst)
                        .map(NodeFailure::failure));
    }

    /** Whether it says nothing about the target: the node was never drained, or was joining on the last good config. */
    private static boolean sparesTarget(Failure failure, NodeProgress node, PoolRollout rollout) {
        return failure.reason().equals(Failure.DRAIN_DEADLINE)
                || (node.joined()
                        && node.hasFailed()
                        && !node.desiredConfig().equals(rollout.spec().to()));
    }

    private static boolean isStillToBeTried(NodeProgress node, RolloutAttempt attempt) {
        return !node.skipped()
                && !(node.failure().isPresent() && node.attempt().equals(attempt))
                && (node.isUpdating() || !node.unavailable());
    }

    private static Optional<Failure> notRebooted(RolloutGoal goal, NodeProgress node) {
        return goal.ignoredReboot(node)
                ? Optional.of(new Failure(
                        "NotRebooted",
                        "node " + node.name() + " finished without rebooting",
                        "upgrade its daemon, then run: drover retry "
                                + goal.rollout().spec().pool()))
                : Optional.empty();
    }

    /** A drain that Drover itself runs is called off at the deadline, and that is then the failure. */
    private Optional<Failure> overdue(NodeProgress node) {
        boolean isCalledOff =
                engine.rollouts().startsPickedNodes() && node.node().awaitsDrain();
        return !isCalledOff && deadline.isMissedBy(node, inputs.now())
                ? Optional.of(new Failure(
                        Failure.PROGRESS_DEADLINE,
                        "node " + node.name() + " did not finish within " + deadline.text()
                                + (node.activity().isEmpty() ? "" : ": " + node.activity()),
                        Failure.revertOrRetry(policy.pool())))
                : Optional.empty();
    }

    private PoolRollout.Progress progress(PoolRollout rollout, boolean retried) {
        RolloutGoal goal = new RolloutGoal(rollout);
        List<NodeProgress> nodes = goal.among(pool.nodes());
        Instant now = inputs.now();
        PoolRollout.Progress before = rollout.status().progress();
        int updated = count(nodes, goal::isMetBy);
        List<NodeProgress> canaries =
                policy.canaries().isEmpty() ? List.of() : goal.started(nodes).toList();
        boolean soaking = !canaries.isEmpty()
                && canaries.stream()
                        .allMatch(node -> goal.isMetBy(node) && node.node().ready());
        boolean hasMovedIn = pool.hasNodesNewTo(rollout.spec().pool());
        return new PoolRollout.Progress(
                nodes.size(),
                updated,
                count(nodes, NodeProgress::isUpdating),
                count(nodes, NodeProgress::hasFailed),
                updated > before.updated() ? now : before.lastNodeAt(),
                !soaking ? null : Objects.requireNonNullElse(before.soakingSince(), now),
                StartedNodes.underWay(goal, nodes),
                retried ? List.of() : StartedNodes.lost(goal, nodes, inputs.cluster()),
                hasMovedIn ? Objects.requireNonNullElse(before.movedInSince(), now) : null,
                count(nodes, node -> node.skipped() && !goal.isMetBy(node)),
                before.blocked());
    }

    private static int count(List<NodeProgress> nodes, Predicate<NodeProgress> which) {
        return (int) nodes.stream().filter(which).count();
    }
}
