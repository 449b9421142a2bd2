package dev.drover.policy;

import java.util.Set;

/**
 * How far one pool has come with trying its current rollout on a node that drains or reboots.
 *
 * @param changes the commits, and the versions of Secrets, that the rollout brings; the empty one stands for changes from outside Git
 */
public record FirstNodeProgress(String pool, boolean controlPlane, Set<String> changes, State state) {
    public enum State {
        NOT_BEGUN,
        UNDER_WAY,
        VERIFIED
    }

    public FirstNodeProgress begun() {
        return state == State.NOT_BEGUN ? new FirstNodeProgress(pool, controlPlane, changes, State.UNDER_WAY) : this;
    }
}
