package dev.drover.model.kind;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.drover.model.Place;
import dev.drover.model.Problem;
import dev.drover.model.text.Text;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What became of one branch head: the status {@code drover/CLUSTER}, and one part for each pool.
 *
 * @param path the folder of the repository that was read
 * @param reported whether the forge is known to have its final statuses, so that it may be forgotten
 * @param awaits what keeps it from green besides its pools, such as a node that is in none
 */
public record CommitReport(
        String commit,
        String path,
        String subject,
        Instant seenAt,
        State state,
        String description,
        List<PoolReport> pools,
        boolean reported,
        List<String> awaits,
        Push push,
        String author,
        Errors errors) {

    private static final String STOPPED = "stopped: Drover was switched to Observe";

    /** One that awaits only its pools, and came alone. */
    public CommitReport(
            String commit,
            String path,
            String subject,
            Instant seenAt,
            State state,
            String description,
            List<PoolReport> pools,
            boolean reported) {
        this(
                commit,
                path,
                subject,
                seenAt,
                state,
                description,
                pools,
                reported,
                List.of(),
                Push.ALONE,
                "",
                Errors.NONE);
    }

    /** A report that changes has to be posted again. */
    public CommitReport with(State newState, String newDescription, List<PoolReport> newPools) {
        boolean same = state == newState && description.equals(newDescription) && pools.equals(newPools);
        return same
                ? this
                : new CommitReport(
                        commit,
                        path,
                        subject,
                        seenAt,
                        newState,
                        newDescription,
                        newPools,
                        false,
                        awaits,
                        push,
                        author,
                        errors);
    }

    public CommitReport awaiting(List<String> others) {
        return new CommitReport(
                commit, path, subject, seenAt, state, description, pools, reported, others, push, author, errors);
    }

    public CommitReport with(Errors newErrors) {
        return new CommitReport(
                commit, path, subject, seenAt, state, description, pools, reported, awaits, push, author, newErrors);
    }

    public CommitReport asReported() {
        return new CommitReport(
                commit, path, subject, seenAt, state, description, pools, true, awaits, push, author, errors);
    }

    /** Whether any of its statuses is pending. */
    public boolean hasPending() {
        return state == State.PENDING || pools.stream().anyMatch(part -> part.state() == State.PENDING);
    }

    /** With whatever is pending ended, since nothing moves on in Observe mode. */
    public CommitReport stopped() {
        List<PoolReport> ended = pools.stream()
                .map(part -> part.state() == State.PENDING ? part.with(State.SUPERSEDED, STOPPED) : part)
                .toList();
        return state == State.PENDING ? with(State.SUPERSEDED, STOPPED, ended) : with(state, description, ended);
    }

    public boolean wasStopped() {
        return description.equals(STOPPED)
                || pools.stream().anyMatch(part -> part.description().equals(STOPPED));
    }

    /**
     * How the branch came to this head from the one that Drover saw before.
     *
     * @param added the other commits that came with it, and were never seen as the head
     * @param removed the commits that a force-push took off the branch
     */
    public record Push(List<String> added, List<String> removed) {
        public static final Push ALONE = new Push(List.of(), List.of());
    }

    /** Why the commit is invalid: the first errors, and how many more there are. */
    public record Errors(List<Entry> first, int omitted) {
        public static final Errors NONE = new Errors(List.of(), 0);
        private static final int MOST = 25;
        private static final int LONGEST = 400;

        /** The place is a file, and a line if one is known. */
        public record Entry(String place, String message, String fix) {}

        public static Errors of(List<Problem> errors) {
            return new Errors(
                    errors.stream()
                            .limit(MOST)
                            .map(error -> new Entry(
                                    Text.oneLine(new Place(error.source(), error.line(), "").toString(), LONGEST),
                                    Text.oneLine(error.message(), LONGEST),
                                    Text.oneLine(error.fix(), LONGEST)))
                            .toList(),
                    Math.max(0, errors.size() - MOST));
        }
    }

    /**
     * One pool's part.
     *
     * @param rollout the PoolRollout that brings the pool to this commit's config, or empty while there is none
     * @param changed whether this commit asked for it; only then is {@code drover/CLUSTER/POOL} posted
     * @param observed what it would change, in Observe mode, where no PoolRollout says so
     */
    public record PoolReport(
            String pool,
            String rollout,
            boolean changed,
            State state,
            String description,
            @Nullable ChangeSummary observed) {
        public PoolReport(String pool, String rollout, boolean changed, State state, String description) {
            this(pool, rollout, changed, state, description, null);
        }

        public PoolReport with(State newState, String newDescription) {
            return new PoolReport(pool, rollout, changed, newState, newDescription);
        }
    }

    /** Failure is not for ever: a retry, or a mended cluster, takes it back to pending. */
    public enum State {
        PENDING,
        SUCCESS,
        FAILURE,
        SUPERSEDED;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
