package dev.drover.reconciler.engine;

import dev.drover.model.kind.PoolRollout;

/** One try of one rollout. A failure halts the try that it happened in, and no later one. */
public record RolloutAttempt(String rollout, int retries) {
    public static final RolloutAttempt NONE = new RolloutAttempt("", 0);

    public static RolloutAttempt of(PoolRollout rollout) {
        return new RolloutAttempt(rollout.name(), rollout.spec().retries());
    }

    public static RolloutAttempt parse(String text) {
        int slash = text.lastIndexOf('/');
        try {
            return slash < 0
                    ? NONE
                    : new RolloutAttempt(text.substring(0, slash), Integer.parseInt(text.substring(slash + 1)));
        } catch (NumberFormatException e) {
            return NONE;
        }
    }

    /** The rollout's number, if it is one of this pool; otherwise 0. */
    public long sequenceIn(String pool) {
        return PoolRollout.sequenceOf(rollout, pool);
    }

    /** Whether it is of any rollout of this pool, a reboot included. */
    public boolean isIn(String pool) {
        return sequenceIn(pool) > 0 || PoolRollout.rebootSequenceOf(rollout, pool) > 0;
    }

    @Override
    public String toString() {
        return rollout + "/" + retries;
    }
}
