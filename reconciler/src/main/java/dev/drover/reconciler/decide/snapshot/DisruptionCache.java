package dev.drover.reconciler.decide.snapshot;

import dev.drover.model.change.Change;
import dev.drover.model.change.Difference;
import dev.drover.model.change.Disruption;
import dev.drover.model.change.DisruptionPolicy;
import dev.drover.model.effect.NodeConfig;
import dev.drover.model.node.NodePhase;
import dev.drover.reconciler.engine.Engine;
import dev.drover.reconciler.engine.NodeProgress;
import dev.drover.reconciler.state.ClusterState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What it costs to take a node from what it runs to a target. Few configs are in play at once, so each pair is compared once. */
public final class DisruptionCache {
    private final Engine engine;
    private final ClusterState cluster;
    private final DisruptionPolicy policy;
    private final Map<List<String>, Disruption> compared = new HashMap<>();

    DisruptionCache(Engine engine, ClusterState cluster, DisruptionPolicy policy) {
        this.engine = engine;
        this.cluster = cluster;
        this.policy = policy;
    }

    public DisruptionPolicy policy() {
        return policy;
    }

    public Disruption of(NodeProgress node, String target, NodeConfig effect) {
        Disruption fromCurrent = between(node.currentConfig(), target, effect)
                .worst(of(engine.encodingDifferences(node.node(), target, cluster)));
        if (node.phase() instanceof NodePhase.Declined declined
                && node.desiredConfig().equals(target)) {
            return fromCurrent.worst(declined.needs());
        }
        // It may turn round at once, or only after it has got where it is going.
        return node.mayRunDesiredConfig()
                ? fromCurrent.worst(between(node.desiredConfig(), target, effect))
                : fromCurrent;
    }

    Disruption of(List<Difference> differences) {
        return differences.isEmpty()
                ? Disruption.NONE
                : policy.impact(new Change(NodeConfig.EMPTY, NodeConfig.EMPTY, differences))
                        .disruption();
    }

    /** Whether the effect is that config with other values from Secrets. */
    boolean isRotationOf(String config, NodeConfig effect) {
        return engine.effect(config, cluster)
                .filter(from -> Change.between(from, effect).onlyRotatesSecrets())
                .isPresent();
    }

    private Disruption between(String config, String target, NodeConfig effect) {
        if (config.equals(target)) {
            return Disruption.NONE;
        }
        return compared.computeIfAbsent(
                List.of(config, target),
                pair -> (config.isEmpty() ? Optional.of(NodeConfig.EMPTY) : engine.effect(config, cluster))
                        .map(from -> policy.impact(Change.between(from, effect)).disruption())
                        .orElse(Disruption.REBOOT));
    }
}
