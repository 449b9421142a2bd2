package dev.drover.model.kind;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.drover.model.change.Disruption;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One rollout of one pool, from the moment it is asked for. It is the policy's memory.
 *
 * @param resourceVersion empty until it is stored
 */
public record PoolRollout(String resourceVersion, Spec spec, Status status) {
    private static final String REBOOT_INFIX = "-reboot-";
    private static final Pattern SEQUENCE = Pattern.compile("\\d{1,18}");

    /** A rollout that has just been asked for. */
    public static PoolRollout requested(Spec spec, Request request) {
        return new PoolRollout(
                "",
                spec,
                new Status(
                        Phase.HELD,
                        "",
                        "",
                        "",
                        null,
                        Disruption.NONE,
                        List.of(),
                        request,
                        null,
                        null,
                        Progress.NONE,
                        0,
                        List.of(),
                        null));
    }

    /** The name follows from the sequence, so two reconcilers cannot both record the next rollout. */
    public String name() {
        return spec.pool + (isReboot() ? REBOOT_INFIX : "-r") + spec.sequence;
    }

    /** Whether it only reboots nodes. Such rollouts have a sequence of their own, and are no part of a pool's configs' history. */
    public boolean isReboot() {
        return spec.reboot != null;
    }

    public static boolean isRebootName(String name) {
        return name.startsWith(REBOOT_INFIX, name.lastIndexOf('-') + 1 - REBOOT_INFIX.length());
    }

    /** Whether it takes some configs ahead of the commit that has them. */
    public boolean isExpedited() {
        return spec.expedited != null;
    }

    /** The sequence in a reboot's name, if it is one of this pool; otherwise 0. */
    public static long rebootSequenceOf(String name, String pool) {
        return numberAfter(pool + REBOOT_INFIX, name);
    }

    /** The sequence in a rollout's name, if it is one of this pool; otherwise 0. */
    public static long sequenceOf(String name, String pool) {
        return numberAfter(pool + "-r", name);
    }

    private static long numberAfter(String prefix, String name) {
        String number = name.startsWith(prefix) ? name.substring(prefix.length()) : "";
        return SEQUENCE.matcher(number).matches() ? Long.parseLong(number) : 0;
    }

    /** Whether the pool was ever allowed to move for it. */
    public boolean admitted() {
        return status.startedAt != null;
    }

    /** False for one that only brings nodes up to the config that their pool already has. */
    public boolean changesTarget() {
        return !spec.to.equals(spec.from);
    }

    /** Whether nothing can move it again. A failed one can be retried. */
    public boolean isOver() {
        return status.phase == Phase.SUCCEEDED || status.phase == Phase.SUPERSEDED;
    }

    public boolean fromGit() {
        return spec.commit != null;
    }

    public PoolRollout with(Spec newSpec) {
        return new PoolRollout(resourceVersion, newSpec, status);
    }

