package dev.drover.reconciler.activity;

import dev.drover.model.EngineKind;
import dev.drover.model.kind.PoolRollout;
import dev.drover.model.kind.StatusLine;
import dev.drover.model.node.NodeAnnotations;
import dev.drover.model.node.NodePhase;
import dev.drover.reconciler.engine.RolloutAttempt;
import dev.drover.reconciler.state.ClusterState;
import dev.drover.reconciler.state.NodeState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** On {@code builtin} a node's annotations name its last attempt, with the rollout and the start. */
final class BuiltinUpdateReader implements NodeUpdateReader {
    @Override
    public List<Activity> ended(List<NodeState> changed, ClusterState cluster, boolean first, Instant now) {
        Map<String, PoolRollout> rollouts = cluster.rollouts().stream()
                .collect(Collectors.toMap(PoolRollout::name, rollout -> rollout, (one, other) -> one));
        Map<String, Cause> causes = new HashMap<>();
        Function<PoolRollout, Cause> causeOf =
                rollout -> causes.computeIfAbsent(rollout.name(), unused -> Cause.of(rollout));
        List<Activity> ended = new ArrayList<>();
        for (NodeState node : changed) {
            PoolRollout rollout = rollouts.get(RolloutAttempt.parse(node.annotation(NodeAnnotations.ROLLOUT))
                    .rollout());
            if (rollout == null || node.startedAt().isEmpty()) {
                continue;
            }
            String runs = node.annotation(NodeAnnotations.CURRENT_CONFIG);
            if (first && !runs.equals(node.annotation(NodeAnnotations.DESIRED_CONFIG))) {
                // The last leader may have started the node anew before it had stored the end of the update before.
                bringing(runs, cluster)
                        .ifPresent(earlier -> ended.add(Activity.ofNode(
                                Activity.Type.NODE_UPDATED,
                                latestEnd(earlier, now),
                                earlier.spec().pool(),
                                node.name(),
                                causeOf.apply(earlier),
                                runs,
                                null)));
            }
            Instant at = first ? Collections.max(List.of(node.startedAt().get(), latestEnd(rollout, now))) : now;
            // A node that joins during a rollout may be given the last good config instead.
            PoolRollout source = node.annotation(NodeAnnotations.JOINED).isEmpty()
                    ? rollout
                    : bringing(node.annotation(NodeAnnotations.DESIRED_CONFIG), cluster)
                            .orElse(rollout);
            ofAttempt(node, source, causeOf.apply(source), at).ifPresent(ended::add);
        }
        return ended;
    }

    private static Optional<Activity> ofAttempt(NodeState node, PoolRollout rollout, Cause cause, Instant at) {
        String desired = node.annotation(NodeAnnotations.DESIRED_CONFIG);
        String target = rollout.isReboot() ? desired : rollout.spec().to();
        Function<Activity.Type, Activity> entry = type -> Activity.ofNode(
                type,
                at,
                rollout.spec().pool(),
                node.name(),
                cause,
                target,
                node.startedAt().orElseThrow());
        String withdrawn = node.annotation(NodeAnnotations.WITHDRAWN);
        if (!withdrawn.isEmpty()) {
            return Optional.of(entry.apply(Activity.Type.NODE_FAILED).saying(withdrawn, ""));
        }
        // An attempt that was called off takes the node back to what it runs, and is no update.
        if (!desired.equals(target)
                || (rollout.isReboot()
                        && node.annotation(NodeAnnotations.REBOOT).isEmpty())) {
            return Optional.empty();
        }
        NodePhase phase = node.phase(EngineKind.BUILTIN);
        if (phase instanceof NodePhase.Failed) {
            String hook = node.annotation(NodeAnnotations.HOOK_FAILED);
            return Optional.of(entry.apply(Activity.Type.NODE_FAILED)
                    .saying(
                            hook.isEmpty() ? StatusLine.causeFirst(node.annotation(NodeAnnotations.REASON)) : hook,
                            ""));
        }
        boolean spared = cause.disruption().drains()
                && !node.annotation(NodeAnnotations.LAST_APPLIED_DRAIN)
                        .endsWith("-" + node.annotation(NodeAnnotations.ATTEMPT));
        return phase instanceof NodePhase.Idle
                ? Optional.of(entry.apply(Activity.Type.NODE_UPDATED)
                        .saying(spared ? "the host needed no drain and no reboot" : "", ""))
                : Optional.empty();
    }

    private static Optional<PoolRollout> bringing(String config, ClusterState cluster) {
        return cluster.rollouts().stream()
                .filter(rollout -> rollout.admitted()
                        && rollout.changesTarget()
                        && rollout.spec().to().equals(config))
                .max(Comparator.comparingLong(rollout -> rollout.spec().sequence()));
    }

    private static Instant latestEnd(PoolRollout rollout, Instant now) {
        return Objects.requireNonNullElse(rollout.status().finishedAt(), now);
    }
}
