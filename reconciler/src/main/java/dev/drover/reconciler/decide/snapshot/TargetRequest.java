package dev.drover.reconciler.decide.snapshot;

import dev.drover.model.kind.PoolRollout;
import dev.drover.model.render.Rendered;
import dev.drover.policy.Proposal;
import dev.drover.reconciler.engine.Oversight;

/**
 * A target that a pool is asked to take, and has not been admitted to.
 *
 * @param awaitsCommit whether it comes from a commit whose objects are not in the cluster yet
 * @param oversight how much say the policy has
 * @param nodes how many nodes the pool would have
 * @param outdated how many of them it would update
 * @param skipped how many it would leave out
 * @param movedIn how many of them the commit moves into the pool
 */
public record TargetRequest(
        Rendered target,
        Proposal proposal,
        boolean awaitsCommit,
        Oversight oversight,
        int nodes,
        int outdated,
        int skipped,
        int movedIn) {
    /** Whether it meets every rule. */
    public boolean gated() {
        return oversight == Oversight.FULL;
    }

    /** Its Held PoolRollout. */
    public PoolRollout record() {
        return proposal.rollout();
    }

    public PoolRollout.Progress progress() {
        return PoolRollout.Progress.before(nodes, nodes - outdated - skipped, skipped);
    }

    public boolean recorded() {
        return !record().resourceVersion().isEmpty();
    }
}
