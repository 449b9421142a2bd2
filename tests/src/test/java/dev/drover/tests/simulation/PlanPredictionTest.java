package dev.drover.tests.simulation;

import static dev.drover.tests.simulation.Script.UNLIMITED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.model.Checked;
import dev.drover.model.config.Pool;
import dev.drover.model.plan.Plan;
import dev.drover.model.plan.PlanText;
import dev.drover.model.secret.Secrecy;
import dev.drover.model.text.Palette;
import dev.drover.reconciler.engine.builtin.BuiltinEngine;
import dev.drover.reconciler.plan.ChangePlanner;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a plan says of a change, beside what the reconciler then does with it. */
class PlanPredictionTest {
    private static final String MANUAL = policy("pools: [worker], approval: Manual");

    private final Script script = new Script()
            .node("master-0", Pool.NODE_ROLE_PREFIX + "master", "")
            .node("worker-0")
            .node("worker-1", Pool.NODE_ROLE_PREFIX + "infra", "");
    private List<String> head = List.of();

    private static String policy(String spec) {
        return "{apiVersion: drover.dev/v1, kind: RolloutPolicy, metadata: {name: more}, spec: {" + spec + "}}\n";
    }

    private static String file(String role, String text) {
        return Tree.config("50-" + role, role, "/etc/" + role, text, "");
    }

    private void merge(String... documents) {
        head = List.of(documents);
        script.starts.clear();
        script.push(documents).finish();
    }

    /** Plans the change, and then merges it. */
    private String planAndMerge(String... documents) {
        Plan plan = ChangePlanner.against(
                new BuiltinEngine(),
                script.store.state(),
                script.pods.blockedNodes(false),
                Tree.parse(head),
                Checked.of(Tree.parse(List.of(documents)), List.of()),
                script.store.repository().status().commits().get(0).seenAt().plusSeconds(60),
                Secrecy.HIDE);
        merge(documents);
        return PlanText.of(plan, Palette.PLAIN);
    }

    private void start(String policy) {
        merge(UNLIMITED, file("master", "1"), file("worker", "1"));
        merge(UNLIMITED, policy, file("master", "1"), file("worker", "1"));
    }

    @Test
    void aChangeThatRemovesItsOwnHoldSaysSoAndRolls() {
        start(MANUAL);

        assertThat(planAndMerge(UNLIMITED, file("master", "1"), file("worker", "2")))
                .startsWith("Reboots 2 worker nodes")
                .contains("removes the hold \"needs approval\"", "Policy: admitted", "Nodes: 2, one at a time")
                .doesNotContain("held:");
        assertThat(script.starts).hasSize(2);
    }

    @Test
    void aChangeThatAddsAHoldIsHeldByIt() {
        start(policy("drift: Report"));

        assertThat(planAndMerge(UNLIMITED, MANUAL, file("master", "1"), file("worker", "2")))
                .contains("Policy: held: needs approval");
        assertThat(script.starts).isEmpty();
    }

    @Test
    void aChangeWaitsBehindAnEarlierCommitThatIsHeldOnAnotherPool() {
        start(MANUAL);
        merge(UNLIMITED, MANUAL, file("master", "1"), file("worker", "2"));

        assertThat(planAndMerge(UNLIMITED, MANUAL, file("master", "2"), file("worker", "2")))
                .startsWith("Reboots 1 master node")
                .contains("held: needs approval, behind commit c3", "pool worker waits")
                .doesNotContain("starting on merge");
        assertThat(script.starts).isEmpty();
    }

    @Test
    void aChangeOfPolicyAloneThatSetsAnEarlierCommitOffNamesItsReboots() {
        start(MANUAL);
        merge(UNLIMITED, MANUAL, file("master", "2"), file("worker", "2"));

        assertThat(planAndMerge(UNLIMITED, file("master", "2"), file("worker", "2")))
                .startsWith("Reboots 1 master and 2 worker nodes")
                .contains("Caused by: /etc/worker (from commit c3)", "Caused by: /etc/master (from commit c3)");
        assertThat(script.starts).hasSize(3);
    }

    @Test
    void thePaceIsThatOfTheStrictestLimit() {
        String two = Tree.pool("worker", "maxUnavailable: 2");
        start(two);

        assertThat(planAndMerge(UNLIMITED, two, file("master", "1"), file("worker", "2")))
                .contains("Nodes: 2, up to 2 at a time");
        assertThat(planAndMerge(UNLIMITED, two, policy("maxUnavailable: 1"), file("master", "1"), file("worker", "3")))
                .contains("Nodes: 2, one at a time");
        assertThat(planAndMerge(
                        UNLIMITED,
                        two,
                        policy("pools: [worker], maxUnavailable: 50%"),
                        file("master", "1"),
                        file("worker", "4")))
                .contains("Nodes: 2, one at a time");
    }

    @Test
    void aMoveBetweenPoolsIsNamedAsTheCauseOfItsReboot() {
        String infra = Tree.customPool("infra");
        merge(UNLIMITED, infra, file("worker", "1"), file("infra", "1"));

        assertThat(planAndMerge(UNLIMITED, file("worker", "1")))
                .contains("Pool worker: reboot", "Caused by: the move of nodes into this pool");
    }

    @Test
    void aChangeCannotPermitItself() {
        start(policy("forbid: {paths: [/etc/worker]}"));

        assertThat(planAndMerge(UNLIMITED, file("master", "1"), file("worker", "2")))
                .startsWith("Cannot be applied");
    }
}
