package dev.drover.reconciler.engine.builtin;

import static dev.drover.reconciler.decide.Fixtures.NOW;
import static dev.drover.reconciler.decide.Fixtures.failed;
import static dev.drover.reconciler.decide.Fixtures.idle;
import static dev.drover.reconciler.decide.Fixtures.inputs;
import static dev.drover.reconciler.decide.Fixtures.notReady;
import static dev.drover.reconciler.decide.Fixtures.progress;
import static dev.drover.reconciler.decide.Fixtures.updating;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.model.change.Disruption;
import dev.drover.model.node.NodeAnnotations;
import dev.drover.reconciler.effect.Effects;
import dev.drover.reconciler.engine.NodeProgress;
import dev.drover.reconciler.state.NodeState;
import java.util.List;
import org.junit.jupiter.api.Test;

class DrainHandshakeTest {
    private static final String DRAIN = NodeAnnotations.DRAIN_PREFIX + "1";
    private static final String UNCORDON = NodeAnnotations.UNCORDON_PREFIX + "1";

    private final Effects.Builder effects = new Effects.Builder();

    private NodeState answer(NodeState node, String request) {
        NodeState asking = node.annotated(NodeAnnotations.DESIRED_DRAIN, request);
        NodeProgress seen = progress(asking).get(0);
        return DrainHandshake.answer(
                        seen, new NodeHooks(seen, List.of(), inputs(NOW, asking, idle("other")), effects), false)
                .node();
    }

    @Test
    void anUpdateThatWasAdmittedWithoutADrainGetsNone() {
        NodeState node = updating("a").annotated(NodeAnnotations.DISRUPTION, Disruption.RESTART.toString());

        assertThat(answer(node, DRAIN).unschedulable()).isFalse();
        assertThat(DrainHandshake.mayDrain(progress(node).get(0))).isFalse();
    }

    @Test
    void onlyAReadyNodeInAnOpenAttemptIsUncordoned() {
        NodeState lifted = answer(Cordons.set(updating("a")), UNCORDON);
        assertThat(lifted.unschedulable()).isFalse();
        assertThat(lifted.meta().annotations())
                .doesNotContainKeys(NodeAnnotations.SCALE_DOWN_GUARDS.toArray(String[]::new));

        assertThat(answer(Cordons.set(notReady(updating("a"))), UNCORDON).unschedulable())
                .isTrue();
        assertThat(answer(Cordons.set(failed("a")), UNCORDON).unschedulable()).isTrue();
    }

    @Test
    void anothersCordonOutlastsTheUpdate() {
        NodeState answered = answer(updating("a").withUnschedulable(true), UNCORDON);

        assertThat(answered.awaitsUncordon()).isFalse();
        assertThat(answered.unschedulable()).isTrue();
    }
}
