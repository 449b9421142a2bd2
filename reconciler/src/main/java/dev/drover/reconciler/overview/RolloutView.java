package dev.drover.reconciler.overview;

import dev.drover.model.change.Disruption;
import dev.drover.model.kind.ChangeSummary;
import dev.drover.model.kind.PoolRollout;
import dev.drover.model.kind.PoolRolloutSpec;
import dev.drover.model.kind.PoolRolloutStatus;
import dev.drover.policy.Rule;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One rollout of one pool; see {@link PoolRollout} for the fields.
 *
 * @param commit null when the change did not come from Git
 * @param rotation names the Secrets whose new values it brings; null if there are none
 */
public record RolloutView(
        String name,
        String pool,
        @Nullable String commit,
        @Nullable String from,
        String to,
        PoolRollout.Phase phase,
        Disruption disruption,
        boolean revert,
        @Nullable String rotation,
        String reason,
        String message,
        String advice,
        @Nullable Instant until,
        Instant requestedAt,
        @Nullable Instant startedAt,
        @Nullable Instant finishedAt,
        PoolRollout.Progress progress,
        PoolRollout.@Nullable Decision approval,
        PoolRollout.@Nullable Waiver override,
        int retries,
        PoolRollout.@Nullable Upgrade upgrade,
        String author,
        String subject,
        List<ChangeSummary.Item> changes,
        int omittedChanges,
        PoolRollout.@Nullable Reboot reboot,
        PoolRollout.@Nullable Expedite expedited,
        PoolRollout.@Nullable ExpediteAnswer expediteAnswer) {

    static RolloutView of(PoolRollout rollout) {
        PoolRolloutSpec spec = rollout.spec();
        PoolRolloutStatus status = rollout.status();
        ChangeSummary summary = ChangeSummary.of(spec);
        return new RolloutView(
                rollout.name(),
                spec.pool(),
                spec.commit(),
                spec.from(),
                spec.to(),
                status.phase(),
                status.disruption(),
                status.revert(),
                Optional.ofNullable(spec.summary())
                        .flatMap(ChangeSummary::rotation)
                        .orElse(null),
                status.reason(),
                status.message(),
                status.advice(),
                status.until(),
                status.request().at(),
                status.startedAt(),
                status.finishedAt(),
                status.progress(),
                spec.approval(),
                spec.override(),
                spec.retries(),
                spec.upgrade(),
                summary.author(),
                summary.subject(),
                summary.items(),
                summary.omitted(),
                spec.reboot(),
                spec.expedited(),
                status.expedite());
    }

    public static List<RolloutView> newestFirst(List<PoolRollout> rollouts) {
        return rollouts.stream()
                .sorted(Comparator.comparing((PoolRollout rollout) ->
                                rollout.status().request().at())
                        .thenComparingLong(rollout -> rollout.spec().sequence())
                        .reversed()
                        .thenComparing(PoolRollout::name))
                .map(RolloutView::of)
                .toList();
    }

    public ChangeSummary summary() {
        return new ChangeSummary(author, subject, changes, omittedChanges);
    }

    /** When a node last finished; before that, when the rollout started or was asked for. */
    public Instant lastProgressAt() {
        return Objects.requireNonNullElse(progress.lastNodeAt(), Objects.requireNonNullElse(startedAt, requestedAt));
    }

    /** How long it ran, once it is over. */
    public Optional<Duration> took() {
        return startedAt == null || finishedAt == null
                ? Optional.empty()
                : Optional.of(Duration.between(startedAt, finishedAt));
    }

    /** What sets it apart from a rollout that simply ran, in a few words each. */
    public List<String> remarks() {
        List<String> remarks = new ArrayList<>(steering());
        if (!reason.isEmpty()) {
            remarks.add(phase == PoolRollout.Phase.SUPERSEDED ? "was held: " + reason : message);
        }
        return remarks;
    }

    /** What people did to it, or by it. */
    public List<String> steering() {
        List<String> remarks = new ArrayList<>();
        if (revert) {
            remarks.add("revert");
        }
        if (rotation != null) {
            remarks.add(rotation);
        }
        if (upgrade != null) {
            remarks.add("upgrade to " + upgrade.release()
                    + (upgrade.skipped().isEmpty() ? "" : ", which skipped " + String.join(", ", upgrade.skipped())));
        }
        if (expedited != null) {
            remarks.add("expedited by " + expedited.by() + ": " + expedited.reason());
        }
        if (expediteAnswer != null) {
            remarks.add(
                    (expediteAnswer.refused() ? "not expedited: " : "to be expedited: ") + expediteAnswer.message());
        }
        if (approval != null) {
            remarks.add("approved by " + approval.by());
        }
        if (override != null) {
            boolean byDefault = Rule.liftedBy(override.rules()).equals(Rule.liftedBy(List.of()));
            remarks.add((byDefault ? "" : String.join(", ", override.rules()) + " ") + "overridden by " + override.by()
                    + ": " + override.reason());
        }
        if (retries > 0) {
            remarks.add(retries == 1 ? "retried once" : "retried " + retries + " times");
        }
        return remarks;
    }
}
