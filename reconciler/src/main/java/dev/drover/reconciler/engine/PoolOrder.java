package dev.drover.reconciler.engine;

import dev.drover.model.Checked;
import dev.drover.model.kind.PoolRollout;
import dev.drover.model.render.Rendered;
import dev.drover.policy.PoolPolicy;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What one pool is to do.
 *
 * @param current the last admitted rollout, as stored; its {@code spec.to} is the only config that nodes may be sent to
 * @param reboots those that are not over
 * @param rendered what the pool's configs render to, those of a commit that is still held included
 * @param applied what they render to without that commit
 * @param rebuilt configs in use that the cluster has lost, rendered again from earlier commits
 * @param upcoming a target that the policy lets in as soon as it is {@link Readiness.Ready}
 * @param held why a newer target is waiting, if the policy holds one
 * @param upgradeBlock why an upgrade must not reach the pool yet, if it must not
 * @param failedConfigs the targets of earlier rollouts that Drover saw fail, or that the current one reverts
 * @param withhold whether the objects in the cluster lead to a target that nodes must not follow yet
 *
 */
public record PoolOrder(
        String pool,
        PoolObservation observation,
        Optional<PoolRollout> current,
        List<PoolRollout> reboots,
        Checked<Rendered> rendered,
        Optional<Rendered> applied,
        List<Rendered> rebuilt,
        Optional<Rendered> upcoming,
        Optional<String> held,
        Optional<String> upgradeBlock,
        Set<String> failedConfigs,
        boolean withhold,
        Dispatch dispatch,
        ProgressDeadline deadline,
        PoolPolicy policy) {
    /** Whether this is the present try of a rollout that the pool follows. */
    public boolean follows(RolloutAttempt attempt) {
        return Stream.concat(current.stream(), reboots.stream())
                .map(RolloutAttempt::of)
                .anyMatch(attempt::equals);
    }
}
