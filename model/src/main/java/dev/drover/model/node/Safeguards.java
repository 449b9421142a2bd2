package dev.drover.model.node;

import dev.drover.model.kind.Durations;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * How a node protects itself during one attempt. The controller sends these with the goal, so a later change of the policy
 * does not alter an update that is under way.
 *
 * @param confirmWithin how long the change may stay unconfirmed before the node undoes it; zero for no limit
 * @param stableFor how long a service must have been up
 * @param ignoreUnits patterns of units that never fail an update
 */
public record Safeguards(Duration confirmWithin, Duration stableFor, List<String> ignoreUnits) {
    public static final Safeguards DEFAULT = new Safeguards(Duration.ofMinutes(15), Duration.ofSeconds(30), List.of());

    /** A missing or unreadable annotation stands for the default. */
    static Safeguards of(Map<String, String> annotations) {
        String ignored = annotations.getOrDefault(NodeAnnotations.IGNORE_UNITS, "");
        return new Safeguards(
                duration(annotations.getOrDefault(NodeAnnotations.CONFIRM_WITHIN, ""), DEFAULT.confirmWithin),
                duration(annotations.getOrDefault(NodeAnnotations.STABLE_FOR, ""), DEFAULT.stableFor),
                ignored.isEmpty() ? List.of() : List.of(ignored.split(",", -1)));
    }

    /** A default has an empty value, which removes its annotation. */
    public Map<String, String> annotations() {
        return Map.of(
                NodeAnnotations.CONFIRM_WITHIN, text(confirmWithin, DEFAULT.confirmWithin),
                NodeAnnotations.STABLE_FOR, text(stableFor, DEFAULT.stableFor),
                NodeAnnotations.IGNORE_UNITS, String.join(",", ignoreUnits));
    }

    private static String text(Duration value, Duration byDefault) {
        return value.equals(byDefault) ? "" : Durations.format(value);
    }

    private static Duration duration(String text, Duration byDefault) {
        try {
            return text.isEmpty() ? byDefault : Durations.parse(text);
        } catch (IllegalArgumentException edited) {
            return byDefault;
        }
    }
}
