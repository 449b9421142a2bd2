package dev.drover.reconciler.decide.report;

import dev.drover.model.kind.ChangeSummary;
import dev.drover.model.kind.CommitReport;
import dev.drover.model.kind.CommitReport.PoolReport;
import dev.drover.model.kind.PoolRollout;
import dev.drover.model.kind.PoolRolloutSpec;
import dev.drover.model.kind.StatusLine;
import dev.drover.reconciler.state.Commits;
import dev.drover.reconciler.state.Outcome;
import java.util.List;
import java.util.Objects;

/** Names the commit at fault where a later one, perhaps of a README alone, only inherits its failure. */
final class CommitAtFault {
    private CommitAtFault() {}

    /** The failed parts' description, with the commit that asked for their rollouts unless this one shares the fault. */
    static String ofFailure(
            String description, CommitReport report, List<PoolReport> failed, List<PoolRollout> rollouts) {
        if (failed.stream().anyMatch(PoolReport::changed)) {
            return description;
        }
        return failed.stream()
                .flatMap(part ->
                        rollouts.stream().filter(rollout -> rollout.name().equals(part.rollout())))
                .map(PoolRollout::spec)
                .filter(spec -> spec.commit() != null)
                .findFirst()
                .map(spec -> blaming(description, report, spec))
                .orElse(description);
    }

    private static String blaming(String description, CommitReport report, PoolRolloutSpec failed) {
        ChangeSummary summary = ChangeSummary.of(failed);
        if (summary.onlyRotatesSecrets()) {
            return description + " (since the " + summary.title() + ")";
        }
        String commit = Objects.requireNonNull(failed.commit());
        return commit.equals(report.commit())
                ? description
                : StatusLine.blaming(description, Commits.abbreviate(commit));
    }

    /** Why a head is refused, with the first of the heads before it that were refused for the same. */
    static String ofRefusal(Outcome refusal, CommitReport report, List<CommitReport> newestFirst) {
        String why = refusal.message();
        // Each commit needs a signature of its own.
        if (refusal.reason().equals("Unverified")) {
            return why;
        }
        return newestFirst.stream()
                .filter(earlier -> !earlier.commit().equals(report.commit()))
                .findFirst()
                .filter(earlier -> earlier.state() == CommitReport.State.FAILURE
                        && StatusLine.withoutBlame(earlier.description()).endsWith(why)
                        && !report.push().removed().contains(earlier.commit()))
                .map(earlier -> StatusLine.blaming(
                        why, StatusLine.blamed(earlier.description()).orElse(Commits.abbreviate(earlier.commit()))))
                .orElse(why);
    }
}
