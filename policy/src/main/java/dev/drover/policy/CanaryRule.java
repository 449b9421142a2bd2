package dev.drover.policy;

import dev.drover.model.kind.Durations;
import dev.drover.model.kind.PoolRollout;
import dev.drover.model.kind.RolloutPolicy;
import java.time.Instant;

/** Updates a few nodes first, and lets them soak before any other starts. */
public final class CanaryRule implements PolicyRule {
    /** The soak that an admitted rollout is in, once it has started that many nodes. It needs no further canary to end. */
    public static Verdict soak(PoolPolicy policy, History history, PoolRollout rollout, int started, Instant now) {
        Verdict soak = Verdict.strictest(policy.canaries().stream()
                .filter(canary -> started > 0 && started <= canary.nodes())
                .map(canary -> judge(
                        policy.pool(), new RolloutPolicy.Canary(started, canary.soak(), canary.ramp()), rollout, now)));
        return Exemptions.of(rollout, history).applyTo(soak);
    }

    /** Whether the rollout has yet to get past its canaries, when it has started that many nodes. */
    public static boolean isUnproven(
            PoolPolicy policy, History history, PoolRollout rollout, int started, Instant now) {
        Verdict unproven = Verdict.strictest(policy.canaries().stream()
                .filter(canary -> started <= canary.nodes())
                .map(canary -> judge(policy.pool(), canary, rollout, now)));
        return !Exemptions.of(rollout, history).applyTo(unproven).admits();
    }

    /** How many of the rollout's nodes may be under way, when that many have verified it. So each wave doubles the one before. */
    public static int waveSize(PoolPolicy policy, History history, PoolRollout rollout, int verified) {
        return policy.rampFrom().isEmpty()
                        || Exemptions.of(rollout, history).rules().contains(Rule.CANARY)
                ? Integer.MAX_VALUE
                : policy.rampFrom().getAsInt() + verified;
    }

    /** Only the node that would be the first beyond the canaries is asked: once it has started, the soak is over. */
    @Override
    public Verdict beforeNode(PoolPolicy policy, NodeStart start, Situation situation) {
        return Verdict.strictest(policy.canaries().stream()
                .filter(canary -> !start.again() && start.started() == canary.nodes())
                .map(canary -> judge(policy.pool(), canary, start.rollout(), situation.now())));
    }

    private static Verdict judge(String pool, RolloutPolicy.Canary canary, PoolRollout rollout, Instant now) {
        PoolRollout.Progress progress = rollout.status().progress();
        String advice = Advice.waitOrOverride(pool, Rule.CANARY);
        if (progress.soakingSince() == null || progress.updated() < canary.nodes()) {
            return Verdict.Hold.open(
                    Rule.CANARY,
                    "waiting for the first " + (canary.nodes() == 1 ? "node" : canary.nodes() + " nodes")
                            + " to be updated and ready",
                    advice);
        }
        Instant until = progress.soakingSince().plus(canary.soak());
        return now.isBefore(until)
                ? Verdict.Hold.until(until, Rule.CANARY, "soaking for " + Durations.format(canary.soak()), advice)
                : Verdict.admit();
    }
}
