package dev.drover.policy;

import dev.drover.model.change.Change;
import dev.drover.model.kind.ChangeSummary;
import dev.drover.model.kind.PoolRollout;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Keeps a commit, or a Secret's new value, that has failed on one pool away from the pools that have not started on it. */
final class FailedPoolRule implements PolicyRule {
    @Override
    public Verdict beforeRollout(PoolPolicy policy, Proposal proposal, Situation situation) {
        Change change = proposal.change();
        List<String> rotated =
                change.rotations().stream().map(ChangeSummary::nameOf).toList();
        return afterOwnPart(policy.pool(), proposal.rollout(), situation.history())
                .then(() -> ofSecrets(policy.pool(), rotated, situation))
                .then(() -> ofCommits(policy.pool(), proposal.rollout(), change.onlyRotatesSecrets(), situation));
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
        if (start.started() > 0 || start.rollout().isReboot()) {
            return Verdict.admit();
        }
        ChangeSummary summary = ChangeSummary.of(start.rollout().spec());
        return ofSecrets(policy.pool(), summary.rotatedSecrets(), situation)
                .then(() -> ofCommits(policy.pool(), start.rollout(), summary.onlyRotatesSecrets(), situation));
    }

    /** A rotation is recorded under the applied commit, but brings nothing of it. */
    private static Verdict ofCommits(String pool, PoolRollout rollout, boolean onlyRotates, Situation situation) {
        Set<String> carried = situation.history().untriedCommitsBefore(rollout);
        return Verdict.strictest(situation.others().stream()
                .filter(other -> other.failedOn()
                        .filter(commit ->
                                (!onlyRotates && commit.equals(rollout.spec().commit()))
                                        || (carried.contains(commit) && !other.hasFix()))
                        .isPresent())
                .map(other -> hold(pool, other, "this commit", "revert or mend the commit")));
    }

    /** A further value is a fix, which the failed pool may be unable to take before this one has. */
    private static Verdict ofSecrets(String pool, List<String> rotated, Situation situation) {
        return Verdict.strictest(situation.others().stream()
                .filter(other -> !other.hasFix())
                .flatMap(other -> other.failedSecrets().stream()
                        .filter(rotated::contains)
                        .map(secret -> hold(
                                pool, other, "the rotation of " + secret, "put back or mend the Secret's value"))));
    }

    private static Verdict hold(String pool, Situation.OtherPool other, String what, String remedy) {
        return Verdict.Hold.open(
                Rule.FAILED_POOL,
                what + " failed on pool " + other.name(),
                remedy + ", run: drover retry " + other.name() + ", or run: "
                        + Advice.override(pool, Rule.FAILED_POOL));
    }
}
