package dev.drover.reconciler.activity;

import dev.drover.reconciler.state.ClusterState;
import dev.drover.reconciler.state.NodeState;
import java.time.Instant;
import java.util.List;

/** Notices the ends of nodes' updates. Each engine leaves other traces of them. */
interface NodeUpdateReader {
    /**
     * The updates that have ended, and perhaps some that the log has already.
     *
     * @param changed the nodes whose annotations differ from the last state's; all of them in the first
     * @param first whether this is the first state, so that what it shows may have happened long ago
     */
    List<Activity> ended(List<NodeState> changed, ClusterState cluster, boolean first, Instant now);
}
