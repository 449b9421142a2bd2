package dev.drover.model.plan;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.Problem;
import dev.drover.model.yaml.Json;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A plan for programs. Its keys are released: they may be added to, and never changed. */
public final class PlanJson {
    private PlanJson() {}

    public static ObjectNode of(Plan plan) {
        ObjectNode json = Json.object().put("ok", plan.ok()).put("summary", plan.headline());
        ArrayNode pools = json.putArray("pools");
        plan.pools().forEach(pool -> pool(pool, pools.addObject()));
        json.put("refusal", plan.refusal().orElse(null));
        json.set("loosenings", Json.array(plan.loosenings()));
        json.set("notes", Json.array(plan.notes()));
        json.set("problems", problems(plan.problems()));
        return json;
    }

    public static ArrayNode problems(List<Problem> problems) {
        ArrayNode json = JsonNodeFactory.instance.arrayNode();
        for (Problem problem : problems) {
            json.addObject()
                    .put("severity", lower(problem.severity()))
                    .put("file", problem.source())
                    .put("line", problem.line())
                    .put("field", problem.field())
                    .put("message", problem.message())
                    .put("fix", problem.fix());
        }
        return json;
    }

    private static void pool(PoolPlan pool, ObjectNode json) {
        json.put("name", pool.name()).put("disruption", pool.disruption().toString());
        json.set("causes", Json.array(pool.causes()));
        json.set("actions", Json.array(pool.actions()));
        json.set("obstacles", Json.array(pool.obstacles()));
        json.put("hint", pool.hint().orElse(null));
        json.put(
                "policyEntries",
                pool.advice().isEmpty() ? null : String.join("\n", DisruptionAdvice.yaml(pool.advice())) + "\n");
        PoolVerdict verdict = pool.verdict();
        json.putObject("verdict")
                .put("outcome", lower(verdict.outcome()))
                .put("rule", verdict.rule())
                .put("why", verdict.why())
                .put("until", time(verdict.until()))
                .put("advice", verdict.advice())
                .put("holdRemoved", verdict.removedHold().orElse(null))
                .put("behind", verdict.behind().orElse(null));
        pool.nodeUpdates()
                .ifPresent(nodeUpdates -> json.put("nodes", nodeUpdates.nodes())
                        .put("atATime", nodeUpdates.atATime())
                        .put("earliestStart", time(nodeUpdates.earliestStart()))
                        .put(
                                "estimatedSeconds",
                                nodeUpdates.duration().map(Duration::toSeconds).orElse(null))
                        .set("movedIn", Json.array(nodeUpdates.movedIn())));
        pool.nodeUpdates().ifPresent(nodeUpdates -> {
            ArrayNode blocked = json.putArray("blocked");
            nodeUpdates
                    .blocked()
                    .forEach(node -> blocked.addObject()
                            .put("node", node.node())
                            .put("pod", node.pod())
                            .put("budget", node.budget()));
        });
        ArrayNode changes = json.putArray("changes");
        for (PlanItem item : pool.items()) {
            changes.addObject()
                    .put("kind", item.kind())
                    .put("subject", item.subject())
                    .put("change", item.verb().toString())
                    .put("disruption", item.disruption().toString())
                    .put("diff", item.diff().isEmpty() ? "" : String.join("\n", item.diff()) + "\n")
                    .set("details", Json.array(item.details()));
        }
    }

    private static @Nullable String time(Optional<Instant> time) {
        return time.map(instant -> instant.truncatedTo(ChronoUnit.SECONDS).toString())
                .orElse(null);
    }

    private static String lower(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
