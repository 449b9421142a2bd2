package dev.drover.policy;

import dev.drover.model.kind.PoolRollout;
import java.util.EnumSet;
import java.util.Set;

/** The rules that do not bind one rollout: those that its override lifts, and those that a revert skips. */
record Exemptions(Set<Rule> rules) {
    /** The way back leads to a config that every node has verified. */
    private static final Set<Rule> OF_REVERT = EnumSet.of(Rule.FLAPPING, Rule.AFTER, Rule.FAILED_POOL, Rule.FIRST_NODE);

    /** After a failure it cannot wait either. */
    private static final Set<Rule> OF_REVERT_OF_FAILURE =
            EnumSet.of(Rule.SETTLE, Rule.FREEZE, Rule.WINDOW, Rule.HEALTH_CHECK, Rule.CHECKING, Rule.CANARY);

    /** An urgent fix still meets health checks, and the calendar if it drains. */
    private static final Set<Rule> OF_EXPEDITED = EnumSet.of(
            Rule.APPROVAL,
            Rule.REQUIRED_STATUS,
            Rule.FLAPPING,
            Rule.RATE_LIMIT,
            Rule.SETTLE,
            Rule.AFTER,
            Rule.FAILED_POOL,
            Rule.FIRST_NODE,
            Rule.CANARY);

    /** What people have decided that the rollout need not wait for. */
    static Set<Rule> waivedFor(PoolRollout rollout) {
        Set<Rule> rules = EnumSet.noneOf(Rule.class);
        rules.addAll(Rule.liftedFor(rollout));
        rules.addAll(rollout.isExpedited() ? OF_EXPEDITED : Set.of());
        return rules;
    }

    static Exemptions of(Set<Rule> overridden, boolean revert, boolean revertOfFailure) {
        Set<Rule> rules = EnumSet.noneOf(Rule.class);
        rules.addAll(overridden);
        rules.addAll(revert ? OF_REVERT : Set.of());
        rules.addAll(revertOfFailure ? OF_REVERT_OF_FAILURE : Set.of());
        return new Exemptions(rules);
    }

    /** For a rollout that has been admitted. */
    static Exemptions of(PoolRollout rollout, History history) {
        return of(waivedFor(rollout), rollout.status().revert(), history.isRevertOfFailure(rollout));
    }

    /** For one node of such a rollout. */
    static Exemptions of(NodeStart start, History history) {
        PoolRollout.Waiver override = start.rollout().spec().override();
        if (start.arrivedAt().isEmpty()) {
            return of(start.rollout(), history);
        }
        boolean covered = override != null && !start.arrivedAfter(override.at());
        return of(
                covered ? Rule.liftedFor(start.rollout()) : Set.of(),
                start.rollout().status().revert(),
                false);
    }

    /** The verdict, unless it is a hold by one of these rules. */
    Verdict applyTo(Verdict verdict) {
        return verdict instanceof Verdict.Hold hold && rules.contains(hold.rule()) ? Verdict.admit() : verdict;
    }
}
