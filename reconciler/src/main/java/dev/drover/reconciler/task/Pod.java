package dev.drover.reconciler.task;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.model.kind.Hook;
import dev.drover.policy.DrainRules;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** A pod, as a drain sees it. */
record Pod(JsonNode json) {
    private static final String CORDON_TAINT = "node.kubernetes.io/unschedulable";

    String namespace() {
        return json.at("/metadata/namespace").asText();
    }

    String name() {
        return json.at("/metadata/name").asText();
    }

    String uid() {
        return json.at("/metadata/uid").asText();
    }

    String node() {
        return json.at("/spec/nodeName").asText();
    }

    Map<String, String> labels() {
        return json.at("/metadata/labels")
                .propertyStream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, label -> label.getValue().asText()));
    }

    Optional<Instant> endingSince() {
        return Optional.ofNullable(json.at("/metadata/deletionTimestamp").textValue())
                .map(end -> Instant.parse(end)
                        .minusSeconds(
                                json.at("/metadata/deletionGracePeriodSeconds").asLong()));
    }

    long graceSeconds() {
        return json.at("/spec/terminationGracePeriodSeconds").asLong(30);
    }

    boolean isReady() {
        return json.at("/status/conditions")
                .valueStream()
                .anyMatch(condition -> condition.path("type").asText().equals("Ready")
                        && condition.path("status").asText().equals("True"));
    }

    boolean isFinished() {
        return List.of("Succeeded", "Failed").contains(json.at("/status/phase").asText());
    }

    /** The API server asks no budget about a pod that is pending or already ending. */
    boolean meetsBudgets() {
        return endingSince().isEmpty() && !json.at("/status/phase").asText().equals("Pending");
    }

    /** Evicting it would fail the hook of another node. */
    boolean runsHook() {
        return namespace().equals(Hook.NAMESPACE) && json.at("/metadata/labels").has(HookJobs.LABEL);
    }

    long persistentVolumes() {
        return json.at("/spec/volumes")
                .valueStream()
                .filter(volume -> volume.has("persistentVolumeClaim") || volume.has("ephemeral"))
                .count();
    }

    /** Whether a drain that began at that time waits for it to go. */
    boolean hasToLeave(Instant attemptStarted) {
        boolean stays = isFinished()
                || json.at("/metadata/annotations").has("kubernetes.io/config.mirror")
                || controller().filter("DaemonSet"::equals).isPresent();
        // Such a pod, Drover's own among them, can be placed here anew after every eviction: the drain would never end.
        boolean cameBack = json.at("/spec/tolerations").valueStream().anyMatch(Pod::toleratesCordon)
                && !Instant.parse(json.at("/metadata/creationTimestamp").asText())
                        .isBefore(attemptStarted.truncatedTo(ChronoUnit.SECONDS));
        return !stays && !cameBack;
    }

    /** Why its node must not be taken while it runs, if it must not. */
    Optional<String> protection(DrainRules rules) {
        if (isFinished() || endingSince().isPresent()) {
            return Optional.empty();
        }
        if (rules.waitFor().stream().anyMatch(selector -> selector.matches(labels()))) {
            return Optional.of("pod " + this + " matches drain.waitFor");
        }
        return !rules.force() && controller().isEmpty() && hasToLeave(Instant.MAX)
                ? Optional.of("pod " + this + " has no controller")
                : Optional.empty();
    }

    private Optional<String> controller() {
        return json.at("/metadata/ownerReferences")
                .valueStream()
                .filter(owner -> owner.path("controller").asBoolean())
                .map(owner -> owner.path("kind").asText())
                .findFirst();
    }

    private static boolean toleratesCordon(JsonNode toleration) {
        return List.of("", CORDON_TAINT).contains(toleration.path("key").asText())
                && List.of("", "NoSchedule").contains(toleration.path("effect").asText());
    }

    @Override
    public String toString() {
        return namespace() + "/" + name();
    }
}
