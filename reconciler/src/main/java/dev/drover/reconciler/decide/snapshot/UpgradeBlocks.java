package dev.drover.reconciler.decide.snapshot;

import dev.drover.model.kind.PoolRollout;
import dev.drover.model.kind.PoolRollout.Phase;
import dev.drover.policy.CanaryRule;
import dev.drover.policy.Rule;
import dev.drover.policy.Verdict;
import dev.drover.reconciler.engine.Failure;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Finds the pools that a cluster upgrade has to wait for, since it would spread a change that has failed or is soaking. */
final class UpgradeBlocks {
    private UpgradeBlocks() {}

    static Map<String, Verdict.Hold> of(List<PoolSnapshot> pools, Instant now) {
        Map<String, Verdict.Hold> blocks = new TreeMap<>();
        for (PoolSnapshot pool : pools) {
            if (pool.observation().upgrade().awaited().isEmpty()) {
                continue;
            }
            Stream<PoolSnapshot> sharing = hasUnstartedChange(pool) ? pools.stream() : Stream.empty();
            Stream.concat(Stream.of(pool), sharing)
                    .flatMap(other -> unproven(other, now).stream())
                    .findFirst()
                    .ifPresent(hold -> blocks.put(pool.name(), hold));
        }
        return blocks;
    }

    /** Whether Git's objects in the cluster hold a change for it that other pools are trying first. */
    private static boolean hasUnstartedChange(PoolSnapshot pool) {
        boolean writtenAndHeld = pool.observation().withheld()
                && pool.history().held().filter(PoolRollout::fromGit).isPresent()
                && pool.applied()
                        .value()
                        .filter(applied -> !applied.name().equals(pool.target()))
                        .isPresent();
        return writtenAndHeld
                || fromGit(pool)
                        .filter(rollout -> rollout.status().phase() == Phase.PROGRESSING
                                && !rollout.status().revert()
                                && started(pool, rollout) == 0)
                        .isPresent();
    }

    private static Optional<Verdict.Hold> unproven(PoolSnapshot pool, Instant now) {
        return fromGit(pool).flatMap(rollout -> {
            if (rollout.status().phase() == Phase.FAILED) {
                return Optional.of(Verdict.Hold.open(
                        Rule.FAILED_POOL,
                        "rollout " + rollout.name() + " has failed",
                        Failure.revertOrRetry(pool.name())));
            }
            return rollout.status().phase() == Phase.PROGRESSING
                            && CanaryRule.soak(pool.policy(), pool.history(), rollout, started(pool, rollout), now)
                                    instanceof Verdict.Hold soak
                    ? Optional.of(new Verdict.Hold(
                            Rule.CANARY, "rollout " + rollout.name() + " is soaking", soak.until(), soak.advice()))
                    : Optional.empty();
        });
    }

    private static Optional<PoolRollout> fromGit(PoolSnapshot pool) {
        return pool.current()
                .filter(rollout -> rollout.fromGit() && rollout.spec().upgrade() == null);
    }

    private static int started(PoolSnapshot pool, PoolRollout rollout) {
        return (int) new RolloutGoal(rollout).started(pool.nodes()).count();
    }
}
