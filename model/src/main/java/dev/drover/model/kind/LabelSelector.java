package dev.drover.model.kind;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A Kubernetes label selector. As in the MCO, an empty one selects nothing. */
public record LabelSelector(List<Requirement> requirements) {
    public static final LabelSelector NOTHING = new LabelSelector(List.of());

    public enum Operator {
        IN,
        NOT_IN,
        EXISTS,
        DOES_NOT_EXIST;

        public static final Map<String, Operator> BY_NAME =
                Map.of("In", IN, "NotIn", NOT_IN, "Exists", EXISTS, "DoesNotExist", DOES_NOT_EXIST);
    }

    public record Requirement(String key, Operator operator, List<String> values) {
        String query() {
            return switch (operator) {
                case IN -> key + " in (" + String.join(",", values) + ")";
                case NOT_IN -> key + " notin (" + String.join(",", values) + ")";
                case EXISTS -> key;
                case DOES_NOT_EXIST -> "!" + key;
            };
        }

        boolean matches(Map<String, String> labels) {
            String value = labels.get(key);
            return switch (operator) {
                case IN -> value != null && values.contains(value);
                case NOT_IN -> value == null || !values.contains(value);
                case EXISTS -> value != null;
                case DOES_NOT_EXIST -> value == null;
            };
        }
    }

    /** As the API server's {@code labelSelector} parameter takes it. */
    public String query() {
        return requirements.stream().map(Requirement::query).collect(Collectors.joining(","));
    }

    public static LabelSelector of(String key, Operator operator, List<String> values) {
        return new LabelSelector(List.of(new Requirement(key, operator, values)));
    }

    public boolean matches(Map<String, String> labels) {
        for (Requirement requirement : requirements) {
            if (!requirement.matches(labels)) {
                return false;
            }
        }
        return !requirements.isEmpty();
    }
}
