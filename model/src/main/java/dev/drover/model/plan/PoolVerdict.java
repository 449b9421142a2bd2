package dev.drover.model.plan;

import java.time.Instant;
import java.util.Optional;

/**
 * The policy's verdict on one pool. For an admission, the texts are empty.
 *
 * @param rule as a PoolRollout names it
 * @param label the same, for a sentence
 * @param until empty when time alone does not end a hold
 * @param advice how to lift it
 * @param removedHold the label of a hold that the change itself removes
 * @param behind the earlier commit that is held too
 */
public record PoolVerdict(
        Outcome outcome,
        String rule,
        String label,
        String why,
        Optional<Instant> until,
        String advice,
        Optional<String> removedHold,
        Optional<String> behind) {

    public static PoolVerdict admit(Optional<String> removedHold) {
        return new PoolVerdict(Outcome.ADMIT, "", "", "", Optional.empty(), "", removedHold, Optional.empty());
    }

    public enum Outcome {
        ADMIT,
        HOLD,
        DENY
    }

    public PoolVerdict advising(String more) {
        return new PoolVerdict(outcome, rule, label, why, until, advice + more, removedHold, behind);
    }

    String brief() {
        return switch (outcome) {
            case ADMIT -> "admitted";
            case HOLD -> "held: " + label;
            case DENY -> "denied: " + label;
        };
    }

    String summary(Instant now) {
        return switch (outcome) {
            case ADMIT -> brief();
            case HOLD ->
                brief()
                        + until.map(time -> ", until " + PlanPhrases.time(time, now))
                                .orElse("") + " (" + why + "); " + advice;
            case DENY -> "denied: " + why + "; " + advice;
        };
    }
}
