package dev.drover.reconciler.decide.schedule;

import dev.drover.policy.PoolPolicy;
import dev.drover.reconciler.engine.NodeProgress;
import java.time.Instant;
import java.util.Comparator;

/** The order in which a pool's nodes are updated. */
final class NodeOrder {
    private static final String ZONE = "topology.kubernetes.io/zone";

    private NodeOrder() {}

    /**
     * Nodes that are out of service or have failed come first, and the reconciler's own node last. The rest go zone by
     * zone, and in a zone the one updated longest ago goes first, so that a moving target does not wear out one node.
     */
    static Comparator<NodeProgress> of(PoolPolicy policy, String ownNode) {
        String zone = policy.topologyKeys().stream().findFirst().orElse(ZONE);
        return Comparator.comparing((NodeProgress node) -> !node.unavailable())
                .thenComparing(node -> node.failure().isEmpty())
                .thenComparing(node -> node.name().equals(ownNode))
                .thenComparing(
                        node -> node.node().meta().labels().get(zone), Comparator.nullsLast(Comparator.naturalOrder()))
                .thenComparing(node -> node.startedAt().orElse(Instant.MIN))
                .thenComparing(node -> node.node().meta().created())
                .thenComparing(NodeProgress::name);
    }
}
