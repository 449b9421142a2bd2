package dev.drover.reconciler.engine;

import dev.drover.model.kind.PoolRolloutStatus;

/**
 * Why a rollout cannot go on.
 *
 * @param reason one CamelCase word
 */
public record Failure(String reason, String message, String advice) {
    public static final String NODE_DEGRADED = "NodeDegraded";
    public static final String PROGRESS_DEADLINE = "ProgressDeadline";
    public static final String DRAIN_DEADLINE = "DrainDeadline";
    public static final String HOOK_FAILED = "HookFailed";

    /** The status with this as its reason. */
    public PoolRolloutStatus explain(PoolRolloutStatus status) {
        return status.explained(reason, message, advice, null);
    }

    public static String revertOrRetry(String pool) {
        return "revert or mend the commit, or remove the cause and run: drover retry " + pool;
    }
}
