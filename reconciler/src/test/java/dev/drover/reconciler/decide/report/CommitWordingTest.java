package dev.drover.reconciler.decide.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.model.kind.CommitReport;
import dev.drover.model.kind.CommitReport.PoolReport;
import dev.drover.model.kind.CommitReport.Push;
import dev.drover.model.kind.CommitReport.State;
import dev.drover.reconciler.forge.client.CommitStatus;
import dev.drover.reconciler.state.Outcome;
import dev.drover.reconciler.state.Reporting;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

class CommitWordingTest {
    private static final Outcome INVALID = new Outcome(false, "InvalidConfig", "a.yaml:1: broken");

    private static CommitReport report(String commit, State state, String description, PoolReport... pools) {
        return new CommitReport(commit, "", "", Instant.EPOCH, state, description, List.of(pools), false);
    }

    private static PoolReport part(String pool, boolean changed, State state, String description) {
        return new PoolReport(pool, pool + "-r1", changed, state, description);
    }

    @Test
    void thePoolsThatTheCommitChangesLead() {
        assertThat(CommitSummary.describe(List.of(
                        part("infra", false, State.PENDING, "held: paused"),
                        part("master", false, State.PENDING, "held: paused"),
                        part("worker", true, State.PENDING, "1/3 nodes"))))
                .containsExactly("worker: 1/3 nodes", "infra, master: held: paused");
    }

    @Test
    void noStatusIsPostedWithoutText() {
        assertThat(CommitStatus.of("drover/prod", State.PENDING, " ", Optional.empty())
                        .description())
                .isEqualTo("pending");
    }

    @Test
    void aRefusalIsBlamedOnTheFirstCommitThatMetIt() {
        CommitReport head = report("cccc", State.PENDING, "");
        CommitReport first = report("aaaa", State.FAILURE, INVALID.message());
        CommitReport second = report("bbbb", State.FAILURE, CommitAtFault.ofRefusal(INVALID, head, List.of(first)));

        assertThat(CommitAtFault.ofRefusal(INVALID, head, List.of(head, second, first)))
                .isEqualTo("a.yaml:1: broken (since commit aaaa)");
    }

    @Test
    void butNotOnOneWithAnotherFaultOrOneThatWasAmendedAway() {
        CommitReport first = report("aaaa", State.FAILURE, INVALID.message());
        CommitReport amended = new CommitReport(
                "bbbb",
                "",
                "",
                Instant.EPOCH,
                State.PENDING,
                "",
                List.of(),
                false,
                List.of(),
                new Push(List.of(), List.of("aaaa")),
                "",
                CommitReport.Errors.NONE);
        CommitReport head = report("bbbb", State.PENDING, "");

        assertThat(List.of(
                        CommitAtFault.ofRefusal(INVALID, amended, List.of(first)),
                        CommitAtFault.ofRefusal(
                                INVALID, head, List.of(report("aaaa", State.FAILURE, "b.yaml:1: broken"))),
                        CommitAtFault.ofRefusal(
                                new Outcome(false, "Unverified", INVALID.message()), head, List.of(first))))
                .containsOnly(INVALID.message());
    }

    @Test
    void observeModeEndsWhatIsPendingAndKeepsWhatHasEnded() {
        PoolReport failed = part("master", true, State.FAILURE, "broke");
        CommitReport stopped = ObserveModeReports.stop(
                report("aaaa", State.FAILURE, "master: broke", failed, part("worker", true, State.PENDING, "1/3")),
                Reporting.UNKNOWN);
        CommitReport observation = report("aaaa", State.PENDING, "observing: would change no pool");

        assertThat(stopped.state()).isEqualTo(State.FAILURE);
        assertThat(stopped.pools()).extracting(PoolReport::state).containsExactly(State.FAILURE, State.SUPERSEDED);
        assertThat(ObserveModeReports.stop(stopped, new Reporting(Optional.empty(), Set.of(stopped)))
                        .reported())
                .isTrue();
        assertThat(ObserveModeReports.stop(observation, Reporting.UNKNOWN)).isEqualTo(observation);
    }
}
