package dev.drover.model.kind;

import dev.drover.model.change.Disruption;
import dev.drover.model.kind.PoolRollout.ExpediteAnswer;
import dev.drover.model.kind.PoolRollout.OtherHold;
import dev.drover.model.kind.PoolRollout.Phase;
import dev.drover.model.kind.PoolRollout.Progress;
import dev.drover.model.kind.PoolRollout.Request;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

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
public record PoolRolloutStatus(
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

    public PoolRolloutStatus explained(
            String newReason, String newMessage, String newAdvice, @Nullable Instant newUntil) {
        return new PoolRolloutStatus(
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

    public PoolRolloutStatus alsoHeldBy(List<OtherHold> holds) {
        return new PoolRolloutStatus(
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

    public PoolRolloutStatus assessed(Disruption newDisruption, List<String> newUndoes) {
        return new PoolRolloutStatus(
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

    public PoolRolloutStatus with(Progress newProgress) {
        return new PoolRolloutStatus(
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

    public PoolRolloutStatus answering(@Nullable ExpediteAnswer answer) {
        return new PoolRolloutStatus(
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
    public PoolRolloutStatus progressing(Instant now, int retries) {
        return new PoolRolloutStatus(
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

    public PoolRolloutStatus ended(Phase end, Instant now) {
        return new PoolRolloutStatus(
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
