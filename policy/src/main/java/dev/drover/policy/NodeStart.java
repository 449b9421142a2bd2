package dev.drover.policy;

import dev.drover.model.change.Disruption;
import dev.drover.model.kind.PoolRollout;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * One more node of an admitted rollout that could start now.
 *
 * @param disruption what this node must go through
 * @param started how many nodes the rollout has started before it
 * @param again whether it is one of those, and gets another attempt
 * @param arrivedAt when it came to the pool, if that was after the rollout was asked for
 * @param firstNode how far its pool has come with trying the commit
 * @param otherPools the same for the other pools
 */
public record NodeStart(
        PoolRollout rollout,
        Disruption disruption,
        int started,
        boolean again,
        Optional<Instant> arrivedAt,
        FirstNodeProgress firstNode,
        List<FirstNodeProgress> otherPools) {

    /** A rollout can linger for weeks, and what was decided about it says nothing of a node that came later. */
    boolean arrivedAfter(Instant decision) {
        return arrivedAt.filter(decision::isBefore).isPresent();
    }

    /** Whether the node must drain or reboot. */
    boolean disruptive() {
        return disruption.drains();
    }
}
