package dev.drover.policy;

import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Keeps a second pool from starting on a disruptive commit or rotation until one node has verified it. */
final class FirstNodeRule implements PolicyRule {
    @Override
    public Verdict beforeNode(PoolPolicy policy, NodeStart start, Situation situation) {
        return start.disruptive() && !start.again() ? judge(start.firstNode(), start.otherPools()) : Verdict.admit();
    }

    private static Verdict judge(FirstNodeProgress own, List<FirstNodeProgress> others) {
        if (own.state() != FirstNodeProgress.State.NOT_BEGUN) {
            return Verdict.admit();
        }
        Set<String> untried = new HashSet<>(own.changes());
        // The control plane has configs of its own, so its nodes prove nothing about the others'.
        others.stream()
                .filter(other ->
                        other.state() == FirstNodeProgress.State.VERIFIED && other.controlPlane() == own.controlPlane())
                .forEach(other -> untried.removeAll(other.changes()));
        return Verdict.strictest(others.stream()
                .filter(other -> other.state() == FirstNodeProgress.State.UNDER_WAY
                        && other.controlPlane() == own.controlPlane()
                        && !Collections.disjoint(other.changes(), untried))
                .map(other -> Verdict.Hold.open(
                        Rule.FIRST_NODE,
                        "waiting for a node of pool " + other.pool() + " to verify this change",
                        "wait; see: drover status " + other.pool() + ", or run: "
                                + Advice.override(own.pool(), Rule.FIRST_NODE))));
    }
}
