package dev.drover.model.plan;

import dev.drover.model.Checked;
import dev.drover.model.Problem;
import dev.drover.model.text.Text;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * What a change will do.
 *
 * @param pools only those that it affects
 * @param problems those of the proposed repository; with an error among them, nothing else is known
 * @param refusal why the cluster could not take it at all
 * @param notes what changes besides the nodes' configs
 * @param loosenings the ways in which it relaxes the rules for later changes
 * @param unapplied the objects that it adds, changes or removes, and that reach nodes through another tool
 */
public record Plan(
        List<PoolPlan> pools,
        List<Problem> problems,
        Optional<String> refusal,
        List<String> notes,
        List<String> loosenings,
        List<String> unapplied,
        Instant now) {

    public static Plan invalid(List<Problem> problems, Instant now) {
        return new Plan(List.of(), problems, Optional.empty(), List.of(), List.of(), List.of(), now);
    }

    /** Whether it is valid, and no rule denies it. A hold is no objection. */
    public boolean ok() {
        return failure().isEmpty();
    }

    /** One plain sentence, such as "Reboots 40 worker nodes, about 2 h, from Mon 22:00 UTC". Not yet safe for Markdown. */
    public String headline() {
        return Text.oneLine(failure().orElseGet(() -> PlanHeadline.of(this)), 400);
    }

    /** As lines of YAML, the entries that would keep its files and units from causing a reboot. */
    List<String> advice() {
        return DisruptionAdvice.yaml(
                pools.stream().flatMap(pool -> pool.advice().stream()).toList());
    }

    private Optional<String> failure() {
        String errors = Checked.failed(problems).errorSummary();
        if (!errors.isEmpty()) {
            return Optional.of("Invalid: " + errors);
        }
        return refusal.or(() -> pools.stream()
                        .map(PoolPlan::verdict)
                        .filter(verdict -> verdict.outcome() == PoolVerdict.Outcome.DENY)
                        .map(PoolVerdict::why)
                        .findFirst())
                .map(why -> "Cannot be applied: " + why);
    }
}
