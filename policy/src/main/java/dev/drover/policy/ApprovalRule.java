package dev.drover.policy;

import dev.drover.model.kind.PoolRollout;
import dev.drover.model.kind.RolloutPolicy;
import java.time.Instant;
import java.util.Optional;

/** Waits for a person, where a policy asks for one or a commit removes a great deal. */
final class ApprovalRule implements PolicyRule {
    @Override
    public Verdict beforeCommit(PoolPolicy policy, Proposal proposal, Situation situation) {
        return judge(policy, proposal);
    }

    @Override
    public Verdict beforeRollout(PoolPolicy policy, Proposal proposal, Situation situation) {
        return judge(policy, proposal);
    }

    @Override
    public Verdict beforeNode(PoolPolicy policy, NodeStart start, Situation situation) {
        PoolRollout.Decision approval = start.rollout().spec().approval();
        if (start.rollout().isReboot()) {
            return hold(policy, manualPolicy(policy).filter(why -> approval == null));
        }
        boolean unapproved = start.disruptive() && start.arrivedAfter(approval == null ? Instant.MIN : approval.at());
        return hold(policy, manualPolicy(policy).filter(why -> unapproved).map(why -> "a node came later, and " + why));
    }

    private static Verdict judge(PoolPolicy policy, Proposal proposal) {
        return hold(policy, proposal.removal().or(() -> manualPolicy(policy)).filter(why -> !proposal.approved()));
    }

    private static Optional<String> manualPolicy(PoolPolicy policy) {
        return policy.matching().stream()
                .filter(RolloutPolicy::manualApproval)
                .findFirst()
                .map(manual -> "policy " + manual.name() + " has approval: Manual");
    }

    private static Verdict hold(PoolPolicy policy, Optional<String> why) {
        return why.<Verdict>map(text -> Verdict.Hold.open(Rule.APPROVAL, text, "run: drover approve " + policy.pool()))
                .orElse(Verdict.admit());
    }
}
