package dev.drover.reconciler.decide.snapshot;

import dev.drover.model.change.Disruption;
import dev.drover.model.kind.PoolRollout;
import dev.drover.model.kind.PoolRollout.StartedNode;
import dev.drover.reconciler.engine.NodeProgress;
import dev.drover.reconciler.state.ClusterState;
import dev.drover.reconciler.state.NodeState;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Remembers the nodes that a rollout is disrupting, so that one which is deleted on the way leaves a trace. */
public final class StartedNodes {
    /** Keeps the PoolRollout small. Further nodes are named as these finish. */
    private static final int MOST = 200;

    private StartedNodes() {}

    public static List<StartedNode> of(Stream<NodeProgress> nodes) {
        return nodes.map(node -> identity(node.node())).limit(MOST).toList();
    }

    static List<StartedNode> underWay(RolloutGoal goal, List<NodeProgress> nodes) {
        return of(goal.started(nodes).filter(node -> node.disruption() != Disruption.NONE && !goal.isMetBy(node)));
    }

    /** The nodes that were deleted unverified since one last verified the target. */
    static List<String> lost(RolloutGoal goal, List<NodeProgress> nodes, ClusterState cluster) {
        PoolRollout.Progress before = goal.rollout().status().progress();
        if (before.started().isEmpty()) {
            return before.lost();
        }
        Set<StartedNode> started = Set.copyOf(before.started());
        boolean oneVerified =
                nodes.stream().anyMatch(node -> goal.isMetBy(node) && started.contains(identity(node.node())));
        Set<StartedNode> gone = new LinkedHashSet<>(before.started());
        cluster.nodes().forEach(node -> gone.remove(identity(node)));
        return Stream.concat(
                        oneVerified ? Stream.empty() : before.lost().stream(),
                        gone.stream().map(StartedNode::name))
                .limit(MOST)
                .toList();
    }

    private static StartedNode identity(NodeState node) {
        return new StartedNode(node.name(), node.meta().uid());
    }
}
