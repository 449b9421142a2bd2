package dev.drover.policy;

import dev.drover.model.change.Change;
import dev.drover.model.change.Disruption;
import dev.drover.model.kind.PoolRollout;
import java.util.List;
import java.util.Optional;

/**
 * A target that is asked for, and not yet admitted.
 *
 * @param rollout its Held PoolRollout, stored or not
 * @param change from the pool's present target
 * @param obstacles why a running node cannot take that change
 * @param disruption the worst that any node needs, from what it runs now
 * @param fromStart the same for the nodes that the pool has had all along, where those can go ahead of the others
 * @param removal what the commit removes, if that is so much that it needs approval
 */
public record Proposal(
        PoolRollout rollout,
        Change change,
        List<String> obstacles,
        Disruption disruption,
        Disruption fromStart,
        Optional<String> removal) {

    /** For a pool whose nodes are all alike. */
    public Proposal(
            PoolRollout rollout,
            Change change,
            List<String> obstacles,
            Disruption disruption,
            Optional<String> removal) {
        this(rollout, change, obstacles, disruption, disruption, removal);
    }

    public String target() {
        return rollout.spec().to();
    }

    /** Whether a person has approved it, or has lifted the need to. */
    public boolean approved() {
        return rollout.spec().approval() != null || Rule.liftedFor(rollout).contains(Rule.APPROVAL);
    }

    PoolRollout.Request request() {
        return rollout.status().request();
    }
}
