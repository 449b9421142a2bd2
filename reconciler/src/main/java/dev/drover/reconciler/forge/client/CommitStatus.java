package dev.drover.reconciler.forge.client;

import dev.drover.model.kind.CommitReport.State;
import dev.drover.model.kind.StatusLine;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One line among a commit's checks.
 *
 * @param since when the forge got it, if it came from one that says so
 */
public record CommitStatus(
        String context, State state, String description, Optional<String> link, Optional<Instant> since) {
    /** The shortest limit among the forges, GitHub's. */
    private static final int MAX_DESCRIPTION = 140;

    private static final Pattern FOUR_BYTES = Pattern.compile("[^\\x{0}-\\x{FFFF}]");

    /** Words the description so that every forge stores it as it is. GitHub, for one, refuses emoji. */
    public static CommitStatus of(String context, State state, String description, Optional<String> link) {
        String basic = FOUR_BYTES.matcher(description).replaceAll("?");
        String line = StatusLine.fit(basic, MAX_DESCRIPTION).strip();
        return new CommitStatus(context, state, line.isEmpty() ? state.toString() : line, link, Optional.empty());
    }

    /** As a forge reports it. */
    static CommitStatus found(String context, State state, @Nullable String description, @Nullable String time) {
        return new CommitStatus(
                context, state, Objects.requireNonNullElse(description, ""), Optional.empty(), ForgeJson.time(time));
    }

    /** Whether it is green and, if a time is given, is known to have been so by then. */
    boolean wasGreenBy(Optional<Instant> time) {
        return state == State.SUCCESS && ForgeJson.isNoLater(since, time);
    }

    /** The link is left out, since not every forge keeps one. */
    public boolean saysTheSameAs(CommitStatus other) {
        return state == other.state && description.equals(other.description);
    }

    /** The state as GitHub, Gitea and Notes spell it. */
    String stateName() {
        return state == State.SUPERSEDED ? "error" : state.toString();
    }

    /** A word that is not known is never green. */
    static State stateOf(String stateName) {
        return switch (stateName) {
            case "success" -> State.SUCCESS;
            case "failure" -> State.FAILURE;
            case "error" -> State.SUPERSEDED;
            default -> State.PENDING;
        };
    }
}
