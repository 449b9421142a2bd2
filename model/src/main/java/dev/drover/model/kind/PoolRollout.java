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
                        List.of()));
    }

    /** The name follows from the sequence, so two reconcilers cannot both record the next rollout. */
    public String name() {
        return spec.pool + "-r" + spec.sequence;
    }

    /** The sequence in a rollout's name, if it is one of this pool; otherwise 0. */
    public static long sequenceOf(String name, String pool) {
        String prefix = pool + "-r";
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
            @Nullable Decision lastRetry) {
        /** One that nobody has steered yet. */
        public static Spec of(
                String pool,
                long sequence,
                @Nullable String commit,
                @Nullable String from,
                String to,
                boolean movesNodes) {
            return new Spec(pool, sequence, commit, from, to, movesNodes, null, null, 0, null, null, null);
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
                    lastRetry);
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
                    lastRetry);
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
                    lastRetry);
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
                    lastRetry);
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
                    lastRetry);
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
            List<OtherHold> otherHolds) {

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
                    List.of());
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
                    holds);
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
                    otherHolds);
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
                    otherHolds);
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
                    List.of());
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
                    List.of());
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
            @Nullable Instant movedInSince) {
        public static final Progress NONE = before(0, 0);

        /** Of a rollout that has started no node. */
        public static Progress before(int nodes, int updated) {
            return new Progress(nodes, updated, 0, 0, null, null, List.of(), List.of(), null);
        }

        /** Such as "2/3 nodes". */
        public String summary() {
            return nodes == 0 ? "the pool has no nodes" : updated + "/" + nodes + " nodes";
        }

        public Progress withStarted(List<StartedNode> nowStarted) {
            return new Progress(
                    nodes, updated, updating, failed, lastNodeAt, soakingSince, nowStarted, lost, movedInSince);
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
