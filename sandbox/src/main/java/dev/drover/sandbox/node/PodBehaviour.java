package dev.drover.sandbox.node;

import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What a simulated pod does, as its annotations say.
 *
 * @param startTime from reaching a ready node until it runs
 * @param stopTime from its deletion until it ends, if its grace period allows so long
 */
public record PodBehaviour(Outcome outcome, Duration startTime, Duration stopTime) {
    public static final String OUTCOME = "sandbox.drover.dev/outcome";
    public static final String START_SECONDS = "sandbox.drover.dev/start-seconds";
    public static final String STOP_SECONDS = "sandbox.drover.dev/stop-seconds";

    /** Where a pod goes once it has started. */
    public enum Outcome {
        READY("Running"),
        UNREADY("Running"),
        SUCCEEDED("Succeeded"),
        FAILED("Failed");

        private final String phase;

        Outcome(String phase) {
            this.phase = phase;
        }

        String phase() {
            return phase;
        }
    }

    /** Throws IllegalArgumentException, with a message for the user, if an annotation makes no sense. */
    static PodBehaviour of(Pod pod) {
        Map<String, String> annotations = pod.getMetadata().getAnnotations();
        boolean ofJob = pod.getMetadata().getOwnerReferences().stream()
                .anyMatch(owner -> owner.getKind().equals("Job"));
        return new PodBehaviour(
                outcome(annotations.getOrDefault(OUTCOME, ofJob ? "Succeeded" : "Ready")),
                seconds(annotations, START_SECONDS),
                seconds(annotations, STOP_SECONDS));
    }

    private static Outcome outcome(String text) {
        return Stream.of(Outcome.values())
                .filter(outcome -> outcome.name().equalsIgnoreCase(text))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        OUTCOME + " is Ready, Unready, Succeeded or Failed, not \"" + text + "\""));
    }

    private static Duration seconds(Map<String, String> annotations, String key) {
        String text = annotations.getOrDefault(key, "0");
        if (!text.matches("\\d{1,9}")) {
            throw new IllegalArgumentException(key + " is a whole number of seconds, not \"" + text + "\"");
        }
        return Duration.ofSeconds(Long.parseLong(text));
    }
}
