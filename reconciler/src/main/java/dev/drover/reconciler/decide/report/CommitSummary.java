package dev.drover.reconciler.decide.report;

import dev.drover.model.kind.CommitReport;
import dev.drover.model.kind.CommitReport.PoolReport;
import dev.drover.model.kind.CommitReport.State;
import dev.drover.model.kind.PoolRollout;
import dev.drover.model.text.Text;
import dev.drover.reconciler.decide.admit.CommitAdmission;
import dev.drover.reconciler.decide.snapshot.Revisions;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Sums the pools' parts up into one state and one line. */
record CommitSummary(CommitAdmission commit, Revisions revisions, List<PoolRollout> rollouts) {
    private static final int LONGEST_DESCRIPTION = 1000;

    /** The worst part speaks for the commit. One that is current is not green until its objects are in the cluster either. */
    CommitReport of(CommitReport report, List<PoolReport> pools, boolean current, List<String> remarks) {
        Optional<String> writeError = commit.error().filter(error -> current);
        for (State state : List.of(State.FAILURE, State.SUPERSEDED, State.PENDING)) {
            if (state == State.PENDING && writeError.isPresent()) {
                return report.with(State.FAILURE, writeError.get(), pools);
            }
            List<PoolReport> worst =
                    pools.stream().filter(part -> part.state() == state).toList();
            if (!worst.isEmpty()) {
                String description = line(describe(worst));
                return report.with(
                        state,
                        state == State.FAILURE
                                ? CommitAtFault.ofFailure(description, report, worst, rollouts)
                                : description,
                        pools);
            }
        }
        if (current && !revisions.isWritten(report.commit())) {
            return report.with(State.PENDING, CommitAdmission.APPLYING, pools);
        }
        return report.with(State.SUCCESS, describeSuccess(pools, remarks), pools);
    }

    static String describeSuccess(List<PoolReport> pools, List<String> remarks) {
        List<PoolReport> changed = pools.stream()
                .filter(part -> part.changed() || part.description().endsWith(PoolRollout.Progress.SKIPPED))
                .toList();
        if (changed.isEmpty()) {
            return remarks.isEmpty()
                    ? "every pool runs this commit's config"
                    : line(Stream.concat(Stream.of("changes no pool"), remarks.stream()));
        }
        return line(Stream.concat(describe(changed), remarks.stream()));
    }

    /** The pools that the commit changes lead. Those that say the same say it once: "master, worker: held: paused". */
    static Stream<String> describe(List<PoolReport> parts) {
        return parts.stream()
                .sorted(Comparator.comparing(part -> !part.changed()))
                .collect(Collectors.groupingBy(
                        PoolReport::description,
                        LinkedHashMap::new,
                        Collectors.mapping(PoolReport::pool, Collectors.toList())))
                .entrySet()
                .stream()
                .map(same -> String.join(", ", same.getValue()) + ": " + same.getKey());
    }

    static String line(Stream<String> phrases) {
        return Text.oneLine(phrases.collect(Collectors.joining("; ")), LONGEST_DESCRIPTION);
    }
}
