package dev.drover.cli.steer;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.kube.ClusterKind;
import dev.drover.model.kind.PoolRollout;
import dev.drover.reconciler.state.LivePool;
import dev.drover.reconciler.state.NodeState;
import dev.drover.reconciler.state.Records;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a command decided to do.
 *
 * @param edit empty when things already are as asked
 * @param message for the person who asked
 */
record Intervention(Optional<Edit> edit, String message) {
    /** A merge patch that holds only for the version that was decided on, or with no version a new object; and the Event that it leaves. */
    record Edit(ClusterKind kind, String name, String resourceVersion, ObjectNode patch, String reason, String event) {}

    static Intervention none(String message) {
        return new Intervention(Optional.empty(), message);
    }

    static Intervention onPool(LivePool pool, ObjectNode patch, String reason, String event, String message) {
        return new Intervention(
                Optional.of(new Edit(
                        ClusterKind.POOL, pool.name(), pool.object().meta().resourceVersion(), patch, reason, event)),
                message);
    }

    /** A null value removes the annotation. */
    static Intervention onNode(
            NodeState node, String annotation, @Nullable String value, String reason, String event, String message) {
        ObjectNode patch = JsonNodeFactory.instance.objectNode();
        patch.putObject("metadata").putObject("annotations").put(annotation, value);
        return new Intervention(
                Optional.of(
                        new Edit(ClusterKind.NODE, node.name(), node.meta().resourceVersion(), patch, reason, event)),
                message);
    }

    static Intervention creating(PoolRollout rollout, String reason, String event, String message) {
        ObjectNode object = JsonNodeFactory.instance
                .objectNode()
                .put("apiVersion", ClusterKind.ROLLOUT.apiVersion())
                .put("kind", ClusterKind.ROLLOUT.kind());
        object.putObject("metadata").put("name", rollout.name());
        object.set("spec", Records.write(rollout.spec()));
        object.set("status", Records.write(rollout.status()));
        return new Intervention(
                Optional.of(new Edit(ClusterKind.ROLLOUT, rollout.name(), "", object, reason, event)), message);
    }

    /** Sets one field of the rollout's spec. */
    static Intervention onRollout(
            PoolRollout rollout, String field, Object value, String reason, String event, String message) {
        ObjectNode patch = JsonNodeFactory.instance.objectNode();
        patch.putObject("spec").set(field, Records.write(value));
        return new Intervention(
                Optional.of(
                        new Edit(ClusterKind.ROLLOUT, rollout.name(), rollout.resourceVersion(), patch, reason, event)),
                message);
    }

    /** Sets one more field of the spec, in the same write. */
    Intervention alsoSetting(String field, Object value) {
        return new Intervention(
                edit.map(first -> {
                    ObjectNode patch = first.patch().deepCopy();
                    patch.withObjectProperty("spec").set(field, Records.write(value));
                    return new Edit(
                            first.kind(), first.name(), first.resourceVersion(), patch, first.reason(), first.event());
                }),
                message);
    }
}
