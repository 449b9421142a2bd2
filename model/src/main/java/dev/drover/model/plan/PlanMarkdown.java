package dev.drover.model.plan;

import dev.drover.model.Place;
import dev.drover.model.Problem;
import dev.drover.model.text.Text;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A plan for a pull request's comment. What matters most comes first, and what does not fit is left off the end. */
public final class PlanMarkdown {
    /** Leaves a caller room for a marker and a footer within 60,000, which every forge takes. */
    public static final int MOST_CHARACTERS = 58_000;

    private static final int DIFF_CHARACTERS = 8_000;
    private static final int LINE_CHARACTERS = 500;
    private static final int MOST_DETAILS = 50;
    private static final String CUT = "\nThe rest does not fit here. `drover plan` prints all of it.\n";

    private final StringBuilder out = new StringBuilder();
    private final Map<PlanItem, String> shownUnder = new HashMap<>();
    private boolean full;

    private PlanMarkdown() {}

    /** Starts with the headline. */
    public static String of(Plan plan) {
        PlanMarkdown markdown = new PlanMarkdown();
        markdown.add("**" + Text.markdown(plan.headline()) + "**\n");
        markdown.section(
                "Errors", plan.problems().stream().filter(Problem::isError).map(PlanMarkdown::problem));
        markdown.section("Loosens the policy", plan.loosenings().stream().map(PlanMarkdown::prose));
        markdown.table(plan);
        markdown.section("Also", plan.notes().stream().map(PlanMarkdown::prose));
        plan.pools().forEach(pool -> markdown.pool(pool, plan.now()));
        markdown.advice(plan.advice());
        markdown.section(
                "Warnings",
                plan.problems().stream().filter(problem -> !problem.isError()).map(PlanMarkdown::problem));
        return markdown.out + (markdown.full ? CUT : "");
    }

    private void advice(List<String> yaml) {
        if (!yaml.isEmpty()) {
            add("\n### Without a reboot\n\n" + PlanPhrases.ADVICE + "\n\n"
                    + Text.codeBlock("yaml", String.join("\n", yaml) + "\n"));
        }
    }

    private void table(Plan plan) {
        if (plan.pools().size() < 2) {
            return;
        }
        boolean counted =
                plan.pools().stream().anyMatch(pool -> pool.nodeUpdates().isPresent());
        add("\n| Pool | Disruption | Policy |" + (counted ? " Nodes |" : "") + "\n|---|---|---|"
                + (counted ? "--:|" : "") + "\n");
        for (PoolPlan pool : plan.pools()) {

            add("| " + prose(pool.name()) + " | " + pool.disruption() + " | "
                    + pool.verdict().brief() + " |"
                    + pool.nodeUpdates()
                            .map(nodeUpdates -> " " + nodeUpdates.nodes() + " |")
                            .orElse("") + "\n");
        }
    }

    private void pool(PoolPlan pool, Instant now) {
        section(
                "Pool " + prose(pool.name()) + ": " + pool.disruption(),
                PlanPhrases.facts(pool, now).entrySet().stream()
                        .map(fact -> fact.getKey() + ": " + prose(fact.getValue())));
        Map<String, List<String>> repeated = new LinkedHashMap<>();
        for (PlanItem item : pool.items()) {
            String earlier = shownUnder.putIfAbsent(item, pool.name());
            if (earlier == null) {
                add(item(item));
            } else {
                repeated.computeIfAbsent(earlier, name -> new ArrayList<>()).add(item.subject());
            }
        }
        repeated.forEach(
                (earlier, subjects) -> add("\nAs in " + prose(earlier + ": " + PlanPhrases.list(subjects)) + "\n"));
    }

    private static String item(PlanItem item) {
        StringBuilder text = new StringBuilder(
                "\n#### " + code(item.subject()) + " " + item.verb() + " (" + item.disruption() + ")\n\n");
        item.details().stream()
                .limit(MOST_DETAILS)
                .forEach(detail -> text.append("- ").append(prose(detail)).append('\n'));
        if (item.details().size() > MOST_DETAILS) {
            text.append("- and ").append(item.details().size() - MOST_DETAILS).append(" more\n");
        }
        return item.diff().isEmpty()
                ? text.toString()
                : text + (item.details().isEmpty() ? "" : "\n") + diff(item.diff());
    }

    private static String diff(List<String> lines) {
        StringBuilder text = new StringBuilder();
        int shown = 0;
        while (shown < lines.size() && text.length() + lines.get(shown).length() < DIFF_CHARACTERS) {
            text.append(lines.get(shown++)).append('\n');
        }
        return Text.codeBlock("diff", text.toString())
                + (shown < lines.size() ? "\n" + Text.count(lines.size() - shown, "more line") + " not shown.\n" : "");
    }

    private void section(String title, Stream<String> bullets) {
        List<String> all = bullets.toList();
        if (!all.isEmpty()) {
            add("\n### " + title + "\n\n");
        }
        all.forEach(bullet -> add("- " + bullet + "\n"));
    }

    private static String problem(Problem problem) {
        return code(new Place(problem.source(), problem.line(), "").toString()) + ": " + prose(problem.message())
                + (problem.fix().isEmpty() ? "" : ". Fix: " + prose(problem.fix()));
    }

    private static String prose(String text) {
        return Text.markdown(Text.oneLine(text, LINE_CHARACTERS));
    }

    private static String code(String text) {
        return Text.codeSpan(Text.oneLine(text, LINE_CHARACTERS));
    }

    /** Whole or not at all, so that no code block is left open. */
    private void add(String part) {
        full = full || out.length() + part.length() + CUT.length() > MOST_CHARACTERS;
        if (!full) {
            out.append(part);
        }
    }
}
