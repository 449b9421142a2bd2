package dev.drover.reconciler.decide.report;

import dev.drover.model.kind.CommitReport;
import dev.drover.model.kind.CommitReport.PoolReport;
import dev.drover.model.kind.CommitReport.State;
import dev.drover.policy.Verdict;
import dev.drover.reconciler.decide.admit.CommitRefusals;
import dev.drover.reconciler.decide.admit.PoolGate;
import dev.drover.reconciler.decide.snapshot.FleetSnapshot;
import dev.drover.reconciler.decide.snapshot.TargetRequest;
import dev.drover.reconciler.effect.Inputs;
import dev.drover.reconciler.state.Outcome;
import dev.drover.reconciler.state.PoolPreview;
import dev.drover.reconciler.state.Reporting;
import dev.drover.reconciler.state.Revision;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What Observe mode reports: what the head would do to each pool. */
final class ObserveModeReports {
    private static final String OBSERVING = "observing: ";

    private ObserveModeReports() {}

    /**
     * Earlier observations are dropped, so that switching to Apply posts nothing about them. What Apply left pending is
     * stopped, and kept beside the head's observation for the forge to hear of.
     */
    static List<CommitReport> update(List<CommitReport> stored, FleetSnapshot snapshot, Inputs inputs) {
        List<CommitReport> before =
                stored.stream().map(report -> stop(report, inputs.reporting())).toList();
        if (inputs.source().head().isEmpty()) {
            return before;
        }
        Revision.Commit head = inputs.source().head().get().commit();
        CommitReport report = before.stream()
                .filter(earlier -> head.is(earlier.commit(), earlier.path()) && !earlier.wasStopped())
                .findFirst()
                .orElseGet(() -> CommitReports.seen(head, before, inputs));
        Stream<CommitReport> applied = before.stream()
                .filter(earlier -> earlier.wasStopped()
                        || (!earlier.commit().equals(head.sha())
                                && earlier.pools().stream()
                                        .anyMatch(pool -> !pool.rollout().isEmpty())));
        return Stream.concat(
                        Stream.of(
                                report.state() == State.SUCCESS
                                        ? report
                                        : CommitReports.withErrorsOfHead(observe(report, snapshot, inputs), inputs)),
                        applied)
                .toList();
    }

    static CommitReport stop(CommitReport report, Reporting reporting) {
        if (report.wasStopped() && reporting.delivered().contains(report)) {
            return report.asReported();
        }
        return report.description().startsWith(OBSERVING) ? report : report.stopped();
    }

    private static CommitReport observe(CommitReport report, FleetSnapshot snapshot, Inputs inputs) {
        Optional<Outcome> invalidity = CommitRefusals.ofHead(snapshot, inputs);
        if (invalidity.isPresent()) {
            return report.with(State.FAILURE, invalidity.get().message(), List.of());
        }
        List<PoolPreview> previews = PoolPreview.of(inputs.cluster().nodes());
        List<PoolReport> pools = snapshot.pools().stream()
                .flatMap(pool -> pool.request().stream().map(request -> {
                    // No request is on record, so it would look new for ever, and be settling for ever.
                    Verdict verdict = PoolGate.of(pool, snapshot, inputs).predictAfterSettling();
                    String would = outcome(request, previews);
                    return new PoolReport(
                            pool.name(),
                            "",
                            false,
                            State.PENDING,
                            would
                                    + (verdict instanceof Verdict.Hold hold
                                            ? ", held: " + hold.rule().label()
                                            : ""),
                            snapshot.summarize(request));
                }))
                .toList();
        String summary = pools.stream()
                .map(pool -> pool.pool() + ": " + pool.description())
                .collect(Collectors.joining("; "));
        return report.with(State.PENDING, OBSERVING + (pools.isEmpty() ? "would change no pool" : summary), pools);
    }

    /** The hosts' own word, once any has answered. Until then, the worst that the configs alone suggest. */
    private static String outcome(TargetRequest request, List<PoolPreview> previews) {
        return previews.stream()
                .filter(preview -> preview.target().equals(request.target().name())
                        && !preview.groups().isEmpty())
                .findFirst()
                .map(PoolPreview::summary)
                .orElseGet(() -> "would update %d of %d nodes (%s)"
                        .formatted(
                                request.outdated(),
                                request.nodes(),
                                request.proposal().disruption()));
    }
}
