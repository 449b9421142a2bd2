package dev.drover.reconciler.decide;

import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.change.Disruption;
import dev.drover.model.kind.PoolRollout;
import dev.drover.model.kind.PoolRollout.Phase;
import dev.drover.model.kind.PoolRolloutSpec;
import dev.drover.model.kind.PoolRolloutStatus;
import dev.drover.model.node.NodeAnnotations;
import dev.drover.reconciler.effect.Inputs;
import dev.drover.reconciler.effect.TaskResults;
import dev.drover.reconciler.engine.NodeProgress;
import dev.drover.reconciler.engine.builtin.BuiltinEngine;
import dev.drover.reconciler.state.ClusterState;
import dev.drover.reconciler.state.McoState;
import dev.drover.reconciler.state.Meta;
import dev.drover.reconciler.state.NodeState;
import dev.drover.reconciler.state.Reporting;
import dev.drover.reconciler.state.SourceState;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Nodes and rollouts of the pool worker, which is moving from {@link #OLD} to {@link #NEW}. */
public final class Fixtures {
    public static final Instant NOW = Instant.parse("2026-03-02T12:00:00Z");
    public static final String OLD = "rendered-worker-" + "a".repeat(32);
    public static final String NEW = "rendered-worker-" + "b".repeat(32);

    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES, JsonReadFeature.ALLOW_SINGLE_QUOTES)
            .build();

    private Fixtures() {}

    /** Keys need no quotes, and strings take single ones. */
    public static ObjectNode json(String text) {
        try {
            return (ObjectNode) JSON.readTree(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** At rest on the config. */
    public static NodeState node(String name, String config, Map<String, String> labels) {
        return new NodeState(new Meta(name, "uid-" + name, "1", 0, NOW, labels, Map.of()), false, true, List.of())
                .annotated(NodeAnnotations.CURRENT_CONFIG, config)
                .annotated(NodeAnnotations.DESIRED_CONFIG, config)
                .annotated(NodeAnnotations.STATE, config.isEmpty() ? "" : NodeAnnotations.DONE);
    }

    public static NodeState idle(String name) {
        return node(name, OLD, Map.of());
    }

    /** Started just now by {@code worker-r2}, with a reboot. */
    public static NodeState updating(String name) {
        return idle(name)
                .annotated(NodeAnnotations.DESIRED_CONFIG, NEW)
                .annotated(NodeAnnotations.STATE, NodeAnnotations.WORKING)
                .annotated(NodeAnnotations.ATTEMPT, "1")
                .annotated(NodeAnnotations.ROLLOUT, "worker-r2/0")
                .annotated(NodeAnnotations.STARTED_AT, NOW.toString())
                .annotated(NodeAnnotations.DISRUPTION, Disruption.REBOOT.toString());
    }

    public static NodeState updated(String name) {
        return updating(name)
                .annotated(NodeAnnotations.CURRENT_CONFIG, NEW)
                .annotated(NodeAnnotations.STATE, NodeAnnotations.DONE);
    }

    public static NodeState failed(String name) {
        return updating(name)
                .annotated(NodeAnnotations.STATE, NodeAnnotations.DEGRADED)
                .annotated(NodeAnnotations.REASON, "app.service failed");
    }

    public static NodeState notReady(NodeState node) {
        return new NodeState(node.meta(), node.unschedulable(), false, node.taints());
    }

    public static List<NodeProgress> progress(NodeState... nodes) {
        return new BuiltinEngine()
                .observe("worker", List.of(nodes), Optional.empty(), inputs(NOW, nodes))
                .nodes();
    }

    public static Inputs inputs(Instant now, NodeState... nodes) {
        ClusterState cluster = new ClusterState(
                List.of(nodes),
                List.of(),
                List.of(),
                List.of(),
                Optional.empty(),
                List.of(),
                Optional.empty(),
                McoState.NONE);
        return new Inputs(
                cluster, SourceState.UNKNOWN, Reporting.UNKNOWN, TaskResults.NONE, Map.of(), List.of(), "", now);
    }

    /** {@code worker-r2}, from commit c2. */
    public static PoolRollout rollout(Phase phase) {
        PoolRollout held = PoolRollout.requested(
                PoolRolloutSpec.of("worker", 2, "c2", OLD, NEW, false), new PoolRollout.Request(NOW, NOW, false));
        PoolRolloutStatus admitted =
                held.status().assessed(Disruption.REBOOT, List.of()).progressing(NOW, 0);
        return switch (phase) {
            case HELD -> held;
            case PROGRESSING -> held.with(admitted);
            default -> held.with(admitted.ended(phase, NOW));
        };
    }
}
