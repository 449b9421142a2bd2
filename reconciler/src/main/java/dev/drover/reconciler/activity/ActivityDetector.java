package dev.drover.reconciler.activity;

import dev.drover.model.EngineKind;
import dev.drover.model.kind.CommitReport;
import dev.drover.model.kind.PoolRollout;
import dev.drover.model.node.NodeAnnotations;
import dev.drover.model.render.RenderedName;
import dev.drover.model.text.Text;
import dev.drover.reconciler.state.ClusterState;
import dev.drover.reconciler.state.LivePool;
import dev.drover.reconciler.state.NodeState;
import dev.drover.reconciler.state.Pause;
import dev.drover.reconciler.state.PauseNote;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Is shown one state of the cluster after another, and says what has happened. It may say a thing twice: see {@link Duplicates}. */
final class ActivityDetector {
    private static final int DRIFTED_PATHS_PER_NODE = 3;

    private final NodeUpdateReader updates;
    private final Map<String, Map<String, String>> annotations = new HashMap<>();
    private @Nullable ClusterState last;

    ActivityDetector(EngineKind engine) {
        updates = switch (engine) {
            case BUILTIN -> new BuiltinUpdateReader();
            case OPENSHIFT -> new McoUpdateReader();
        };
    }

    List<Activity> next(ClusterState cluster, Instant now) {
        ClusterState before = last;
        last = cluster;
        List<NodeState> changed = changedNodes(cluster);
        List<Activity> noticed = new ArrayList<>(updates.ended(changed, cluster, before == null, now));
        changed.forEach(node -> drift(node, now).forEach(noticed::add));
        Map<String, String> versions = before == null
                ? Map.of()
                : before.rollouts().stream()
                        .collect(
                                Collectors.toMap(PoolRollout::name, PoolRollout::resourceVersion, (one, other) -> one));
        cluster.rollouts().stream()
                .filter(rollout -> !rollout.resourceVersion().equals(versions.get(rollout.name())))
                .forEach(rollout -> noticed.addAll(RolloutActivity.of(rollout, now)));
        cluster.pools().stream()
                .filter(pool -> before == null
                        || before.pool(pool.name())
                                .filter(old -> hasSamePause(old, pool))
                                .isEmpty())
                .forEach(pool -> noticed.add(RolloutActivity.ofPause(pool, now)));
        head(cluster)
                .filter(head -> before == null || !head(before).equals(Optional.of(head)))
                .flatMap(head -> RolloutActivity.ofHead(head, now))
                .ifPresent(noticed::add);
        noticed.sort(Comparator.comparing(Activity::at));
        return noticed;
    }

    private List<NodeState> changedNodes(ClusterState cluster) {
        List<NodeState> changed = new ArrayList<>();
        for (NodeState node : cluster.nodes()) {
            if (!node.meta()
                    .annotations()
                    .equals(annotations.put(node.name(), node.meta().annotations()))) {
                changed.add(node);
            }
        }
        if (annotations.size() > cluster.nodes().size()) {
            annotations
                    .keySet()
                    .retainAll(cluster.nodes().stream().map(NodeState::name).collect(Collectors.toSet()));
        }
        return changed;
    }

    /** Once a day for a pool and a path, so that a fight over a file floods nobody. */
    private static Stream<Activity> drift(NodeState node, Instant now) {
        return Stream.of(node.annotation(NodeAnnotations.DRIFT).split(",", -1))
                .filter(path -> !path.isBlank())
                .limit(DRIFTED_PATHS_PER_NODE)
                .map(path -> Text.oneLine(path, 200))
                .map(path -> Activity.of(
                                Activity.Type.DRIFT,
                                now,
                                RenderedName.poolOf(node.annotation(NodeAnnotations.CURRENT_CONFIG))
                                        .orElse(""),
                                null,
                                now.truncatedTo(ChronoUnit.DAYS) + " " + path)
                        .saying(
                                path + " differs from its config, first seen on " + node.name(),
                                "put the change in Git, undo it, or set drift: Repair"));
    }

    private static boolean hasSamePause(LivePool one, LivePool other) {
        return Pause.of(one) == Pause.of(other)
                && one.object()
                        .meta()
                        .annotation(PauseNote.ANNOTATION)
                        .equals(other.object().meta().annotation(PauseNote.ANNOTATION));
    }

    private static Optional<CommitReport> head(ClusterState cluster) {
        return cluster.repository()
                .flatMap(repository -> repository.status().commits().stream().findFirst());
    }
}
