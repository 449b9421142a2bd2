package dev.drover.reconciler.decide.schedule;

import static dev.drover.reconciler.decide.Fixtures.NOW;
import static dev.drover.reconciler.decide.Fixtures.OLD;
import static dev.drover.reconciler.decide.Fixtures.failed;
import static dev.drover.reconciler.decide.Fixtures.idle;
import static dev.drover.reconciler.decide.Fixtures.node;
import static dev.drover.reconciler.decide.Fixtures.progress;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.model.node.NodeAnnotations;
import dev.drover.policy.PoolPolicy;
import dev.drover.reconciler.engine.NodeProgress;
import dev.drover.reconciler.state.NodeState;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class NodeOrderTest {
    private static NodeState inZone(String name, String zone) {
        return node(name, OLD, Map.of("topology.kubernetes.io/zone", zone));
    }

    private static List<String> order(String ownNode, NodeState... nodes) {
        return progress(nodes).stream()
                .sorted(NodeOrder.of(PoolPolicy.of("worker", List.of()), ownNode))
                .map(NodeProgress::name)
                .toList();
    }

    @Test
    void failedNodesGoFirstThenZoneByZoneAndTheReconcilersOwnLast() {
        assertThat(order(
                        "own",
                        inZone("own", "a"),
                        idle("nowhere"),
                        inZone("in-b", "b"),
                        inZone("in-a", "a"),
                        failed("z")))
                .containsExactly("z", "in-a", "in-b", "nowhere", "own");
    }

    @Test
    void theNodeThatWasUpdatedLongestAgoGoesFirst() {
        NodeState recent = idle("a").annotated(NodeAnnotations.STARTED_AT, NOW.toString());
        NodeState earlier = idle("b")
                .annotated(NodeAnnotations.STARTED_AT, NOW.minusSeconds(60).toString());

        assertThat(order("", recent, earlier, idle("never"))).containsExactly("never", "b", "a");
    }
}
