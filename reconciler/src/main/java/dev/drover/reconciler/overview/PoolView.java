package dev.drover.reconciler.overview;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.drover.model.EngineKind;
import dev.drover.model.kind.BlockedNode;
import dev.drover.model.kind.PoolRollout;
import dev.drover.policy.History;
import dev.drover.reconciler.state.DurationEstimate;
import dev.drover.reconciler.state.LivePool;
import dev.drover.reconciler.state.NodeState;
import dev.drover.reconciler.state.Pause;
import dev.drover.reconciler.state.PauseNote;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One pool.
 *
 * @param target the rendered config that its nodes are moving to, or empty before the first
 * @param maxUnavailable as a number of nodes
 * @param present the last rollout that was admitted, finished or not
 * @param held the rollout that waits to be admitted
 * @param pausedBy set while a pause by {@code drover pause} lasts
 * @param reboots the rollouts that only reboot, and are not over
 * @param estimatedSeconds how long the nodes that are left will take, by the pool's history
 */
public record PoolView(
        String name,
        State state,
        String target,
        int maxUnavailable,
        Pause pause,
        @Nullable RolloutView present,
        @Nullable RolloutView held,
        List<Obstacle> obstacles,
        Counts counts,
        List<NodeView> nodes,
        List<RunningConfig> running,
        @Nullable PauseNote pausedBy,
        List<RolloutView> reboots,
        @Nullable Long estimatedSeconds) {

    /** The pool in a word. */
    public enum State {
        FAILED("Failed"),
        PAUSED("Paused"),
        UPDATING("Updating"),
        HELD("Held"),
        /** Some nodes do not run the target, and no rollout is under way. */
        OUTDATED("Outdated"),
        UPDATED("Updated");

        private final String label;

        State(String label) {
            this.label = label;
        }

        @JsonValue
        @Override
        public String toString() {
            return label;
        }
    }

    /** Nodes by stage. Unmanaged ones count as waiting. */
    public record Counts(int nodes, int updated, int updating, int waiting, int failed, int skipped) {
        static Counts of(List<NodeView> nodes) {
            int updated = count(nodes, Stage.UPDATED::equals);
            int updating = count(nodes, Stage::updating);
            int failed = count(nodes, Stage.FAILED::equals);
            int skipped = count(nodes, Stage.SKIPPED::equals);
            return new Counts(
                    nodes.size(),
                    updated,
                    updating,
                    nodes.size() - updated - updating - failed - skipped,
                    failed,
                    skipped);
        }

        private static int count(List<NodeView> nodes, Predicate<Stage> wanted) {
            return (int) nodes.stream().map(NodeView::stage).filter(wanted).count();
        }
    }

    static PoolView of(LivePool pool, List<NodeState> members, List<PoolRollout> all, EngineKind engine) {
        PoolRollouts rollouts = PoolRollouts.of(pool.name(), all);
        String target = pool.target().name();
        String goal = goal(target, rollouts, engine);
        List<NodeView> nodes = members.stream()
                .map(node -> NodeView.of(node, Stage.of(node, goal, engine), engine))
                .sorted(NodeView.BY_NAME)
                .toList();
        Counts counts = Counts.of(nodes);
        Pause pause = Pause.of(pool);
        int maxUnavailable = pool.definition()
                .map(valid -> valid.maxUnavailable().of(nodes.size()))
                .orElse(0);
        List<Obstacle> obstacles = Obstacle.of(pool, rollouts);
        return new PoolView(
                pool.name(),
                state(rollouts, pause, obstacles, counts),
                target,
                maxUnavailable,
                pause,
                rollouts.current().map(RolloutView::of).orElse(null),
                rollouts.held().map(RolloutView::of).orElse(null),
                obstacles,
                counts,
                nodes,
                RunningConfig.of(pool, nodes, all, engine),
                PauseNote.of(pool).filter(PauseNote::paused).orElse(null),
                rollouts.reboots().stream().map(RolloutView::of).toList(),
                estimate(pool, rollouts, all));
    }

    private static @Nullable Long estimate(LivePool pool, PoolRollouts rollouts, List<PoolRollout> all) {
        return rollouts.unfinished()
                .or(rollouts::held)
                .map(PoolRollout::status)
                .flatMap(status -> pool.definition().flatMap(valid -> {
                    PoolRollout.Progress progress = status.progress();
                    int left = progress.nodes() - progress.updated() - progress.skipped();
                    return left <= 0
                            ? Optional.<Duration>empty()
                            : DurationEstimate.of(
                                    History.of(pool.name(), all),
                                    valid.maxUnavailable(),
                                    status.disruption(),
                                    left,
                                    progress.nodes());
                }))
                .map(Duration::toSeconds)
                .orElse(null);
    }

    /** Such as "about 25m". */
    public Optional<String> estimate() {
        return Optional.ofNullable(estimatedSeconds)
                .filter(seconds -> seconds > 0)
                .map(seconds -> "about " + Words.span(Duration.ofSeconds(seconds < 120 ? seconds : seconds / 60 * 60)));
    }

    /** The nodes whose drain a PodDisruptionBudget will hold up, in any rollout that is not over. */
    public List<BlockedNode> blocked() {
        return Stream.of(Stream.ofNullable(present), Stream.ofNullable(held), reboots.stream())
                .flatMap(Function.identity())
                .filter(rollout -> rollout.finishedAt() == null)
                .flatMap(rollout -> rollout.progress().blocked().stream())
                .distinct()
                .toList();
    }

    /** The config that a finished node runs. None must look finished while a change waits for it. */
    private static String goal(String target, PoolRollouts rollouts, EngineKind engine) {
        if (rollouts.onlyHeldChangeLeft()) {
            return "";
        }
        // On builtin a rollout is admitted first, and the pool is pointed at its config a moment later.
        return rollouts.unfinished()
                .filter(rollout -> engine == EngineKind.BUILTIN)
                .map(rollout -> rollout.spec().to())
                .orElse(target);
    }

    private static State state(PoolRollouts rollouts, Pause pause, List<Obstacle> obstacles, Counts counts) {
        if (obstacles.stream().anyMatch(Obstacle::failure)) {
            return State.FAILED;
        }
        if (pause.deliberate()) {
            return State.PAUSED;
        }
        if (counts.updating() > 0) {
            return State.UPDATING;
        }
        Optional<PoolRollout> underWay = rollouts.unfinished()
                .or(() -> rollouts.reboots().stream()
                        .filter(PoolRollout::admitted)
                        .findFirst());
        if (underWay.isPresent()) {
            String name = underWay.get().name();
            return obstacles.stream().anyMatch(obstacle -> name.equals(obstacle.rollout()))
                    ? State.HELD
                    : State.UPDATING;
        }
        if (rollouts.held().isPresent() || !rollouts.reboots().isEmpty()) {
            return State.HELD;
        }
        if (counts.failed() > 0) {
            return State.FAILED;
        }
        return counts.updated() + counts.skipped() == counts.nodes() ? State.UPDATED : State.OUTDATED;
    }

    /** The pool as the present or the held rollout sees it: with that one's obstacles and progress, and no other's. */
    public PoolView seenFrom(RolloutView rollout) {
        List<Obstacle> own = obstacles.stream()
                .filter(obstacle -> obstacle.rollout() == null || rollout.name().equals(obstacle.rollout()))
                .toList();
        if (!rollout.equals(held)) {
            return new PoolView(
                    name,
                    state,
                    target,
                    maxUnavailable,
                    pause,
                    present,
                    null,
                    own,
                    counts,
                    nodes,
                    running,
                    pausedBy,
                    List.of(),
                    estimatedSeconds);
        }
        List<NodeView> waiting = rollout.to().equals(rollout.from()) && rollout.commit() == null
                ? nodes
                : nodes.stream().map(node -> node.awaiting(rollout.to())).toList();
        Long estimateOfHeld = rollout().equals(Optional.of(rollout)) ? estimatedSeconds : null;
        State notStarted = pause.deliberate() ? State.PAUSED : State.HELD;
        return new PoolView(
                name,
                own.stream().anyMatch(Obstacle::failure) ? State.FAILED : notStarted,
                target,
                maxUnavailable,
                pause,
                null,
                held,
                own,
                Counts.of(waiting),
                waiting,
                running,
                pausedBy,
                List.of(),
                estimateOfHeld);
    }

    public boolean needsPerson() {
        return obstacles.stream().anyMatch(Obstacle::needsPerson);
    }

    /** The rollout that the counts are about: the present one until it has ended, then any that is held. */
    public Optional<RolloutView> rollout() {
        boolean underWay = present != null
                && (present.phase() == PoolRollout.Phase.PROGRESSING || present.phase() == PoolRollout.Phase.FAILED);
        return Optional.ofNullable(underWay || held == null ? present : held);
    }

    /** The current rollout, if it is under way and no rule or pause holds it. */
    public Optional<RolloutView> movingRollout() {
        return progressing().filter(rollout -> obstacles.stream().noneMatch(obstacle -> obstacle.holds(rollout)));
    }

    /** Since when a rollout has been kept from moving. One that was under way counts from its last progress. */
    public Optional<Instant> heldSince() {
        return progressing()
                .filter(rollout -> movingRollout().isEmpty())
                .map(RolloutView::lastProgressAt)
                .or(() -> Stream.concat(
                                Stream.ofNullable(held),
                                reboots.stream().filter(reboot -> reboot.phase() == PoolRollout.Phase.HELD))
                        .map(RolloutView::requestedAt)
                        .findFirst());
    }

    /** When the last obstacle ends, if all of them end by themselves. */
    public Optional<Instant> heldUntil() {
        List<Instant> ends = obstacles.stream()
                .flatMap(obstacle -> Stream.ofNullable(obstacle.until()))
                .toList();
        return ends.size() < obstacles.size() ? Optional.empty() : ends.stream().max(Comparator.naturalOrder());
    }

    private Optional<RolloutView> progressing() {
        return Stream.concat(Stream.ofNullable(present), reboots.stream())
                .filter(rollout -> rollout.phase() == PoolRollout.Phase.PROGRESSING)
                .findFirst();
    }

    /** The nodes that there is something to say about: failed ones first, then those with a reason, then by stage and age. */
    public List<NodeView> notableNodes() {
        return nodes.stream()
                .filter(NodeView::notable)
                .sorted(Comparator.comparing((NodeView node) -> node.stage() != Stage.FAILED)
                        .thenComparing(node -> node.reason().isEmpty())
                        .thenComparing(node -> node.cordon() != Cordon.OTHER)
                        .thenComparing(NodeView::stage)
                        .thenComparing(NodeView::since, Comparator.nullsLast(Comparator.naturalOrder())))
                .toList();
    }

    /** How many nodes have each remarkable trait, such as "2 not ready", for when they are too many to list. */
    public List<String> tallies() {
        Map<String, Long> tallies = new LinkedHashMap<>();
        tallies.put("skipped", (long) counts.skipped());
        tallies.put("not ready", count(node -> !node.ready()));
        for (Cordon cordon : EnumSet.complementOf(EnumSet.of(Cordon.NONE))) {
            tallies.put(cordon.description(), count(node -> node.cordon() == cordon));
        }
        tallies.put("with drift", count(node -> !node.drift().isEmpty()));
        return tallies.entrySet().stream()
                .filter(tally -> tally.getValue() > 0)
                .map(tally -> tally.getValue() + " " + tally.getKey())
                .toList();
    }

    public long count(Predicate<NodeView> wanted) {
        return nodes.stream().filter(wanted).count();
    }
}
