package dev.drover.model.kind;

import dev.drover.model.kind.PoolRollout.Decision;
import dev.drover.model.kind.PoolRollout.Expedite;
import dev.drover.model.kind.PoolRollout.Reboot;
import dev.drover.model.kind.PoolRollout.Upgrade;
import dev.drover.model.kind.PoolRollout.Waiver;
import org.jspecify.annotations.Nullable;

/**
 * What was asked for, and how people have steered it.
 *
 * @param commit null when the change did not come from Git
 * @param from the pool's previous target, or null for its first
 * @param movesNodes whether it takes over nodes that run the config of another pool
 * @param retries raised by {@code drover retry}
 * @param upgrade set if it brings the nodes a new release of OpenShift
 * @param summary null if an earlier release recorded it
 * @param reboot set if it changes no config, and only reboots nodes
 * @param expedite asks for some of its configs to go ahead of it
 * @param expedited set on the rollout that takes those configs ahead
 */
public record PoolRolloutSpec(
        String pool,
        long sequence,
        @Nullable String commit,
        @Nullable String from,
        String to,
        boolean movesNodes,
        @Nullable Decision approval,
        @Nullable Waiver override,
        int retries,
        @Nullable Upgrade upgrade,
        @Nullable ChangeSummary summary,
        @Nullable Decision lastRetry,
        @Nullable Reboot reboot,
        @Nullable Expedite expedite,
        @Nullable Expedite expedited) {
    /** One that nobody has steered yet. */
    public static PoolRolloutSpec of(
            String pool, long sequence, @Nullable String commit, @Nullable String from, String to, boolean movesNodes) {
        return new PoolRolloutSpec(
                pool, sequence, commit, from, to, movesNodes, null, null, 0, null, null, null, null, null, null);
    }

    public static PoolRolloutSpec ofReboot(String pool, long sequence, String config, Reboot reboot, int retries) {
        return new PoolRolloutSpec(
                pool, sequence, null, config, config, false, null, null, retries, null, null, null, reboot, null, null);
    }

    public static PoolRolloutSpec ofExpedite(
            String pool, long sequence, @Nullable String commit, String from, String to, Expedite asked) {
        return new PoolRolloutSpec(
                pool, sequence, commit, from, to, false, null, null, 0, null, null, null, null, null, asked);
    }

    public PoolRolloutSpec rebooting(Reboot value) {
        return new PoolRolloutSpec(
                pool,
                sequence,
                commit,
                from,
                to,
                movesNodes,
                approval,
                override,
                retries,
                upgrade,
                summary,
                lastRetry,
                value,
                expedite,
                expedited);
    }

    public PoolRolloutSpec expediting(Expedite asked) {
        return new PoolRolloutSpec(
                pool,
                sequence,
                commit,
                from,
                to,
                movesNodes,
                approval,
                override,
                retries,
                upgrade,
                summary,
                lastRetry,
                reboot,
                asked,
                expedited);
    }

    public PoolRolloutSpec approved(@Nullable Decision decision) {
        return new PoolRolloutSpec(
                pool,
                sequence,
                commit,
                from,
                to,
                movesNodes,
                decision,
                override,
                retries,
                upgrade,
                summary,
                lastRetry,
                reboot,
                expedite,
                expedited);
    }

    public PoolRolloutSpec overridden(@Nullable Waiver waiver) {
        return new PoolRolloutSpec(
                pool,
                sequence,
                commit,
                from,
                to,
                movesNodes,
                approval,
                waiver,
                retries,
                upgrade,
                summary,
                lastRetry,
                reboot,
                expedite,
                expedited);
    }

    public PoolRolloutSpec retried() {
        return new PoolRolloutSpec(
                pool,
                sequence,
                commit,
                from,
                to,
                movesNodes,
                approval,
                override,
                retries + 1,
                upgrade,
                summary,
                lastRetry,
                reboot,
                expedite,
                expedited);
    }

    public PoolRolloutSpec summarized(ChangeSummary value) {
        return new PoolRolloutSpec(
                pool,
                sequence,
                commit,
                from,
                to,
                movesNodes,
                approval,
                override,
                retries,
                upgrade,
                value,
                lastRetry,
                reboot,
                expedite,
                expedited);
    }

    public PoolRolloutSpec upgrading(Upgrade value) {
        return new PoolRolloutSpec(
                pool,
                sequence,
                commit,
                from,
                to,
                movesNodes,
                approval,
                override,
                retries,
                value,
                summary,
                lastRetry,
                reboot,
                expedite,
                expedited);
    }
}
