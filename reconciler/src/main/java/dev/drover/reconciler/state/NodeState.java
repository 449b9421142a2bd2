package dev.drover.reconciler.state;

import dev.drover.model.EngineKind;
import dev.drover.model.node.NodeAnnotations;
import dev.drover.model.node.NodeGoal;
import dev.drover.model.node.NodePhase;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A node, cut down to what a rollout needs: only the annotations that Drover reads or writes are kept.
 *
 * @param ready as the MCO judges it: Ready, with neither DiskPressure nor NetworkUnavailable; a missing condition is fine
 * @param taints all of them, since a patch replaces the whole list
 * @param attachedVolumes how many volumes are attached to it
 */
public record NodeState(Meta meta, boolean unschedulable, boolean ready, List<Taint> taints, int attachedVolumes) {
    public static final String STARTUP_TAINT = "drover.dev/unconfigured";

    public record Taint(
            String key,
            @Nullable String value,
            String effect,
            @Nullable String timeAdded) {}

    /** One that has no volume. */
    public NodeState(Meta meta, boolean unschedulable, boolean ready, List<Taint> taints) {
        this(meta, unschedulable, ready, taints, 0);
    }

    public String name() {
        return meta.name();
    }

    /** Empty when the annotation is absent. */
    public String annotation(String key) {
        return meta.annotation(key);
    }

    /** Whether its daemon has asked for a drain that has not been granted yet. */
    public boolean awaitsDrain() {
        return awaits(NodeAnnotations.DRAIN_PREFIX);
    }

    public boolean awaitsUncordon() {
        return awaits(NodeAnnotations.UNCORDON_PREFIX);
    }

    private boolean awaits(String prefix) {
        String request = annotation(NodeAnnotations.DESIRED_DRAIN);
        return request.startsWith(prefix) && !request.equals(annotation(NodeAnnotations.LAST_APPLIED_DRAIN));
    }

    public NodePhase phase(EngineKind engine) {
        return NodePhase.of(meta.annotations(), engine);
    }

    public Optional<NodeGoal> goal() {
        return NodeGoal.of(meta.annotations());
    }

    /** When Drover gave it its goal. */
    public Optional<Instant> startedAt() {
        return time(NodeAnnotations.STARTED_AT);
    }

    public Optional<Instant> drainingSince() {
        return time(NodeAnnotations.DRAINING_SINCE);
    }

    /** Whether it was drained for an update, and has not been given back. */
    public boolean isDrained() {
        return annotation(NodeAnnotations.LAST_APPLIED_DRAIN).startsWith(NodeAnnotations.DRAIN_PREFIX);
    }

    private Optional<Instant> time(String key) {
        String text = annotation(key);
        try {
            return text.isEmpty() ? Optional.empty() : Optional.of(Instant.parse(text));
        } catch (DateTimeParseException edited) {
            return Optional.empty();
        }
    }

    public boolean hasDroversCordon() {
        return !annotation(NodeAnnotations.CORDON).isEmpty();
    }

    /** Whether it registered with the taint that keeps pods off it until it has its first config. */
    public boolean hasStartupTaint() {
        return taints.stream().anyMatch(taint -> taint.key().equals(STARTUP_TAINT));
    }

    /** An empty value removes the annotation. */
    public NodeState annotated(String key, String value) {
        if (annotation(key).equals(value)) {
            return this;
        }
        Map<String, String> annotations = new HashMap<>(meta.annotations());
        if (value.isEmpty()) {
            annotations.remove(key);
        } else {
            annotations.put(key, value);
        }
        Meta changed = new Meta(
                meta.name(),
                meta.uid(),
                meta.resourceVersion(),
                meta.generation(),
                meta.created(),
                meta.labels(),
                annotations);
        return new NodeState(changed, unschedulable, ready, taints, attachedVolumes);
    }

    public NodeState annotated(Map<String, String> values) {
        NodeState node = this;
        for (Map.Entry<String, String> value : values.entrySet()) {
            node = node.annotated(value.getKey(), value.getValue());
        }
        return node;
    }

    public NodeState withUnschedulable(boolean value) {
        return new NodeState(meta, value, ready, taints, attachedVolumes);
    }

    public NodeState withTaints(List<Taint> value) {
        return new NodeState(meta, unschedulable, ready, value, attachedVolumes);
    }
}
