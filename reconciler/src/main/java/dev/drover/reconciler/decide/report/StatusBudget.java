package dev.drover.reconciler.decide.report;

import dev.drover.model.kind.CommitReport;
import dev.drover.model.kind.CommitReport.PoolReport;
import dev.drover.model.kind.CommitReport.State;
import dev.drover.model.text.Text;
import dev.drover.reconciler.state.Records;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Keeps the commits' reports small enough to be stored, since no commit is applied while the status cannot be written.
 * What is least missed goes first, and of that the oldest. A report that is pending ends before it can be forgotten.
 */
final class StatusBudget {
    static final int BYTES = 224 * 1024;

    /** The earlier commits keep this much, however many pools the current ones have. */
    private static final int LEAST_FOR_EARLIER = 128 * 1024;
    /** A forge that refuses writes still shows the commits from before that as pending. */
    private static final int OLDEST_SPARED = 100;
    /** As much as a forge shows. */
    private static final int PART_DESCRIPTION = 140;

    private static final int BARE_DESCRIPTION = 60;

    private final List<CommitReport> reports;
    private final Predicate<CommitReport> current;
    private long excess;

    private StatusBudget(List<CommitReport> reports, Predicate<CommitReport> current) {
        this.reports = new ArrayList<>(reports);
        this.current = current;
    }

    /** The reports are newest first. Those of the head and of the applied commit are still worked on, and keep their pools. */
    static List<CommitReport> fit(List<CommitReport> reports, String appliedCommit) {
        if (bytes(reports) <= BYTES) {
            return reports;
        }
        String head = reports.get(0).commit();
        return new StatusBudget(
                        reports,
                        report ->
                                report.commit().equals(head) || report.commit().equals(appliedCommit))
                .fit();
    }

    private List<CommitReport> fit() {
        reports.replaceAll(report -> current.test(report) ? terse(report) : report);
        long forCurrent = bytes(reports.stream().filter(current).toList());
        excess = bytes(reports) - Math.max(BYTES, forCurrent + LEAST_FOR_EARLIER);

        shrink(CommitReport::reported, StatusBudget::ended);
        shrink(report -> !report.hasPending(), StatusBudget::ended);
        shrink(report -> report.pools().stream().noneMatch(PoolReport::changed), StatusBudget::ended);
        shrink(report -> true, StatusBudget::ended);
        forget(CommitReport::reported, 0);
        shrink(report -> true, StatusBudget::bare);
        forget(report -> true, OLDEST_SPARED);
        forget(report -> true, 0);
        return List.copyOf(reports);
    }

    private void shrink(Predicate<CommitReport> which, UnaryOperator<CommitReport> how) {
        for (int i = reports.size() - 1; i >= 0 && excess > 0; i--) {
            CommitReport report = reports.get(i);
            if (!current.test(report) && which.test(report)) {
                reports.set(i, how.apply(report));
                excess -= bytes(report) - bytes(reports.get(i));
            }
        }
    }

    private void forget(Predicate<CommitReport> which, int oldestSpared) {
        for (int i = reports.size() - 1 - oldestSpared; i >= 0 && excess > 0; i--) {
            if (!current.test(reports.get(i)) && which.test(reports.get(i))) {
                excess -= bytes(reports.remove(i));
            }
        }
    }

    private static CommitReport terse(CommitReport report) {
        List<PoolReport> pools = report.pools().stream()
                .map(part -> part.with(part.state(), Text.oneLine(part.description(), PART_DESCRIPTION)))
                .toList();
        return report.with(report.state(), report.description(), pools);
    }

    /** Without its pools it waits for nothing. Whatever a forge shows of them as pending ends with the commit. */
    private static CommitReport ended(CommitReport report) {
        CommitReport ended = report.state() == State.PENDING
                ? report.with(State.SUPERSEDED, CommitReports.SUPERSEDED, List.of())
                : report.with(report.state(), report.description(), List.of());
        return (report.reported() ? ended.asReported() : ended).with(CommitReport.Errors.NONE);
    }

    /** Just enough to give the forge its last status. */
    private static CommitReport bare(CommitReport report) {
        return new CommitReport(
                report.commit(),
                report.path(),
                "",
                report.seenAt(),
                report.state(),
                Text.oneLine(report.description(), BARE_DESCRIPTION),
                List.of(),
                report.reported());
    }

    private static long bytes(Object stored) {
        return Records.write(stored).toString().getBytes(StandardCharsets.UTF_8).length;
    }
}
