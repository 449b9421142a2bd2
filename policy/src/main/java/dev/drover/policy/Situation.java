package dev.drover.policy;

import dev.drover.model.kind.RolloutPolicy;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The world around one pool, at one moment.
 *
 * @param others where the other pools stand
 * @param health the answers so far, by check
 * @param statuses the answers so far, by required context
 * @param upgrade says what the pool waits for, while a cluster upgrade has not passed it
 */
public record Situation(
        Instant now,
        History history,
        boolean paused,
        List<OtherPool> others,
        Map<RolloutPolicy.HealthCheck, Answer> health,
        Map<String, Answer> statuses,
        Optional<String> upgrade) {

    public Situation withPaused(boolean value) {
        return new Situation(now, history, value, others, health, statuses, upgrade);
    }

    /** For a forecast: health is asked when the time comes. */
    public Situation assumingHealthy(PoolPolicy policy) {
        return new Situation(
                now,
                history,
                paused,
                others,
                policy.healthChecks().stream().collect(Collectors.toMap(check -> check, check -> new Answer(true, ""))),
                statuses,
                upgrade);
    }

    /** For a forecast: these pools will be out of the way. */
    public Situation without(Set<String> pools) {
        return new Situation(
                now,
                history,
                paused,
                others.stream().filter(other -> !pools.contains(other.name())).toList(),
                health,
                statuses,
                upgrade);
    }

    public Situation at(Instant time) {
        return new Situation(time, history, paused, others, health, statuses, upgrade);
    }

    /**
     * Another pool.
     *
     * @param unfinished whether it has a rollout that is held, moving or failed
     * @param failedOn the commit of its rollout, if that has failed
     * @param failedSecrets the Secrets whose new values that failed rollout brings
     * @param hasFix whether it is asked to take another target
     */
    public record OtherPool(
            String name, boolean unfinished, Optional<String> failedOn, List<String> failedSecrets, boolean hasFix) {}

    public record Answer(boolean passed, String detail) {}
}
