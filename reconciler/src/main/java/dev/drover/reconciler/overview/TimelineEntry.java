package dev.drover.reconciler.overview;

import dev.drover.model.kind.PoolRollout;
import dev.drover.model.text.Text;
import dev.drover.reconciler.activity.Activity;
import dev.drover.reconciler.activity.ActivityLog;
import dev.drover.reconciler.state.Commits;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One entry of the timeline.
 *
 * @param subject the name of a rollout or a pool, or an abbreviated commit
 */
public record TimelineEntry(Instant at, Kind kind, String subject, String text) {
    /** In the order in which they follow each other within a second. */
    public enum Kind {
        SEEN,
        REQUESTED,
        PAUSED,
        RESUMED,
        STEERED,
        STARTED,
        SUCCEEDED,
        FAILED,
        SUPERSEDED
    }

    /** What happened to the commits and rollouts of an overview, newest first. */
    public static List<TimelineEntry> timeline(Overview overview, ActivityLog log) {
        Stream<TimelineEntry> seen = overview.commits().stream()
                .map(commit -> new TimelineEntry(
                        commit.seenAt(), Kind.SEEN, Commits.abbreviate(commit.commit()), "seen: " + commit.subject()));
        Stream<TimelineEntry> logged = log.entries().flatMap(entry -> of(entry, overview).stream());
        return Stream.of(seen, overview.history().stream().flatMap(rollout -> of(rollout).stream()), logged)
                .flatMap(Function.identity())
                .sorted(Comparator.comparing((TimelineEntry moment) -> moment.at.getEpochSecond())
                        .thenComparing(TimelineEntry::kind)
                        .reversed())
                .toList();
    }

    public boolean isAboutPause() {
        return kind == Kind.PAUSED || kind == Kind.RESUMED;
    }

    /** What the subject is. */
    public String noun() {
        return switch (kind) {
            case SEEN -> "Commit";
            case PAUSED, RESUMED -> "Pool";
            default -> "Rollout";
        };
    }

    /** What only the log remembers. */
    private static Optional<TimelineEntry> of(Activity entry, Overview overview) {
        return switch (entry.type()) {
            case PAUSED -> Optional.of(new TimelineEntry(entry.at(), Kind.PAUSED, entry.pool(), deed("paused", entry)));
            case RESUMED ->
                Optional.of(new TimelineEntry(entry.at(), Kind.RESUMED, entry.pool(), deed("resumed", entry)));
            case RETRIED ->
                rolloutOf(entry, overview)
                        .map(rollout ->
                                new TimelineEntry(entry.at(), Kind.STEERED, rollout.name(), deed("retried", entry)));
            case FAILED ->
                rolloutOf(entry, overview)
                        .filter(rollout -> !entry.at().equals(rollout.finishedAt()))
                        .map(rollout ->
                                new TimelineEntry(entry.at(), Kind.FAILED, rollout.name(), deed("failed", entry)));
            default -> Optional.empty();
        };
    }

    private static Optional<RolloutView> rolloutOf(Activity entry, Overview overview) {
        return overview.history().stream()
                .filter(rollout -> entry.isOf(rollout.name(), rollout.requestedAt()))
                .findFirst();
    }

    private static String deed(String verb, Activity entry) {
        return verb
                + (entry.by().isEmpty() ? "" : " by " + entry.by())
                + (entry.message().isEmpty() ? "" : ": " + entry.message());
    }

    private static List<TimelineEntry> of(RolloutView rollout) {
        List<TimelineEntry> moments = new ArrayList<>();
        String name = rollout.name();
        Instant started = rollout.startedAt();
        if (started == null || started.getEpochSecond() > rollout.requestedAt().getEpochSecond()) {
            moments.add(new TimelineEntry(rollout.requestedAt(), Kind.REQUESTED, name, askedFor(rollout)));
        }
        if (rollout.expedited() != null) {
            moments.add(steered(
                    name,
                    "expedited",
                    new PoolRollout.Decision(
                            rollout.expedited().by(),
                            rollout.expedited().at(),
                            rollout.expedited().reason())));
        }
        if (rollout.approval() != null) {
            moments.add(steered(name, "approved", rollout.approval()));
        }
        if (rollout.override() != null) {
            moments.add(steered(name, "overridden", rollout.override().decision()));
        }
        if (started != null) {
            moments.add(new TimelineEntry(
                    started,
                    Kind.STARTED,
                    name,
                    (rollout.revert() ? "began to revert " : "started on ")
                            + Text.count(rollout.progress().nodes(), "node")));
        }
        if (rollout.finishedAt() != null) {
            moments.add(ended(rollout, rollout.finishedAt()));
        }
        return moments;
    }

    private static String askedFor(RolloutView rollout) {
        PoolRollout.Reboot reboot = rollout.reboot();
        if (reboot != null) {
            return reboot.signalled()
                    ? "asked for by the hosts"
                    : "asked for by " + reboot.by() + ": " + reboot.reason();
        }
        return rollout.commit() == null ? "asked for from outside Git" : "asked for";
    }

    private static TimelineEntry steered(String rollout, String verb, PoolRollout.Decision decision) {
        return new TimelineEntry(
                decision.at(),
                Kind.STEERED,
                rollout,
                verb + " by " + decision.by() + (decision.reason().isEmpty() ? "" : ": " + decision.reason()));
    }

    private static TimelineEntry ended(RolloutView rollout, Instant at) {
        return switch (rollout.phase()) {
            case SUCCEEDED ->
                new TimelineEntry(
                        at,
                        Kind.SUCCEEDED,
                        rollout.name(),
                        "finished"
                                + rollout.took()
                                        .map(took -> " in " + Words.span(took))
                                        .orElse(""));
            case FAILED -> new TimelineEntry(at, Kind.FAILED, rollout.name(), "failed: " + rollout.message());
            default -> new TimelineEntry(at, Kind.SUPERSEDED, rollout.name(), "superseded");
        };
    }
}