    public PoolRollout with(Status newStatus) {
        return new PoolRollout(resourceVersion, spec, newStatus);
    }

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
    public record Spec(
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
        public static Spec of(
                String pool,
                long sequence,
                @Nullable String commit,
                @Nullable String from,
                String to,
                boolean movesNodes) {
            return new Spec(
                    pool, sequence, commit, from, to, movesNodes, null, null, 0, null, null, null, null, null, null);
        }

        public static Spec ofReboot(String pool, long sequence, String config, Reboot reboot, int retries) {
            return new Spec(
                    pool, sequence, null, config, config, false, null, null, retries, null, null, null, reboot, null,
                    null);
        }

        public static Spec ofExpedite(
                String pool, long sequence, @Nullable String commit, String from, String to, Expedite asked) {
            return new Spec(
                    pool, sequence, commit, from, to, false, null, null, 0, null, null, null, null, null, asked);
        }

        public Spec expediting(Expedite asked) {
            return new Spec(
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

        public Spec approved(@Nullable Decision decision) {
            return new Spec(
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

        public Spec overridden(@Nullable Waiver waiver) {
            return new Spec(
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

        public Spec retried() {
            return new Spec(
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

        public Spec summarized(ChangeSummary value) {
            return new Spec(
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

        public Spec upgrading(Upgrade value) {
            return new Spec(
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

    /**
     * A cluster upgrade, which no rule holds.
     *
     * @param skipped the rules that were holding a change from Git which the upgrade took along
     */
    public record Upgrade(String release, List<String> skipped) {}

    /** One more hold, with the fields that a {@link Status} has for the first. */
    public record OtherHold(
            String reason,
            String message,
            String advice,
            @Nullable Instant until) {}

    /**
     * Why nodes are rebooted.
     *
     * @param by who asked; empty if the hosts did, through {@code rebootWhen}
     * @param nodes empty for all of the pool
     */
    public record Reboot(String by, String reason, List<String> nodes) {
        public static final Reboot SIGNALLED = new Reboot("", "the hosts ask for it", List.of());

        public boolean signalled() {
            return by.isEmpty();
        }
    }

    /** A person's request to roll out these MachineConfigs ahead of the rest of their commit. */
    public record Expedite(String by, Instant at, String reason, List<String> configs) {}

    /**
     * Why a request to expedite has not gone ahead.
     *
     * @param to the time of that request
     * @param refused whether that is final
     */
    public record ExpediteAnswer(Instant to, boolean refused, String message) {}

    /** A person's decision. */
    public record Decision(String by, Instant at, String reason) {}

    /**
     * A person's decision to lift rules.
     *
     * @param rules their names; empty for those that an override lifts by default
     */
    public record Waiver(String by, Instant at, String reason, List<String> rules) {
        public Decision decision() {
            return new Decision(by, at, reason);
        }
    }

    /**
     * Where the rollout stands.
     *
     * @param reason the rule that holds it or the kind of failure, in one CamelCase word; empty while it simply moves
     * @param message the same for people, in one line
     * @param advice how to lift the hold or mend the failure, or empty
     * @param until when the hold ends by itself, if it does
     * @param undoes for a revert, the configs that it takes off the nodes; otherwise empty
     * @param startedAt when it was admitted
     * @param observedRetries the {@code spec.retries} that this status follows
     * @param otherHolds the rules that hold it besides the one of {@code reason}
     */
    public record Status(
            Phase phase,
            String reason,
            String message,
            String advice,
            @Nullable Instant until,
            Disruption disruption,
            List<String> undoes,
            Request request,
            @Nullable Instant startedAt,
            @Nullable Instant finishedAt,
            Progress progress,
            int observedRetries,
            List<OtherHold> otherHolds,
            @Nullable ExpediteAnswer expedite) {

        /** Whether it has failed; or a node has, that joined after its end. */
        public boolean reportsFailure() {
            return phase == Phase.FAILED || (phase == Phase.SUCCEEDED && !reason.isEmpty());
        }

        public boolean revert() {
            return !undoes.isEmpty();
        }

        public Status explained(String newReason, String newMessage, String newAdvice, @Nullable Instant newUntil) {
            return new Status(
                    phase,
                    newReason,
                    newMessage,
                    newAdvice,
                    newUntil,
                    disruption,
                    undoes,
                    request,
                    startedAt,
                    finishedAt,
                    progress,
                    observedRetries,
                    List.of(),
                    expedite);
        }

        public Status alsoHeldBy(List<OtherHold> holds) {
            return new Status(
                    phase,
                    reason,
                    message,
                    advice,
                    until,
                    disruption,
                    undoes,
                    request,
                    startedAt,
                    finishedAt,
                    progress,
                    observedRetries,
                    holds,
                    expedite);
        }

        public Status assessed(Disruption newDisruption, List<String> newUndoes) {
            return new Status(
                    phase,
                    reason,
                    message,
                    advice,
                    until,
                    newDisruption,
                    newUndoes,
                    request,
                    startedAt,
                    finishedAt,
                    progress,
                    observedRetries,
                    otherHolds,
                    expedite);
        }

        public Status with(Progress newProgress) {
            return new Status(
                    phase,
                    reason,
                    message,
                    advice,
                    until,
                    disruption,
                    undoes,
                    request,
                    startedAt,
                    finishedAt,
                    newProgress,
                    observedRetries,
                    otherHolds,
                    expedite);
        }

        public Status answering(@Nullable ExpediteAnswer answer) {
            return new Status(
                    phase,
                    reason,
                    message,
                    advice,
                    until,
                    disruption,
                    undoes,
                    request,
                    startedAt,
                    finishedAt,
                    progress,
                    observedRetries,
                    otherHolds,
                    answer);
        }

        /** Admitted, or resumed after a failure. */
        public Status progressing(Instant now, int retries) {
            return new Status(
                    Phase.PROGRESSING,
                    "",
                    "",
                    "",
                    null,
                    disruption,
                    undoes,
                    request,
                    startedAt == null ? now : startedAt,
                    null,
                    progress,
                    retries,
                    List.of(),
                    expedite);
        }

        public Status ended(Phase end, Instant now) {
            return new Status(
                    end,
                    "",
                    "",
                    "",
                    null,
                    disruption,
                    undoes,
                    request,
                    startedAt,
                    now,
                    progress,
                    observedRetries,
                    List.of(),
                    expedite);
        }
    }

    /**
     * When the target was asked for.
     *
     * @param burstStartedAt the first change of the burst that this one belongs to
     * @param flapping whether it asked for a config that had just been undone
     */
    public record Request(Instant at, Instant burstStartedAt, boolean flapping) {}

    /**
     * How far the nodes have come.
     *
     * @param updated nodes that have verified the target
     * @param lastNodeAt when that number last rose
     * @param soakingSince since when the canaries have been updated and ready
     * @param started the nodes that it is disrupting, and that have not verified the target yet
     * @param lost those that were deleted in that state, since one last verified it
     * @param movedInSince since when the pool has had nodes that still run another pool's config
     * @param skipped nodes that lack the target, and that a person has left out
     * @param blocked some of the nodes still to come whose drain a PodDisruptionBudget will hold up
     */
    public record Progress(
            int nodes,
            int updated,
            int updating,
            int failed,
            @Nullable Instant lastNodeAt,
            @Nullable Instant soakingSince,
            List<StartedNode> started,
            List<String> lost,
            @Nullable Instant movedInSince,
            int skipped,
            List<BlockedNode> blocked) {
        /** How a summary ends if nodes are skipped. */
        public static final String SKIPPED = " skipped";

        public static final Progress NONE = before(0, 0, 0);

        /** Of a rollout that has started no node. */
        public static Progress before(int nodes, int updated, int skipped) {
            return new Progress(nodes, updated, 0, 0, null, null, List.of(), List.of(), null, skipped, List.of());
        }

        /** Such as "2/3 nodes", or "39/40 nodes, 1 skipped". */
        public String summary() {
            return nodes == 0
                    ? "the pool has no nodes"
                    : updated + "/" + nodes + " nodes" + (skipped == 0 ? "" : ", " + skipped + SKIPPED);
        }

        public Progress withStarted(List<StartedNode> nowStarted) {
            return new Progress(
                    nodes,
                    updated,
                    updating,
                    failed,
                    lastNodeAt,
                    soakingSince,
                    nowStarted,
                    lost,
                    movedInSince,
                    skipped,
                    blocked);
        }

        public Progress withBlocked(List<BlockedNode> nowBlocked) {
            return new Progress(
                    nodes,
                    updated,
                    updating,
                    failed,
                    lastNodeAt,
                    soakingSince,
                    started,
                    lost,
                    movedInSince,
                    skipped,
                    nowBlocked);
        }
    }

    /** The UID tells the node from a new one of the same name. */
    public record StartedNode(String name, String uid) {}

    public enum Phase {
        HELD("Held"),
        PROGRESSING("Progressing"),
        SUCCEEDED("Succeeded"),
        FAILED("Failed"),
        SUPERSEDED("Superseded");

        private final String label;

        Phase(String label) {
            this.label = label;
        }

        @JsonValue
        @Override
        public String toString() {
            return label;
        }
    }
}
