package dev.drover.reconciler.activity;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.drover.model.text.Text;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One thing that happened. A text that does not apply is empty.
 *
 * @param sequence rises through the log; 0 until the entry is in it
 * @param occasion tells it from others of its type and cause, as the rule does for a hold
 * @param by the person who did it, if that is known
 * @param config the rendered config that a node took, or failed to take
 * @param startedAt when a node's update began, if that is known
 */
public record Activity(
        long sequence,
        Instant at,
        Type type,
        String pool,
        String node,
        @Nullable Cause cause,
        String occasion,
        String by,
        String message,
        String advice,
        String config,
        @Nullable Instant startedAt) {
    private static final int LONGEST_TEXT = 600;

    /** The labels are stored. */
    public enum Type {
        STARTED("Started"),
        HELD("Held"),
        NEEDS_APPROVAL("NeedsApproval"),
        FAILED("Failed"),
        SUCCEEDED("Succeeded"),
        DRIFT("Drift"),
        NODE_UPDATED("NodeUpdated"),
        NODE_FAILED("NodeFailed"),
        PAUSED("Paused"),
        RESUMED("Resumed"),
        RETRIED("Retried");

        private final String label;

        Type(String label) {
            this.label = label;
        }

        @JsonValue
        @Override
        public String toString() {
            return label;
        }
    }

    /** About a pool or one of its rollouts; or, with no pool, about a commit. */
    public static Activity of(Type type, Instant at, String pool, @Nullable Cause cause, String occasion) {
        return new Activity(0, at, type, pool, "", cause, occasion, "", "", "", "", null);
    }

    /** The end of one node's update. */
    public static Activity ofNode(
            Type type,
            Instant at,
            String pool,
            String node,
            @Nullable Cause cause,
            String config,
            @Nullable Instant startedAt) {
        return new Activity(0, at, type, pool, node, cause, "", "", "", "", config, startedAt);
    }

    public Activity saying(String newMessage, String newAdvice) {
        return new Activity(
                sequence,
                at,
                type,
                pool,
                node,
                cause,
                occasion,
                by,
                Text.oneLine(newMessage, LONGEST_TEXT),
                Text.oneLine(newAdvice, LONGEST_TEXT),
                config,
                startedAt);
    }

    public Activity doneBy(String person) {
        return new Activity(
                sequence,
                at,
                type,
                pool,
                node,
                cause,
                occasion,
                Text.oneLine(person, LONGEST_TEXT),
                message,
                advice,
                config,
                startedAt);
    }

    Activity numbered(long newSequence) {
        return new Activity(newSequence, at, type, pool, node, cause, occasion, by, message, advice, config, startedAt);
    }

    /** The same for the same happening, whichever replica notices it and whenever. */
    public String key() {
        return String.join(
                " ",
                type.toString(),
                pool,
                node,
                cause == null ? "" : cause.key(),
                occasion,
                config,
                Objects.toString(startedAt, ""));
    }

    public boolean isAboutNode() {
        return !node.isEmpty();
    }

    boolean isAboutPause() {
        return type == Type.PAUSED || type == Type.RESUMED;
    }

    /** Whether it belongs to the rollout of that name that was asked for at that time. */
    public boolean isOf(String rollout, Instant requestedAt) {
        return cause != null
                && cause.rollout().equals(rollout)
                && cause.requestedAt().equals(requestedAt);
    }
}
