package dev.drover.cli.status;

import dev.drover.model.kind.CommitReport;
import dev.drover.model.node.PreviewResult;
import dev.drover.model.text.Text;
import dev.drover.reconciler.overview.Overview;
import dev.drover.reconciler.overview.RolloutView;
import dev.drover.reconciler.state.PoolPreview;
import java.util.List;

/** The paragraphs of {@code drover status} that say what a commit does, or why it cannot. Each is empty if there is nothing to say. */
final class ChangeText {
    private static final int NAMES = 5;
    private static final int CHANGES = 15;

    private ChangeText() {}

    static String errors(Overview overview) {
        CommitReport.Errors errors = overview.head().map(CommitReport::errors).orElse(CommitReport.Errors.NONE);
        if (errors.first().isEmpty()) {
            return "";
        }
        Table table = new Table();
        for (CommitReport.Errors.Entry error : errors.first()) {
            table.row(error.place(), error.message());
            if (!error.fix().isEmpty()) {
                table.row("", "fix: " + error.fix());
            }
        }
        return "Errors\n"
                + (table
                                + (errors.omitted() > 0
                                        ? "and " + errors.omitted() + " more; drover check lists them all\n"
                                        : ""))
                        .indent(2);
    }

    static String changes(RolloutView rollout) {
        if (rollout.changes().isEmpty()) {
            return "";
        }
        Table table = new Table();
        rollout.changes().stream()
                .limit(CHANGES)
                .forEach(item -> table.row(item.verb(), item.name(), String.join("; ", item.details())));
        int more = Math.max(0, rollout.changes().size() - CHANGES) + rollout.omittedChanges();
        return "Changes of " + rollout.name() + "\n" + (table + (more > 0 ? "and " + more + " more\n" : "")).indent(2);
    }

    static String preview(PoolPreview preview, int mostGroups) {
        StringBuilder text = new StringBuilder();
        for (PoolPreview.Group group :
                preview.groups().stream().limit(mostGroups).toList()) {
            PreviewResult result = group.result();
            Table facts = new Table();
            addList(facts, "Why", "", result.reasons());
            addList(facts, "Replaces", "the host's own ", result.replaces());
            addList(facts, "Differs in", "", result.differs());
            text.append(nodes(result.phrase(), group.nodes()))
                    .append(facts.toString().indent(2));
        }
        if (!preview.unanswered().isEmpty()) {
            text.append(nodes("not heard from", preview.unanswered()));
        }
        if (preview.groups().size() > mostGroups) {
            text.append("in all: ").append(preview.summary()).append("; -o json has each node\n");
        }
        return "Preview from the hosts of " + preview.pool() + "\n"
                + text.toString().indent(2);
    }

    private static Table nodes(String phrase, List<String> names) {
        return new Table().row(Text.count(names.size(), "node") + " " + phrase + ": " + Text.some(names, NAMES));
    }

    private static void addList(Table facts, String label, String prefix, List<String> values) {
        if (!values.isEmpty()) {
            facts.row(label, prefix + String.join(", ", values));
        }
    }
}
