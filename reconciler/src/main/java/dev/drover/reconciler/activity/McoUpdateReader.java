package dev.drover.reconciler.activity;

import dev.drover.model.EngineKind;
import dev.drover.model.kind.PoolRollout;
import dev.drover.model.node.NodeAnnotations;
import dev.drover.model.node.NodePhase;
import dev.drover.model.render.RenderedName;
import dev.drover.policy.History;
import dev.drover.reconciler.engine.openshift.McoMessages;
import dev.drover.reconciler.state.ClusterState;
import dev.drover.reconciler.state.LivePool;
import dev.drover.reconciler.state.NodeState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The MCO notes neither when a node began nor what for. So a node is remembered from when it is first seen busy, with the rollout
 * that its pool followed while the pool still pointed at the node's desired config.
 */
final class McoUpdateReader implements NodeUpdateReader {
    private record UnderWay(@Nullable Instant since, String config, Optional<PoolRollout> rollout) {
        boolean hasFailed() {
            return rollout.filter(found -> found.status().phase() == PoolRollout.Phase.FAILED)
                    .isPresent();
        }
    }

    private final Map<String, UnderWay> busy = new HashMap<>();

    @Override
    public List<Activity> ended(List<NodeState> changed, ClusterState cluster, boolean first, Instant now) {
        Map<String, PoolRollout> byTarget = rolloutsByTarget(cluster);
        // A change from outside Git is recorded a moment after its first node has begun.
        busy.replaceAll((node, update) -> new UnderWay(
                update.since(),
                update.config(),
                Optional.ofNullable(byTarget.get(update.config())).or(update::rollout)));
        List<Activity> ended = new ArrayList<>();
        for (NodeState node : withThoseOfFailedRollouts(changed, cluster)) {
            String config = node.annotation(NodeAnnotations.DESIRED_CONFIG);
            Optional<PoolRollout> rollout = Optional.ofNullable(byTarget.get(config));
            NodePhase phase = node.phase(EngineKind.OPENSHIFT);
            if (phase instanceof NodePhase.Idle) {
                UnderWay update = busy.remove(node.name());
                if (update != null && update.config().equals(config)) {
                    ended.add(entry(Activity.Type.NODE_UPDATED, node, update, now));
                } else if (first
                        && rollout.filter(found -> hasUpdated(found, node)).isPresent()) {
                    ended.add(entry(
                            Activity.Type.NODE_UPDATED,
                            node,
                            new UnderWay(null, config, rollout),
                            Objects.requireNonNullElse(rollout.get().status().finishedAt(), now)));
                }
                continue;
            }
            if (!config.equals(node.annotation(NodeAnnotations.CURRENT_CONFIG))) {
                busy.merge(
                        node.name(),
                        new UnderWay(first ? null : now, config, rollout),
                        (known, seen) -> known.config().equals(config) ? known : seen);
            }
            UnderWay update = busy.get(node.name());
            // The MCO's daemon says Degraded while it tries again. That is a failure only once the rollout's deadline
            // has passed.
            if (update != null
                    && (phase instanceof NodePhase.Failed
                            || (update.hasFailed() && phase.equals(new NodePhase.Updating(NodePhase.Step.RETRYING))))) {
                ended.add(entry(Activity.Type.NODE_FAILED, node, new UnderWay(null, config, update.rollout()), now)
                        .saying(McoMessages.ofNode(node.annotation(NodeAnnotations.REASON)), ""));
            }
        }
        if (!busy.isEmpty()) {
            busy.keySet()
                    .retainAll(cluster.nodes().stream().map(NodeState::name).collect(Collectors.toSet()));
        }
        return ended;
    }

    private List<NodeState> withThoseOfFailedRollouts(List<NodeState> changed, ClusterState cluster) {
        Set<String> stuck = busy.entrySet().stream()
                .filter(node -> node.getValue().hasFailed())
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
        return stuck.isEmpty()
                ? changed
                : Stream.concat(changed.stream(), cluster.nodes().stream().filter(node -> stuck.contains(node.name())))
                        .distinct()
                        .toList();
    }

    /** Each pool's current rollout, by the MCO's name for the config that the pool points at. */
    private static Map<String, PoolRollout> rolloutsByTarget(ClusterState cluster) {
        Map<String, PoolRollout> byTarget = new HashMap<>();
        for (LivePool pool : cluster.pools()) {
            History.of(pool.name(), cluster.rollouts())
                    .current()
                    .ifPresent(current -> byTarget.put(pool.target().name(), current));
        }
        return byTarget;
    }

    /** Whether a node that runs the pool's config can only have got it from this rollout. */
    private static boolean hasUpdated(PoolRollout rollout, NodeState node) {
        Instant started = rollout.status().startedAt();
        return rollout.spec().from() != null
                && rollout.changesTarget()
                && rollout.status().progress().updated() > 0
                && started != null
                && node.meta().created().isBefore(started);
    }

    private static Activity entry(Activity.Type type, NodeState node, UnderWay update, Instant at) {
        Optional<PoolRollout> rollout = update.rollout().filter(found -> !hadEndedWith(found, node, update));
        return Activity.ofNode(
                type,
                at,
                RenderedName.poolOf(update.config()).orElse(""),
                node.name(),
                rollout.map(Cause::of).orElse(null),
                update.config(),
                update.since());
    }

    /** The MCO also walks nodes through configs that have no new effect, and for those there is no rollout. */
    private static boolean hadEndedWith(PoolRollout rollout, NodeState node, UnderWay update) {
        Instant ended = rollout.status().finishedAt();
        return rollout.status().phase() == PoolRollout.Phase.SUCCEEDED
                && ended != null
                && update.since() != null
                && ended.isBefore(update.since())
                && node.meta().created().isBefore(ended);
    }
}
