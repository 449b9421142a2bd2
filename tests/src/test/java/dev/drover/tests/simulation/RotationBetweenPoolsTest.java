package dev.drover.tests.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.model.config.Pool;
import dev.drover.model.node.NodeAnnotations;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A rotation is recorded under the applied commit, but that commit neither vouches for it nor is to blame for it. */
class RotationBetweenPoolsTest {
    private static final String BLUE_LOGIN = loginOf("blue");
    private static final String GREEN_LOGIN = loginOf("green");

    private final Script script = new Script()
            .node("w")
            .node("b", Pool.NODE_ROLE_PREFIX + "blue", "")
            .node("g", Pool.NODE_ROLE_PREFIX + "green", "");

    private static String loginOf(String role) {
        return SecretKeeper.CONFIG.replace("65-login", "65-login-" + role).replace("role: worker", "role: " + role);
    }

    private static String[] commit(String... documents) {
        return Stream.concat(
                        Stream.of(Script.UNLIMITED, Tree.customPool("blue"), Tree.customPool("green")),
                        Stream.of(documents))
                .toArray(String[]::new);
    }

    private static String policy(String pool, String fields) {
        return "{apiVersion: drover.dev/v1, kind: RolloutPolicy, metadata: {name: of-%s}, spec: {pools: [%s], %s}}\n"
                .formatted(pool, pool, fields);
    }

    private Script rotate(String value) {
        return script.secret("login", SecretKeeper.secret("uid", true, value));
    }

    @Test
    void onePoolTriesItFirstThoughAnotherHasVerifiedTheCommit() {
        rotate("first").push(commit(BLUE_LOGIN, GREEN_LOGIN)).roll();
        script.push(commit(BLUE_LOGIN, GREEN_LOGIN, Tree.file("motd", "1")))
                .roll()
                .fromHere();

        assertThat(rotate("second").starts).hasSize(1);
        assertThat(script.roll().starts).containsExactlyInAnyOrder("b", "g");
    }

    @Test
    void aFailedCommitDoesNotHoldTheRotationOfAPoolThatRunsIt() {
        rotate("first").push(commit(BLUE_LOGIN)).roll();
        script.push(commit(BLUE_LOGIN, Tree.config("70-green", "green", "/etc/green", "bad", "")))
                .fail("g")
                .fromHere();

        assertThat(rotate("second").starts).containsExactly("b");
        assertThat(script.events).noneMatch(event -> event.contains("failed on pool"));
    }

    @Test
    void aFailedRotationHoldsTheOtherPoolsAndBlamesNoCommit() {
        rotate("first").push(commit(BLUE_LOGIN, GREEN_LOGIN)).roll().fromHere();

        rotate("bad").fail("b").push(commit(BLUE_LOGIN, GREEN_LOGIN));

        assertThat(script.starts).containsExactly("b");
        assertThat(script.newestRollout("green").status().message())
                .contains("the rotation of Secret login/password failed on pool blue");
        assertThat(script.status())
                .startsWith("failure")
                .doesNotContain("commit c1")
                .contains("rotation of Secret login/password");
    }

    @Test
    void aThirdValueMendsAFailedPoolThatGoesAfterAnother() {
        rotate("first")
                .push(commit(BLUE_LOGIN, GREEN_LOGIN, policy("green", "after: [blue]")))
                .roll();
        rotate("bad").answer().fail("g").fromHere();

        assertThat(rotate("mended").answer().starts).containsExactly("b", "g");
    }

    @Test
    void aConfigGoesAheadOfARotationThatAnotherPoolHasTaken() {
        String harmless = Tree.disruption("/etc/keys", "type: None");
        String frozen = policy("worker", Script.FREEZE);
        rotate("first")
                .push(commit(SecretKeeper.CONFIG, harmless, Tree.file("keys", "1")))
                .roll();
        script.push(commit(SecretKeeper.CONFIG, harmless, frozen, Tree.file("keys", "1")))
                .roll();
        rotate("second")
                .roll()
                .push(commit(SecretKeeper.CONFIG, harmless, frozen, Tree.file("keys", "2")))
                .roll()
                .fromHere();

        script.expedite("worker", "keys").roll();

        assertThat(script.starts).containsExactly("w");
        assertThat(script.daemons.reboots).isEmpty();
        assertThat(script.store
                        .configs
                        .get(script.store.nodes.get("w").annotation(NodeAnnotations.CURRENT_CONFIG))
                        .json()
                        .toString())
                .contains(SecretKeeper.encoded("first"));
    }
}
