package dev.drover.cli.status;

import dev.drover.model.kind.CommitReport;
import dev.drover.model.kind.Condition;
import dev.drover.model.kind.ConfigRepository;
import dev.drover.model.kind.PoolRollout;
import dev.drover.model.text.Text;
import dev.drover.reconciler.state.CommitMention;
import dev.drover.reconciler.state.Commits;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * Where a commit stands, for someone who waits for it. This is also the JSON of {@code drover wait}.
 *
 * @param commit as much of its id as is known
 */
record Standing(String commit, CommitReport.State state, String description, List<CommitReport.PoolReport> pools) {

    static Standing pending(String commit, String why) {
        return new Standing(commit, CommitReport.State.PENDING, why, List.of());
    }

    static Standing of(
            String sha, Optional<ConfigRepository> followed, Supplier<List<PoolRollout>> rollouts, RewindCheck rewind) {
        if (followed.isEmpty()) {
            return pending(sha, "there is no ConfigRepository yet");
        }
        ConfigRepository repository = followed.get();
        List<CommitReport> reports = repository.status().commits();
        Optional<CommitMention> found = Whereabouts.of(sha, withoutObservationsOfStopped(repository), rewind.graph());
        if (found.isEmpty()) {
            return pending(sha, "not seen yet" + whyUnseen(repository));
        }
        Standing standing = of(found.get(), rollouts);
        boolean isNewestHead = standing.commit().equals(reports.get(0).commit());
        return standing.settled() && !isNewestHead && rewind.doubts(repository)
                ? pending(
                        standing.commit(),
                        "waiting for Drover's next fetch; "
                                + lastHead(repository).orElseThrow())
                : standing;
    }

    private static Standing of(CommitMention found, Supplier<List<PoolRollout>> rollouts) {
        CommitReport report = found.report();
        if (found.relation() == CommitMention.Relation.REMOVED) {
            return new Standing(
                    found.commit(), CommitReport.State.SUPERSEDED, "a force-push took it off the branch", List.of());
        }
        if (report.state() == CommitReport.State.FAILURE && isBeingRetried(report, rollouts.get())) {
            return pending(found.commit(), "about to be retried");
        }
        String part = found.relation() == CommitMention.Relation.PART
                ? " (as part of " + Commits.abbreviate(report.commit()) + ")"
                : "";
        return new Standing(found.commit(), report.state(), report.description() + part, report.pools());
    }

    /** A commit that the switch to Observe stopped has ended, though it is observed from then on. */
    private static List<CommitReport> withoutObservationsOfStopped(ConfigRepository repository) {
        List<CommitReport> reports = repository.status().commits();
        Set<String> stopped = reports.stream()
                .filter(report -> report.wasStopped() && repository.spec().mode() == ConfigRepository.Mode.OBSERVE)
                .map(CommitReport::commit)
                .collect(Collectors.toSet());
        return reports.stream()
                .filter(report -> report.wasStopped() || !stopped.contains(report.commit()))
                .toList();
    }

    boolean settled() {
        return state != CommitReport.State.PENDING;
    }

    String line() {
        return Commits.abbreviate(commit) + " " + state + ": " + Text.oneLine(description, 1000);
    }

    private static String whyUnseen(ConfigRepository repository) {
        return Condition.find(repository.status().conditions(), ConfigRepository.Status.SOURCE_READY)
                .filter(source -> !source.holds())
                .map(Condition::message)
                .or(() -> lastHead(repository))
                .map(why -> "; " + why)
                .orElse("");
    }

    private static Optional<String> lastHead(ConfigRepository repository) {
        return repository.status().commits().stream()
                .findFirst()
                .map(head -> repository.spec().branch() + " was last at " + Commits.abbreviate(head.commit()));
    }

    /** Right after {@code drover retry}, the report still shows the failure before it. */
    private static boolean isBeingRetried(CommitReport report, List<PoolRollout> rollouts) {
        Set<String> retried = rollouts.stream()
                .filter(Standing::isRetried)
                .map(PoolRollout::name)
                .collect(Collectors.toSet());
        List<CommitReport.PoolReport> failed = report.pools().stream()
                .filter(part -> part.state() == CommitReport.State.FAILURE)
                .toList();
        return !failed.isEmpty() && failed.stream().allMatch(part -> retried.contains(part.rollout()));
    }

    private static boolean isRetried(PoolRollout rollout) {
        return switch (rollout.status().phase()) {
            case FAILED -> rollout.spec().retries() != rollout.status().observedRetries();
            case PROGRESSING -> rollout.spec().retries() > 0;
            default -> false;
        };
    }
}
