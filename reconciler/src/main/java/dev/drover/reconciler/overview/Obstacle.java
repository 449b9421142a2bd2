package dev.drover.reconciler.overview;

import dev.drover.model.kind.Condition;
import dev.drover.model.kind.PoolRollout;
import dev.drover.model.kind.PoolRolloutStatus;
import dev.drover.policy.Rule;
import dev.drover.reconciler.state.LivePool;
import dev.drover.reconciler.state.Pause;
import dev.drover.reconciler.state.PauseNote;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Something that keeps a pool from moving: which rule, until when, and how to lift it.
 *
 * @param rollout the rollout that it stops, or null when it stops the pool as a whole
 * @param until null when it does not end by itself at a known time
 * @param advice empty when there is nothing to do but wait
 */
public record Obstacle(
        boolean failure,
        @Nullable String rollout,
        String rule,
        String message,
        @Nullable Instant until,
        String advice) {
    private static final String PAUSED = Rule.PAUSE.reason();

    private static final Set<String> WAITS_FOR_PERSON = Set.of(
            PAUSED,
            Rule.APPROVAL.reason(),
            Rule.LOST_NODES.reason(),
            Rule.ALL_SKIPPED.reason(),
            Rule.FAILED_REBOOT.reason(),
            Rule.INVALID_OBJECT.reason(),
            "MaxUnavailable");
    private static final Pattern HELD_PREFIX = Pattern.compile("^(\\d+/\\d+ nodes[^;]*; )?held: ");

    static List<Obstacle> of(LivePool pool, PoolRollouts rollouts) {
        List<Obstacle> obstacles = new ArrayList<>();
        Optional<Obstacle> invalid = invalid(pool);
        invalid.ifPresent(obstacles::add);
        Optional<Obstacle> pause = pause(pool);
        pause.ifPresent(obstacles::add);
        Stream.of(
                        rollouts.unfinished().or(rollouts::failed).stream(),
                        rollouts.held().stream(),
                        rollouts.reboots().stream())
                .flatMap(Function.identity())
                .flatMap(Obstacle::of)
                .filter(obstacle -> !obstacle.rule.isEmpty() && !(pause.isPresent() && obstacle.rule.equals(PAUSED)))
                .filter(obstacle ->
                        invalid.filter(same -> same.rule.equals(obstacle.rule)).isEmpty())
                .forEach(obstacles::add);

        return List.copyOf(obstacles);
    }

    /** Whether a rule or a person holds this rollout on purpose, as opposed to something being stuck. */
    boolean holds(RolloutView moving) {
        return (rollout == null || rollout.equals(moving.name()))
                && Rule.withReason(rule).isPresent();
    }

    /** Whether time alone will not end it, and there is something for a person to do. */
    public boolean needsPerson() {
        return failure || WAITS_FOR_PERSON.contains(rule);
    }

    private static Stream<Obstacle> of(PoolRollout rollout) {
        PoolRolloutStatus status = rollout.status();
        return Stream.concat(
                Stream.of(new Obstacle(
                        status.reportsFailure() || Rule.denies(status.reason()),
                        rollout.name(),
                        status.reason(),
                        withoutPrefix(status.message()),
                        status.until(),
                        status.advice())),
                status.otherHolds().stream()
                        .map(hold -> new Obstacle(
                                false,
                                rollout.name(),
                                hold.reason(),
                                withoutPrefix(hold.message()),
                                hold.until(),
                                hold.advice())));
    }

    private static String withoutPrefix(String message) {
        return HELD_PREFIX.matcher(message).replaceFirst("");
    }

    private static Optional<Obstacle> invalid(LivePool pool) {
        if (pool.definition().isEmpty()) {
            return Optional.of(new Obstacle(
                    true,
                    null,
                    "InvalidPool",
                    pool.object().parsed().errorSummary(),
                    null,
                    "mend the MachineConfigPool"));
        }
        return Condition.find(pool.status().conditions(), "RenderDegraded")
                .filter(Condition::holds)
                .map(condition -> new Obstacle(
                        true,
                        null,
                        condition.type(),
                        condition.message(),
                        null,
                        "mend or delete the MachineConfig at fault"));
    }

    private static Optional<Obstacle> pause(LivePool pool) {
        return switch (Pause.of(pool)) {
            case ADMINISTRATOR ->
                Optional.of(new Obstacle(
                        false,
                        null,
                        PAUSED,
                        PauseNote.of(pool)
                                .map(note -> note.by() + " paused the pool at " + Words.time(note.at())
                                        + (note.reason().isEmpty() ? "" : ": " + note.reason()))
                                .orElse("an administrator paused the pool"),
                        null,
                        "run: drover resume " + pool.name()));
            case GIT ->
                Optional.of(new Obstacle(
                        false,
                        null,
                        PAUSED,
                        "the pool is paused in Git",
                        null,
                        "push a commit that removes paused: true from the pool"));
            case NONE, DROVER -> Optional.empty();
        };
    }
}
