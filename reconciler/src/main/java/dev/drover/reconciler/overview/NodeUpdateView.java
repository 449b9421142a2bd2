package dev.drover.reconciler.overview;

import dev.drover.model.change.Disruption;
import dev.drover.reconciler.activity.Activity;
import dev.drover.reconciler.activity.ActivityLog;
import dev.drover.reconciler.activity.Cause;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One finished update of one node.
 *
 * @param outcome Updated or Failed
 * @param reason why it failed, or that it was spared the disruption; otherwise empty
 * @param rollout null if there was none, as when the MCO acted alone
 * @param commit null also if the change did not come from Git
 * @param startedAt null if no reconciler saw it begin
 */
public record NodeUpdateView(
        String outcome,
        String reason,
        String config,
        @Nullable String rollout,
        @Nullable String commit,
        String author,
        String subject,
        String approver,
        String overriddenBy,
        List<String> changes,
        @Nullable Disruption disruption,
        @Nullable Instant startedAt,
        Instant finishedAt) {
    private static final String FAILED = "Failed";

    /** Newest first. */
    public static List<NodeUpdateView> of(String node, ActivityLog log) {
        return log.ofNode(node).stream().map(NodeUpdateView::of).toList();
    }

    private static NodeUpdateView of(Activity entry) {
        Optional<Cause> cause = Optional.ofNullable(entry.cause());
        return new NodeUpdateView(
                entry.type() == Activity.Type.NODE_FAILED ? FAILED : "Updated",
                entry.message(),
                entry.config(),
                cause.map(Cause::rollout).orElse(null),
                cause.map(Cause::commit).filter(commit -> !commit.isEmpty()).orElse(null),
                cause.map(Cause::author).orElse(""),
                cause.map(Cause::subject).orElse(""),
                cause.map(Cause::approver).orElse(""),
                cause.map(Cause::overriddenBy).orElse(""),
                cause.map(Cause::changes).orElse(List.of()),
                cause.map(Cause::disruption).orElse(null),
                entry.startedAt(),
                entry.at());
    }

    public boolean failed() {
        return outcome.equals(FAILED);
    }

    /** Empty if that is not known. */
    public Optional<Duration> took() {
        return Optional.ofNullable(startedAt)
                .map(start -> Duration.between(start, finishedAt))
                .filter(time -> !time.isZero());
    }

    /** Such as "approved by admin". */
    public List<String> steering() {
        return Stream.of(
                        approver.isEmpty() ? "" : "approved by " + approver,
                        overriddenBy.isEmpty() ? "" : "overridden by " + overriddenBy)
                .filter(text -> !text.isEmpty())
                .toList();
    }
}
