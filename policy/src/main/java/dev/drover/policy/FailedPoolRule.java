package dev.drover.policy;

import dev.drover.model.kind.PoolRollout;
import java.util.Objects;
import java.util.Set;

/** Keeps a commit that has failed on one pool away from the pools that have not started on it. */
final class FailedPoolRule implements PolicyRule {
    @Override
    public Verdict beforeRollout(PoolPolicy policy, Proposal proposal, Situation situation) {
        return afterOwnPart(policy.pool(), proposal.rollout(), situation.history())
                .then(() -> judge(policy.pool(), proposal.rollout(), situation));
    }

    /** The rest of a commit includes what went ahead of it, so it is no fix for that. */
    private static Verdict afterOwnPart(String pool, PoolRollout rollout, History history) {
        return history.current()
                .filter(ahead -> ahead.isExpedited() && history.failed() && !rollout.isExpedited())
                .filter(ahead -> history.rollouts().stream()
                        .anyMatch(
                                whole -> whole.spec().to().equals(rollout.spec().to())
                                        && Objects.equals(
                                                whole.spec().expedite(),
                                                ahead.spec().expedited())))
                .<Verdict>map(ahead -> Verdict.Hold.open(
                        Rule.FAILED_EXPEDITE,
                        ahead.name(),
                        "revert or mend the commit, or remove the cause and run: drover retry " + pool))
                .orElse(Verdict.admit());
    }

    @Override
    public Verdict beforeNode(PoolPolicy policy, NodeStart start, Situation situation) {
        return start.started() == 0 && !start.rollout().isReboot()
                ? judge(policy.pool(), start.rollout(), situation)
                : Verdict.admit();
    }

    private static Verdict judge(String pool, PoolRollout rollout, Situation situation) {
        Set<String> carried = situation.history().untriedCommitsBefore(rollout);
        return Verdict.strictest(situation.others().stream()
                .filter(other -> other.failedOn()
                        .filter(commit ->
                                commit.equals(rollout.spec().commit()) || (carried.contains(commit) && !other.hasFix()))
                        .isPresent())
                .map(other -> Verdict.Hold.open(
                        Rule.FAILED_POOL,
                        "this commit failed on pool " + other.name(),
                        "revert or mend the commit, run: drover retry " + other.name() + ", or run: "
                                + Advice.override(pool, Rule.FAILED_POOL))));
    }
}
