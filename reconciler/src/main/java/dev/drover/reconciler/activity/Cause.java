package dev.drover.reconciler.activity;

import dev.drover.model.change.Disruption;
import dev.drover.model.kind.ChangeSummary;
import dev.drover.model.kind.CommitReport;
import dev.drover.model.kind.PoolRollout;
import dev.drover.model.kind.PoolRolloutSpec;
import dev.drover.model.text.Text;
import java.time.Instant;
import java.util.List;
import java.util.Objects;

/**
 * The rollout or the commit that an entry of the log is about. It is copied into the log, which outlasts both.
 *
 * @param rollout empty for a commit that came to none
 * @param requestedAt tells the rollout from an earlier one of the same name
 * @param commit empty, like the author, if the change did not come from Git, or only rotates a Secret
 * @param approver who approved the rollout, or empty
 * @param overriddenBy who lifted rules for it, or empty
 * @param changes the first few, in a few words each
 */
public record Cause(
        String rollout,
        Instant requestedAt,
        String commit,
        String author,
        String subject,
        String approver,
        String overriddenBy,
        Disruption disruption,
        List<String> changes) {
    private static final int MOST_CHANGES = 8;
    private static final int LONGEST = 160;

    static Cause of(PoolRollout rollout) {
        PoolRolloutSpec spec = rollout.spec();
        ChangeSummary summary = ChangeSummary.of(spec);
        return new Cause(
                rollout.name(),
                rollout.status().request().at(),
                summary.onlyRotatesSecrets() ? "" : Objects.requireNonNullElse(spec.commit(), ""),
                Text.oneLine(summary.author(), LONGEST),
                Text.oneLine(summary.title(), LONGEST),
                spec.approval() == null ? "" : Text.oneLine(spec.approval().by(), LONGEST),
                spec.override() == null ? "" : Text.oneLine(spec.override().by(), LONGEST),
                rollout.status().disruption(),
                summary.brief(MOST_CHANGES).stream()
                        .map(change -> Text.oneLine(change, LONGEST))
                        .toList());
    }

    static Cause of(CommitReport report) {
        return new Cause(
                "",
                report.seenAt(),
                report.commit(),
                report.author(),
                report.subject(),
                "",
                "",
                Disruption.NONE,
                List.of());
    }

    static String keyOf(PoolRollout rollout) {
        return rollout.name() + "@" + rollout.status().request().at();
    }

    static String keyOf(CommitReport report) {
        return report.commit() + "@" + report.seenAt();
    }

    String key() {
        return (rollout.isEmpty() ? commit : rollout) + "@" + requestedAt;
    }
}
