package dev.drover.reconciler.overview;

import dev.drover.model.kind.PoolRollout;
import dev.drover.policy.History;
import java.util.List;
import java.util.Optional;

/**
 * The rollouts of a pool that can still be steered.
 *
 * @param current the last one admitted, finished or not
 * @param held the one that waits to be admitted
 * @param reboots those that only reboot, and are not over
 */
public record PoolRollouts(Optional<PoolRollout> current, Optional<PoolRollout> held, List<PoolRollout> reboots) {
    public static PoolRollouts of(String pool, List<PoolRollout> all) {
        History history = History.of(pool, all);
        return new PoolRollouts(
                history.current(),
                history.held(),
                History.rebootsOf(pool, all).stream()
                        .filter(reboot -> !reboot.isOver())
                        .toList());
    }

    /** The current one, if it has nodes left to update. */
    public Optional<PoolRollout> unfinished() {
        return current.filter(rollout -> rollout.status().phase() == PoolRollout.Phase.PROGRESSING
                || rollout.status().phase() == PoolRollout.Phase.FAILED);
    }

    /** The current one, if it has failed, or a node has that joined after its end. */
    public Optional<PoolRollout> failed() {
        return current.filter(rollout -> rollout.status().reportsFailure());
    }

    /** Whether all that is left to do is a held change of config, which the pool's target may not show yet. */
    boolean onlyHeldChangeLeft() {
        return unfinished().isEmpty() && held.filter(PoolRollout::changesTarget).isPresent();
    }
}
