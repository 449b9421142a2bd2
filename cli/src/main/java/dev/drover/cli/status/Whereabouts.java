package dev.drover.cli.status;

import dev.drover.cli.Refusal;
import dev.drover.model.kind.CommitReport;
import dev.drover.reconciler.state.CommitMention;
import java.util.List;
import java.util.Optional;

/** Finds the report that speaks for a commit. */
final class Whereabouts {
    private Whereabouts() {}

    /** The newest word on it counts. Where the reports have none, the oldest head that contains it speaks. */
    static Optional<CommitMention> of(String sha, List<CommitReport> newestFirst, CommitGraph graph) {
        List<CommitMention> found = newestFirst.stream()
                .flatMap(CommitMention::in)
                .filter(one -> one.commit().startsWith(sha))
                .toList();
        if (found.stream().map(CommitMention::commit).distinct().count() > 1) {
            throw new Refusal("several commits start with " + sha + "; give more of its id");
        }
        return found.stream().findFirst().or(() -> inferred(sha, newestFirst, graph));
    }

    private static Optional<CommitMention> inferred(String sha, List<CommitReport> newestFirst, CommitGraph graph) {
        return newestFirst.stream()
                .takeWhile(report -> graph.contains(report.commit(), sha))
                .reduce((newer, older) -> older)
                .map(report -> new CommitMention(sha, CommitMention.Relation.PART, report));
    }
}
