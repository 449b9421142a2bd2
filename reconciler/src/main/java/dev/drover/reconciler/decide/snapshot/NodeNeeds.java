package dev.drover.reconciler.decide.snapshot;

import dev.drover.model.kind.PoolRollout;
import dev.drover.policy.History;
import dev.drover.reconciler.effect.Inputs;
import dev.drover.reconciler.effect.Task;
import dev.drover.reconciler.engine.NodeNeed;
import dev.drover.reconciler.engine.NodeProgress;
import dev.drover.reconciler.engine.ProgressDeadline;
import dev.drover.reconciler.engine.RolloutAttempt;
import dev.drover.reconciler.engine.RolloutSemantics;
import java.util.Optional;

/**
 * What each node of a pool needs in order to follow the pool's current rollout.
 *
 * @param wanted the config that Git's head asks for, if there is a head that can be applied
 */
public record NodeNeeds(
        History history,
        PoolRollout current,
        Optional<String> wanted,
        ProgressDeadline deadline,
        RolloutSemantics semantics,
        Inputs inputs) {
    public NodeNeed of(NodeProgress node) {
        String target = current.spec().to();
        boolean overdue = deadline.isMissedBy(node, inputs.now());
        boolean failedThisAttempt =
                (overdue || node.failure().isPresent()) && node.attempt().equals(RolloutAttempt.of(current));

        if (node.hasVerified(target)
                || node.skipped()
                || failedThisAttempt
                || (node.isUpdating() && isOnItsWay(node) && !overdue)) {
            return NodeNeed.NOTHING;
        }
        return isAhead(node, target)
                ? NodeNeed.KEEP
                : semantics.needOfOutdated(node, current, history, inputs.results());
    }

    public Optional<String> lastGoodConfig() {
        return history.lastGood().map(good -> good.spec().to());
    }

    /** The question that decides whether the node may join, while that is open. */
    public Optional<Task.WorkloadCheck> workloadCheck(NodeProgress node) {
        return semantics.workloadCheck(node, history).filter(check -> of(node) != NodeNeed.NOTHING);
    }

    /** A node that is joining on the last good config finishes that, so that joining takes one reboot. */
    private boolean isOnItsWay(NodeProgress node) {
        return node.desiredConfig().equals(current.spec().to())
                || (node.joined() && lastGoodConfig().equals(Optional.of(node.desiredConfig())));
    }

    /** Without a head to ask, a config of this pool that the history has never heard of may well be the newest. */
    private boolean isAhead(NodeProgress node, String target) {
        String config = node.currentConfig();
        if (node.isUpdating() || node.hasFailed() || config.isEmpty() || config.equals(target)) {
            return false;
        }
        return wanted.map(config::equals)
                .orElseGet(
                        () -> semantics.mayBeAheadOfHistory(node, current.spec().pool(), history));
    }
}
