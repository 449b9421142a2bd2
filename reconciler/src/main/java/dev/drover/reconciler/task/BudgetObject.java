package dev.drover.reconciler.task;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.model.kind.LabelSelector;
import dev.drover.reconciler.state.DisruptionBudget;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A PodDisruptionBudget, with the pods that it is for.
 *
 * @param selector one with no requirement selects every pod of the namespace
 */
record BudgetObject(String namespace, LabelSelector selector, DisruptionBudget budget) {
    /** Empty if it has no selector, and so no pod. */
    static Optional<BudgetObject> of(JsonNode json) {
        if (!json.path("spec").hasNonNull("selector")) {
            return Optional.empty();
        }
        String namespace = json.at("/metadata/namespace").asText();
        JsonNode status = json.path("status");
        int healthy = status.path("currentHealthy").asInt();
        // Until its controller has seen its spec, the API server lets no pod go.
        boolean observed = status.path("observedGeneration").asLong()
                >= json.at("/metadata/generation").asLong();
        return Optional.of(new BudgetObject(
                namespace,
                selector(json.at("/spec/selector")),
                new DisruptionBudget(
                        namespace + "/" + json.at("/metadata/name").asText(),
                        observed ? status.path("disruptionsAllowed").asInt() : 0,
                        healthy >= status.path("expectedPods").asInt(),
                        json.at("/spec/unhealthyPodEvictionPolicy").asText().equals("AlwaysAllow")
                                || healthy
                                        >= Math.max(
                                                status.path("desiredHealthy").asInt(), 1))));
    }

    boolean selects(Pod pod) {
        return pod.namespace().equals(namespace)
                && (selector.requirements().isEmpty() || selector.matches(pod.labels()));
    }

    private static LabelSelector selector(JsonNode json) {
        Stream<LabelSelector.Requirement> labels = json.path("matchLabels")
                .propertyStream()
                .map(label -> new LabelSelector.Requirement(
                        label.getKey(),
                        LabelSelector.Operator.IN,
                        List.of(label.getValue().asText())));
        Stream<LabelSelector.Requirement> expressions = json.path("matchExpressions")
                .valueStream()
                .map(expression -> new LabelSelector.Requirement(
                        expression.path("key").asText(),
                        LabelSelector.Operator.BY_NAME.getOrDefault(
                                expression.path("operator").asText(), LabelSelector.Operator.IN),
                        expression
                                .path("values")
                                .valueStream()
                                .map(JsonNode::asText)
                                .toList()));
        return new LabelSelector(Stream.concat(labels, expressions).toList());
    }
}
