package dev.drover.tests.simulation;

import static dev.drover.tests.simulation.Script.UNLIMITED;
import static dev.drover.tests.simulation.Script.policy;
import static dev.drover.tests.simulation.Tree.file;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.model.node.NodeAnnotations;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class JoiningTest {
    private final Script script = new Script().settled(List.of("a", "b"), UNLIMITED, file("a", "1"));
    private final String good = configOf("a");

    private String configOf(String node) {
        return script.store.nodes.get(node).annotation(NodeAnnotations.CURRENT_CONFIG);
    }

    @Test
    void whileARolloutHasFailedANewNodeTakesTheLastGoodConfig() {
        script.daemons.failing.add("a");
        script.push(UNLIMITED, file("a", "2")).roll().node("new").roll();

        assertThat(configOf("new")).isEqualTo(good);
        assertThat(script.status()).startsWith("failure");
        assertThat(script.push(UNLIMITED, file("a", "1")).roll().daemons.reboots)
                .containsExactly("a", "new");
    }

    @Test
    void soDoesOneDuringTheCanariesAndItFollowsInItsTurn() {
        script.push(policy("canary: {soak: 10m}"), file("a", "2"))
                .roll()
                .node("new")
                .roll();
        assertThat(configOf("new")).isEqualTo(good);

        assertThat(script.after(Duration.ofMinutes(10)).roll().status()).isEqualTo("success worker: 3/3 nodes");
    }

    @Test
    void oneThatIsJoiningWhenTheSoakEndsIsNotTurnedRound() {
        script.push(policy("canary: {soak: 10m}"), file("a", "2"))
                .roll()
                .node("new")
                .step();
        script.stalled.add("new");

        script.after(Duration.ofMinutes(10));

        assertThat(script.store.nodes.get("new").annotation(NodeAnnotations.DESIRED_CONFIG))
                .isEqualTo(good);
    }

    @Test
    void pastTheCanariesANewNodeTakesTheTargetInOneReboot() {
        script.push(policy("canary: {soak: 10m}"), file("a", "2"))
                .roll()
                .stalled
                .add("b");

        script.after(Duration.ofMinutes(10)).node("new").roll();

        assertThat(configOf("new")).isEqualTo(configOf("a")).isNotEqualTo(good);
    }

    @Test
    void oneThatFailsOnTheLastGoodConfigIsNotSentThereAgainAndAgain() {
        script.daemons.failing.addAll(List.of("a", "new"));

        script.push(UNLIMITED, file("a", "2")).roll().node("new").roll();

        assertThat(script.daemons.reboots).containsExactly("a", "new");
    }

    @Test
    void fiftyAreConfiguredSideBySideInAFreeze() {
        script.push(policy(Script.FREEZE), file("a", "1"));
        IntStream.range(0, 50).forEach(node -> script.node("new" + node));

        assertThat(script.decide().starts).hasSize(50);
        assertThat(script.roll().daemons.reboots).hasSize(50).doesNotHaveDuplicates();
    }

    @Test
    void oneWithAPodThatMayNotBeEvictedWaitsInsteadOfBeingCordonedAgainAndAgain() {
        script.pods.withBarePod.add("new");
        script.node("new");

        IntStream.range(0, 10).forEach(step -> script.step());

        assertThat(script.starts).isEmpty();
        script.pods.withBarePod.clear();
        assertThat(script.roll().daemons.reboots).containsExactly("new");
    }

    @Test
    void theyDoNotRaiseTheShareOfServingNodesThatMayBeOut() {
        IntStream.range(0, 10).forEach(node -> script.node("new" + node).stalled.add("new" + node));
        script.decide().push(UNLIMITED, Tree.pool("worker", "maxUnavailable: '50%'"), file("a", "2"));

        assertThat(script.starts).contains("a").doesNotContain("b");
    }

    @Test
    void aFailureOnTheLastGoodConfigKeepsNoOtherNodeFromTheTarget() {
        script.daemons.failing.add("new");
        script.push(policy("canary: {soak: 10m}"), file("a", "2"))
                .roll()
                .node("new")
                .roll();
        assertThat(script.status()).startsWith("pending");

        assertThat(script.after(Duration.ofMinutes(10)).roll().status()).startsWith("failure worker: node new failed");
        assertThat(script.deleteNode("new").status()).isEqualTo("success worker: 2/2 nodes");
    }
}
