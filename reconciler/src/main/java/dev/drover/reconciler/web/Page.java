package dev.drover.reconciler.web;

import dev.drover.model.kind.CommitReport;
import dev.drover.model.kind.CommitReport.PoolReport;
import dev.drover.model.kind.Condition;
import dev.drover.model.kind.ConfigRepository;
import dev.drover.reconciler.activity.ActivityLog;
import dev.drover.reconciler.overview.Overview;
import dev.drover.reconciler.overview.RolloutView;
import dev.drover.reconciler.overview.TimelineEntry;
import dev.drover.reconciler.state.Commits;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the templates show, for the whole cluster or for one commit.
 *
 * @param root the way from this page to {@code /}; all links are relative
 * @param commit the one in the headline
 * @param newerHead the head of the branch, if that is another commit
 * @param note how the commit that was asked for relates to the one shown, or empty
 */
public record Page(
        String root,
        Overview overview,
        @Nullable CommitReport commit,
        @Nullable String newerHead,
        String note,
        List<PoolCard> cards,
        List<TimelineEntry> timeline,
        List<CommitReport> recentCommits) {
    /** A longer list goes on at another page. */
    public static final int ROWS = 12;

    static final String AT_ROOT = "./";
    static final String BELOW_ROOT = "../";

    private static final int TIMELINE_OF_COMMIT = 40;

    static Page of(Overview overview, ActivityLog log) {
        List<PoolReport> parts = overview.head().map(CommitReport::pools).orElse(List.of());
        Set<String> observed = poolsOf(parts, part -> part.observed() != null);
        Stream<PoolCard> cards = Stream.concat(
                parts.stream()
                        .filter(part -> part.observed() != null)
                        .map(part -> PoolCard.of(part, true, overview, log)),
                overview.pools().stream()
                        .filter(pool -> !observed.contains(pool.name()))
                        .map(pool -> PoolCard.live(pool, overview)));
        return new Page(
                AT_ROOT,
                overview,
                overview.head().orElse(null),
                null,
                "",
                inOrder(cards, parts),
                first(TimelineEntry.timeline(overview, log)),
                first(overview.commits()));
    }

    static Page of(Overview overview, ActivityLog log, CommitReport commit, String note) {
        String newerHead = overview.head()
                .map(CommitReport::commit)
                .filter(head -> !head.equals(commit.commit()))
                .orElse(null);
        Set<String> reported = poolsOf(commit.pools(), part -> true);
        Stream<PoolCard> cards = Stream.concat(
                commit.pools().stream().map(part -> PoolCard.of(part, newerHead == null, overview, log)),
                overview.pools().stream()
                        .filter(pool -> newerHead == null && !reported.contains(pool.name()))
                        .map(PoolCard::untouched));
        Overview about = overview.about(commit);
        List<TimelineEntry> timeline = TimelineEntry.timeline(about, log).stream()
                .filter(entry -> !entry.isAboutPause() || concerns(entry, commit, about.history()))
                .limit(TIMELINE_OF_COMMIT)
                .toList();
        return new Page(
                BELOW_ROOT,
                about,
                commit,
                newerHead,
                note,
                inOrder(cards, commit.pools()),
                timeline,
                first(overview.commits()));
    }

    /** Those that wait for a person, and then those that the commit changes. No other state counts, so cards keep their places. */
    private static List<PoolCard> inOrder(Stream<PoolCard> cards, List<PoolReport> parts) {
        Set<String> changed = poolsOf(
                parts,
                part -> part.changed()
                        || (part.observed() != null && !part.observed().items().isEmpty()));
        return cards.sorted(Comparator.comparing((PoolCard card) -> !card.needsPerson())
                        .thenComparing(card -> !changed.contains(card.name())))
                .toList();
    }

    private static Set<String> poolsOf(List<PoolReport> parts, Predicate<PoolReport> which) {
        return parts.stream().filter(which).map(PoolReport::pool).collect(Collectors.toSet());
    }

    /** Whether the pool was paused or resumed while one of the commit's rollouts was open there. */
    private static boolean concerns(TimelineEntry pause, CommitReport commit, List<RolloutView> rollouts) {
        return !pause.at().isBefore(commit.seenAt().truncatedTo(ChronoUnit.SECONDS))
                && rollouts.stream()
                        .anyMatch(rollout -> rollout.pool().equals(pause.subject())
                                && (rollout.finishedAt() == null || !pause.at().isAfter(rollout.finishedAt())));
    }

    public static <T> List<T> first(List<T> all) {
        return all.subList(0, Math.min(ROWS, all.size()));
    }

    public String title() {
        String cluster = overview.repository() == null
                ? "No repository"
                : overview.repository().clusterName();
        return commit == null ? cluster : Commits.abbreviate(commit.commit()) + " " + commit.state() + " · " + cluster;
    }

    public Tone tone() {
        if (commit == null || (observing() && commit.state() == CommitReport.State.PENDING)) {
            return Tone.IDLE;
        }
        boolean held = cards.stream().anyMatch(card -> card.tone() == Tone.HELD)
                && cards.stream().noneMatch(card -> card.tone() == Tone.BUSY);
        return commit.state() == CommitReport.State.PENDING && held ? Tone.HELD : Tone.of(commit.state());
    }

    public boolean observing() {
        return overview.repository() != null && overview.repository().observing();
    }

    /** That the head is invalid is left out where the headline has just said so. */
    public List<Condition> faults() {
        boolean showsRefusedHead = commit != null && newerHead == null && commit.state() == CommitReport.State.FAILURE;
        return overview.repository() == null
                ? List.of()
                : overview.repository().faults().stream()
                        .filter(fault ->
                                !showsRefusedHead || !fault.type().equals(ConfigRepository.Status.CONFIG_VALID))
                        .toList();
    }

    public boolean isAboutCommit() {
        return root.equals(BELOW_ROOT);
    }
}
