package dev.drover.reconciler.decide.snapshot;

import static dev.drover.reconciler.decide.Fixtures.NEW;
import static dev.drover.reconciler.decide.Fixtures.NOW;
import static dev.drover.reconciler.decide.Fixtures.failed;
import static dev.drover.reconciler.decide.Fixtures.idle;
import static dev.drover.reconciler.decide.Fixtures.inputs;
import static dev.drover.reconciler.decide.Fixtures.progress;
import static dev.drover.reconciler.decide.Fixtures.rollout;
import static dev.drover.reconciler.decide.Fixtures.updated;
import static dev.drover.reconciler.decide.Fixtures.updating;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.model.kind.PoolRollout;
import dev.drover.model.kind.PoolRollout.Phase;
import dev.drover.model.kind.PoolRolloutStatus;
import dev.drover.model.node.Outage;
import dev.drover.policy.PoolPolicy;
import dev.drover.reconciler.engine.PoolObservation;
import dev.drover.reconciler.engine.ProgressDeadline;
import dev.drover.reconciler.engine.builtin.BuiltinEngine;
import dev.drover.reconciler.state.NodeState;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class RolloutProgressTest {
    private static final Duration DEADLINE = Duration.ofMinutes(30);

    private Instant now = NOW;
    private List<Outage> outages = List.of();
    private boolean confirmed = true;

    private PoolRollout advance(PoolRollout rollout, NodeState... nodes) {
        return new RolloutProgress(
                        PoolObservation.of(NEW, progress(nodes), confirmed),
                        PoolPolicy.of("worker", List.of()),
                        new ProgressDeadline(Optional.of(DEADLINE), outages),
                        new BuiltinEngine(),
                        inputs(now, nodes))
                .advance(rollout);
    }

    private Phase phase(NodeState... nodes) {
        return advance(rollout(Phase.PROGRESSING), nodes).status().phase();
    }

    @Test
    void itSucceedsOnlyWhenEveryNodeHasVerifiedAndThePoolAgrees() {
        assertThat(phase(updated("a"), updating("b"))).isEqualTo(Phase.PROGRESSING);
        assertThat(phase(updated("a"), idle("b"))).isEqualTo(Phase.PROGRESSING);
        assertThat(phase(updated("a"), updated("b"))).isEqualTo(Phase.SUCCEEDED);

        confirmed = false;
        assertThat(phase(updated("a"), updated("b"))).isEqualTo(Phase.PROGRESSING);
    }

    @Test
    void aFailedNodeFailsItUntilARetry() {
        PoolRollout halted = advance(rollout(Phase.PROGRESSING), failed("a"));
        assertThat(halted.status().message()).isEqualTo("node a failed: app.service failed");
        assertThat(advance(halted, idle("a")).status().phase()).isEqualTo(Phase.FAILED);

        assertThat(advance(halted.with(halted.spec().retried()), failed("a"))
                        .status()
                        .phase())
                .isEqualTo(Phase.PROGRESSING);
    }

    @Test
    void theDeadlineLeavesOutTheTimeInWhichDroverCouldNotAct() {
        now = NOW.plus(DEADLINE);
        assertThat(phase(updating("a"))).isEqualTo(Phase.FAILED);

        outages = List.of(new Outage(NOW.minusSeconds(600), NOW.plusSeconds(60)));
        assertThat(phase(updating("a"))).isEqualTo(Phase.PROGRESSING);

        now = now.plusSeconds(60);
        assertThat(phase(updating("a"))).isEqualTo(Phase.FAILED);
    }

    @Test
    void aLaterFailureIsReportedAndReopensNothing() {
        PoolRolloutStatus status =
                advance(rollout(Phase.SUCCEEDED), updated("a"), failed("b")).status();

        assertThat(status.phase()).isEqualTo(Phase.SUCCEEDED);
        assertThat(status.reportsFailure()).isTrue();
    }

    @Test
    void aStartedNodeThatVanishesIsLostUntilAnotherVerifies() {
        PoolRollout started = advance(rollout(Phase.PROGRESSING), updating("a"), idle("b"), idle("c"));

        PoolRollout lost = advance(started, updating("b"), idle("c"));
        assertThat(lost.status().progress().lost()).containsExactly("a");

        assertThat(advance(lost, updated("b"), idle("c")).status().progress().lost())
                .isEmpty();
    }
}
