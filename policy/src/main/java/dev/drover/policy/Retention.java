package dev.drover.policy;

import dev.drover.model.kind.PoolRollout;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Which PoolRollouts a rule, or a reader of the history, can still need. */
public final class Retention {
    private static final int ADMITTED_TO_SHOW = 30;
    private static final int WITHDRAWN_TO_SHOW = 10;

    private Retention() {}

    /** The rollouts that may be deleted. */
    public static List<PoolRollout> expendable(PoolPolicy policy, History history, Instant now) {
        List<PoolRollout> admitted =
                history.rollouts().stream().filter(PoolRollout::admitted).toList();
        List<PoolRollout> withdrawn = history.rollouts().stream()
                .filter(rollout -> !rollout.admitted())
                .toList();
        return Stream.concat(allButLast(ADMITTED_TO_SHOW, admitted), allButLast(WITHDRAWN_TO_SHOW, withdrawn))
                .filter(rollout -> !tellsARevert(rollout, history))
                .filter(rollout -> !countsTowardRateLimit(rollout, policy, now))
                .filter(rollout -> rollout.status().undoes().stream()
                        .noneMatch(config -> canStillFlap(config, rollout, policy, history, now)))
                .filter(rollout -> !isLastFlappingRequest(rollout, policy, history, now))
                .toList();
    }

    /** The same, of a pool's reboots. */
    public static List<PoolRollout> expendableReboots(List<PoolRollout> reboots) {
        return allButLast(ADMITTED_TO_SHOW, reboots).filter(PoolRollout::isOver).toList();
    }

    private static Stream<PoolRollout> allButLast(int count, List<PoolRollout> rollouts) {
        return rollouts.stream().limit(Math.max(rollouts.size() - count, 0));
    }

    private static boolean tellsARevert(PoolRollout rollout, History history) {
        return Stream.of(history.lastGood(), history.previousGood(), history.lastChange())
                .anyMatch(Optional.of(rollout)::equals);
    }

    private static boolean countsTowardRateLimit(PoolRollout rollout, PoolPolicy policy, Instant now) {
        Instant started = rollout.status().startedAt();
        return started != null
                && rollout.status().disruption().drains()
                && policy.rateLimits().stream().anyMatch(limit -> now.isBefore(started.plus(limit.per())));
    }

    private static boolean canStillFlap(
            String config, PoolRollout revert, PoolPolicy policy, History history, Instant now) {
        Instant started = revert.status().startedAt();
        return started != null
                && !policy.flappingWithin().isZero()
                && (now.isBefore(started.plus(FlappingRule.MEMORY))
                        || FlappingRule.isFlapping(policy, history, config, now));
    }

    private static boolean isLastFlappingRequest(PoolRollout rollout, PoolPolicy policy, History history, Instant now) {
        String target = rollout.spec().to();
        return history.last(other -> FlappingRule.isFlappingRequestFor(other, target))
                        .filter(rollout::equals)
                        .isPresent()
                && FlappingRule.isFlapping(policy, history, target, now);
    }
}
