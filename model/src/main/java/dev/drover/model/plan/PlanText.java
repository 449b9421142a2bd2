package dev.drover.model.plan;

import dev.drover.model.text.Palette;
import dev.drover.model.text.Text;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** A plan for a terminal. Its problems are left to the caller, as they belong on standard error. */
public final class PlanText {
    private final StringBuilder out = new StringBuilder();
    private final Map<PlanItem, String> shownUnder = new HashMap<>();
    private final Palette palette;

    private PlanText(Palette palette) {
        this.palette = palette;
    }

    public static String of(Plan plan, Palette palette) {
        PlanText text = new PlanText(palette);
        text.line("", plan.headline(), palette::bold);
        plan.loosenings().forEach(loosening -> text.line("  ", "Loosens the policy: " + loosening, palette::yellow));
        plan.notes().forEach(note -> text.line("  ", note, UnaryOperator.identity()));
        plan.pools().forEach(pool -> text.pool(pool, plan.now()));
        text.advice(plan.advice());
        return text.out.toString();
    }

    private void advice(List<String> yaml) {
        if (!yaml.isEmpty()) {
            line("\n", PlanPhrases.ADVICE, palette::bold);
            yaml.forEach(text -> line("  ", text, UnaryOperator.identity()));
        }
    }

    private void pool(PoolPlan pool, Instant now) {
        line("\n", "Pool " + pool.name() + ": " + pool.disruption(), palette::bold);
        PlanPhrases.facts(pool, now)
                .forEach((label, fact) -> line("  ", label + ": " + fact, UnaryOperator.identity()));
        for (PlanItem item : pool.items()) {
            String heading = item.subject() + " " + item.verb() + " (" + item.disruption() + ")";
            String earlier = shownUnder.putIfAbsent(item, pool.name());
            if (earlier != null) {
                line("  ", heading + ", as in " + earlier, palette::faint);
                continue;
            }
            line("\n  ", heading, palette::bold);
            item.details().forEach(detail -> line("    ", detail, UnaryOperator.identity()));
            item.diff().forEach(text -> line("    ", text, colourOf(text)));
        }
    }

    private UnaryOperator<String> colourOf(String diffLine) {
        return switch (diffLine.charAt(0)) {
            case '+' -> palette::green;
            case '-' -> palette::red;
            case '@' -> palette::faint;
            default -> UnaryOperator.identity();
        };
    }

    private void line(String indent, String text, UnaryOperator<String> colour) {
        out.append(indent)
                .append(colour.apply(Text.terminal(text).replace("\n", "\\n")))
                .append('\n');
    }
}
