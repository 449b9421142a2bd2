package dev.drover.policy;

import dev.drover.model.change.Disruption;
import dev.drover.model.kind.PoolRollout;
import java.time.Instant;

/** A rule about the times at which nodes may be disrupted. A change that is milder than {@code calendarBinds} passes it at any time. */
interface CalendarRule extends PolicyRule {
    Verdict judge(PoolPolicy policy, Instant now);

    @Override
    default Verdict beforeRollout(PoolPolicy policy, Proposal proposal, Situation situation) {
        return binds(policy, proposal.rollout(), proposal.fromStart())
                ? judge(policy, situation.now())
                : Verdict.admit();
    }

    @Override
    default Verdict beforeNode(PoolPolicy policy, NodeStart start, Situation situation) {
        return binds(policy, start.rollout(), start.disruption()) ? judge(policy, situation.now()) : Verdict.admit();
    }

    private static boolean binds(PoolPolicy policy, PoolRollout rollout, Disruption disruption) {
        return disruption.compareTo(rollout.isExpedited() ? Disruption.DRAIN : policy.calendarBinds()) >= 0;
    }
}
