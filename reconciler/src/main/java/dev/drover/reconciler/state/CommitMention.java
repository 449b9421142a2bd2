package dev.drover.reconciler.state;

import dev.drover.model.kind.CommitReport;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The report that speaks for a commit. Drover reports on heads, so for any other commit it is a later one's.
 *
 * @param commit as much of its id as is known
 */
public record CommitMention(String commit, Relation relation, CommitReport report) {
    public enum Relation {
        /** The report is its own. */
        HEAD,
        /** It came in with the report's commit. */
        PART,
        /** The force-push to the report's commit took it off the branch. */
        REMOVED
    }

    /** Every commit that the report speaks for. */
    public static Stream<CommitMention> in(CommitReport report) {
        return Stream.of(
                        Stream.of(new CommitMention(report.commit(), Relation.HEAD, report)),
                        report.push().added().stream().map(commit -> new CommitMention(commit, Relation.PART, report)),
                        report.push().removed().stream()
                                .map(commit -> new CommitMention(commit, Relation.REMOVED, report)))
                .flatMap(Function.identity());
    }
}
