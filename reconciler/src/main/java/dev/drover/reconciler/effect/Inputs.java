package dev.drover.reconciler.effect;

import dev.drover.model.node.Outage;
import dev.drover.reconciler.state.ClusterState;
import dev.drover.reconciler.state.Reporting;
import dev.drover.reconciler.state.SourceState;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * Everything that one pass decides from.
 *
 * @param refused objects whose last write the API server refused for a reason that a retry will not mend (403, 413, 422
 *     and the like, but no conflict, throttling or outage), with its message; an entry goes when its write succeeds or
 *     is no longer asked for
 * @param outages the last few, oldest first
 * @param ownNode the node that hosts this reconciler, or empty
 */
public record Inputs(
        ClusterState cluster,
        SourceState source,
        Reporting reporting,
        TaskResults results,
        Map<Write.Ref, String> refused,
        List<Outage> outages,
        String ownNode,
        Instant now) {
    public Inputs with(SourceState other) {
        return new Inputs(cluster, other, reporting, results, refused, outages, ownNode, now);
    }
}
