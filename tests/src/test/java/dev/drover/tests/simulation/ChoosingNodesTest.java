package dev.drover.tests.simulation;

import static dev.drover.tests.simulation.Script.UNLIMITED;
import static dev.drover.tests.simulation.Script.policy;
import static dev.drover.tests.simulation.Tree.file;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.model.config.Pool;
import dev.drover.model.kind.BlockedNode;
import dev.drover.model.node.NodeAnnotations;
import dev.drover.reconciler.effect.Task;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ChoosingNodesTest {
    private static final String ZONE = "topology.kubernetes.io/zone";

    private final Script script = new Script();

    private static String atATime(int nodes) {
        return Tree.pool("worker", "maxUnavailable: " + nodes);
    }

    private void start(int slots, String policy, String... nodes) {
        script.settled(List.of(nodes), UNLIMITED, atATime(slots), file("a", "1"));
        script.stalled.addAll(script.store.nodes.keySet());
        script.edit(Pool.KIND, "worker", pool -> pool.withObjectProperty("spec").put("paused", true));
        script.push(policy, atATime(slots), file("a", "2"));
    }

    private Script go() {
        script.stalled.clear();
        return script.edit(
                Pool.KIND, "worker", pool -> pool.withObjectProperty("spec").put("paused", false));
    }

    @Test
    void twoNodesThatNeedTheLastDisruptionOfABudgetNeverStartTogether() {
        start(2, UNLIMITED, "a", "b", "c", "d");
        script.pods.deploy("db", 1, true, List.of("a", "b"));

        assertThat(go().starts).containsExactly("a", "c");
        assertThat(script.roll().status()).startsWith("success");
        assertThat(script.pods.refusedOn).isEmpty();
    }

    @Test
    void soItIsAmongSoManyBudgetsThatTheyAreNotReadAgainForEachNode() {
        start(2, UNLIMITED, "a", "b", "c");
        IntStream.range(0, 600).forEach(app -> script.pods.deploy("idle" + app, 1, false, List.of()));
        script.pods.deploy("db", 1, true, List.of("a", "b"));

        assertThat(go().roll().starts).containsExactly("a", "c", "b");
        assertThat(script.asked).filteredOn(Task.ReadBudgets.class::isInstance).hasSize(1);
    }

    @Test
    void theNodesOfTheBusiestBudgetLead() {
        start(2, UNLIMITED, "a", "b", "x", "y", "z");
        script.pods.deploy("db", 1, true, List.of("x", "y", "z"));

        assertThat(go().starts).containsExactly("x", "a");
    }

    @Test
    void nodesThatLookBlockedGoLastAndOneAtATimeButAreTried() {
        start(3, UNLIMITED, "a", "b", "c", "d");
        script.pods.deploy("primary-a", 0, false, List.of("a"));
        script.pods.deploy("primary-b", 0, false, List.of("b"));

        go().roll();
        assertThat(script.starts).containsExactly("c", "d", "a");
        assertThat(script.newestRollout("worker").status().progress().blocked())
                .extracting(BlockedNode::node)
                .containsExactly("a", "b");

        script.pods.setBudget("primary-a", 1);
        assertThat(script.roll().cordoned()).containsExactly("b");
        script.pods.setBudget("primary-b", 1);
        assertThat(script.roll().status()).isEqualTo("success worker: 4/4 nodes");
    }

    @Test
    void aNodeThatCannotBeDrainedFailsTheRolloutOnlyWhenTheOthersHaveBeenTried() {
        start(1, policy("drain: {timeout: 2m}"), "a", "b", "c");
        script.pods.undrainable.add("a");

        go().roll().after(Duration.ofMinutes(2));
        assertThat(script.status()).startsWith("pending").contains("node a was not drained within 2m");

        script.roll();
        assertThat(script.daemons.reboots).containsExactly("b", "c");
        assertThat(script.status()).startsWith("failure worker: node a was not drained within 2m: in the way");
        assertThat(script.cordoned()).isEmpty();
    }

    @Test
    void aThirdDrainThatMissesItsDeadlineFailsTheRolloutAtOnce() {
        start(1, UNLIMITED, "a", "b", "c", "d");
        script.pods.undrainable.addAll(List.of("a", "b", "c", "d"));
        go();

        IntStream.range(0, 3).forEach(node -> script.roll().after(Duration.ofMinutes(30)));

        assertThat(script.roll().status()).startsWith("failure");
        assertThat(script.starts).doesNotContain("d");
    }

    @Test
    void aRefusedDrainMakesWayOnceForNodesThatCanGo() {
        start(1, UNLIMITED, "a", "b", "c");
        script.pods.undrainable.add("a");
        assertThat(go().roll().cordoned()).containsExactly("a");

        script.after(Duration.ofMinutes(5)).roll();

        assertThat(script.daemons.reboots).containsExactly("b", "c");
        assertThat(script.after(Duration.ofMinutes(6)).roll().cordoned()).containsExactly("a");
        script.pods.undrainable.clear();
        assertThat(script.roll().status()).startsWith("success");
    }

    @Test
    void aPodWithNoControllerKeepsItsNodeWaitingAndFailsNothing() {
        start(1, UNLIMITED, "a", "b");
        script.pods.withBarePod.add("a");

        go().roll().after(Duration.ofDays(2));

        assertThat(script.starts).containsExactly("b");
        assertThat(script.status())
                .isEqualTo("pending worker: 1/2 nodes; held: waiting for a pod (a: pod debug has no controller)");
        assertThat(script.push(policy("drain: {force: true}"), atATime(1), file("a", "2"))
                        .roll()
                        .status())
                .startsWith("success");
    }

    @Test
    void aDrainThatFindsSuchAPodIsCalledOff() {
        start(1, UNLIMITED, "a", "b");
        go().pods.withBarePod.add("a");

        script.roll();

        assertThat(script.pods.withBarePod).contains("a");
        assertThat(script.cordoned()).isEmpty();
        assertThat(script.daemons.reboots).containsExactly("b");
        assertThat(script.status()).startsWith("pending");
    }

    @Test
    void aControlPlaneThatWaitsForAPodLetsTheWorkersGo() {
        String master = Tree.config("m", "master", "/etc/m", "1", "");
        script.node("master", Pool.NODE_ROLE_PREFIX + "master", "").settled(List.of("a"), UNLIMITED, file("a", "1"));
        script.pods.withBarePod.add("master");

        assertThat(script.push(UNLIMITED, master, file("a", "2")).roll().daemons.reboots)
                .containsExactly("a");
    }

    @Test
    void eachDrainLeavesOneEvent() {
        start(1, UNLIMITED, "a", "b");

        assertThat(go().roll().events)
                .filteredOn(event -> event.startsWith("Drain"))
                .containsExactly("Drained node a: evicted no pod", "Drained node b: evicted no pod");
    }

    @Test
    void onlyOneValueOfTheTopologyIsOutAtATime() {
        script.node("a1", ZONE, "a").node("a2", ZONE, "a").node("b1", ZONE, "b").node("b2", ZONE, "b");
        start(3, policy("topology: {key: " + ZONE + "}"));

        assertThat(go().starts).containsExactly("a1", "a2");
        script.stalled.add("a2");
        assertThat(script.roll().starts).containsExactly("a1", "a2");
        script.stalled.clear();
        assertThat(script.roll().starts).containsExactly("a1", "a2", "b1", "b2");
    }

    @Test
    void aNodeThatIsDownKeepsOtherZonesWaitingUntilItIsSkipped() {
        script.node("a1", ZONE, "a").node("b1", ZONE, "b");
        start(2, policy("topology: {key: " + ZONE + "}"));
        script.ready("b1", false);

        assertThat(go().roll().status()).contains("held: topology (node b1 is out in " + ZONE + "=b)");
        assertThat(script.annotate("b1", NodeAnnotations.SKIP, "admin: dead")
                        .roll()
                        .status())
                .isEqualTo("success worker: 1/2 nodes, 1 skipped");
    }

    @Test
    void aRampDoublesEachWaveUpToMaxUnavailable() {
        start(
                5,
                policy("canary: {ramp: true}"),
                IntStream.range(10, 25).mapToObj(n -> "n" + n).toArray(String[]::new));
        List<Integer> waves = new ArrayList<>();

        for (go(); !script.updating().isEmpty(); script.answer()) {
            waves.add(script.updating().size());
        }

        assertThat(waves).containsExactly(1, 2, 4, 5, 3);
    }

    @Test
    void aNodeThatKuredHasCountsAsOut() {
        start(1, UNLIMITED, "a", "b");
        script.pods.lockedByKured.add("b");
        assertThat(go().roll().status()).contains("no room (b: kured is rebooting it)");

        script.annotate("b", NodeAnnotations.KURED_REBOOTING, "now")
                .pods
                .lockedByKured
                .clear();
        assertThat(script.roll().starts).isEmpty();
        assertThat(script.annotate("b", NodeAnnotations.KURED_REBOOTING, "")
                        .roll()
                        .status())
                .startsWith("success");
    }

    @Test
    void theCalendarBindsMilderChangesOnlyWhenToldTo() {
        String restart = Tree.disruption("/etc/a", "type: Restart, restart: {serviceName: a.service}");
        script.settled(List.of("a"), UNLIMITED, restart, file("a", "1"));

        assertThat(script.push(policy(Script.FREEZE), restart, file("a", "2"))
                        .roll()
                        .status())
                .startsWith("success");
        assertThat(script.push(policy(Script.FREEZE + ", calendarBinds: Restart"), restart, file("a", "3"))
                        .roll()
                        .status())
                .contains("held: freeze");
    }
}
