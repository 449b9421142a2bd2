package dev.drover.reconciler.decide.schedule;

import static dev.drover.reconciler.decide.Fixtures.failed;
import static dev.drover.reconciler.decide.Fixtures.idle;
import static dev.drover.reconciler.decide.Fixtures.notReady;
import static dev.drover.reconciler.decide.Fixtures.progress;
import static dev.drover.reconciler.decide.Fixtures.updating;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.model.change.Disruption;
import dev.drover.model.kind.PoolRollout;
import dev.drover.reconciler.decide.Fixtures;
import dev.drover.reconciler.engine.Dispatch;
import dev.drover.reconciler.engine.NodeProgress;
import dev.drover.reconciler.state.NodeState;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnavailableLimitTest {
    private static final int ONE = 1;

    private static Dispatch.Start start(NodeProgress node, Disruption disruption) {
        return new Dispatch.Start(
                node, Fixtures.rollout(PoolRollout.Phase.PROGRESSING), Fixtures.NEW, disruption, false);
    }

    /** For the first of these nodes. */
    private static boolean hasRoom(Disruption disruption, NodeState... pool) {
        List<NodeProgress> nodes = progress(pool);
        return UnavailableLimit.of(ONE, nodes).hasRoomFor(start(nodes.get(0), disruption));
    }

    @Test
    void eachStartTakesASlot() {
        List<NodeProgress> nodes = progress(idle("a"), idle("b"));
        UnavailableLimit slots = UnavailableLimit.of(ONE, nodes);
        assertThat(slots.hasRoomFor(start(nodes.get(1), Disruption.REBOOT))).isTrue();

        slots.take(start(nodes.get(0), Disruption.REBOOT));

        assertThat(slots.hasRoomFor(start(nodes.get(1), Disruption.REBOOT))).isFalse();
    }

    @Test
    void nodesThatAreUpdatingNotReadyCordonedOrFailedKeepASoundOneFromRebooting() {
        assertThat(List.of(updating("b"), notReady(idle("b")), idle("b").withUnschedulable(true), failed("b")))
                .noneMatch(other -> hasRoom(Disruption.REBOOT, idle("a"), other))
                .allMatch(other -> hasRoom(Disruption.NONE, idle("a"), other));
    }

    @Test
    void aCordonedNodeStillServesSoItKeepsNoRestartWaiting() {
        assertThat(hasRoom(Disruption.RESTART, idle("a"), idle("b").withUnschedulable(true)))
                .isTrue();
        assertThat(hasRoom(Disruption.RESTART, idle("a"), notReady(idle("b")))).isFalse();
    }

    @Test
    void failedNodesDoNotWaitForEachOther() {
        assertThat(hasRoom(Disruption.REBOOT, failed("a"), failed("b"))).isTrue();
    }

    @ParameterizedTest
    @CsvSource({"1, 1", "2, 1", "3, 1", "4, 1", "5, 2", "7, 3"})
    void theControlPlaneKeepsItsMajority(int nodes, int atOnce) {
        NodeState[] masters =
                IntStream.range(0, nodes).mapToObj(i -> idle("m" + i)).toArray(NodeState[]::new);

        assertThat(UnavailableLimit.ofControlPlane(progress(masters)).limit()).isEqualTo(atOnce);
    }

    @Test
    void nodesCrowdARolloutOutOnlyWhileNoneIsUpdatingAndItNeedsASlot() {
        List<NodeProgress> stuck = progress(idle("a"), notReady(idle("b")));

        assertThat(UnavailableLimit.nodesFillingLimit(Disruption.REBOOT, ONE, stuck))
                .extracting(NodeProgress::name)
                .containsExactly("b");
        assertThat(UnavailableLimit.nodesFillingLimit(Disruption.NONE, ONE, stuck))
                .isEmpty();
        assertThat(UnavailableLimit.nodesFillingLimit(
                        Disruption.REBOOT, ONE, progress(idle("a"), notReady(updating("b")))))
                .isEmpty();
    }
}
