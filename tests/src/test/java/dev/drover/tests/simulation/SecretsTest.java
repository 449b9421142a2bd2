package dev.drover.tests.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.model.change.Disruption;
import dev.drover.model.config.MachineConfig;
import dev.drover.model.kind.PoolRollout;
import dev.drover.model.node.NodeAnnotations;
import dev.drover.reconciler.state.NodeSecrets;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files from Secrets, on the builtin engine. */
class SecretsTest {
    private static final String LOGIN = SecretKeeper.CONFIG;
    private static final String FROZEN =
            Script.policy("freezes: [{from: '2020-01-01T00:00:00Z', until: '2100-01-01T00:00:00Z'}]");

    private final Script script = new Script().node("a").node("b");

    private static NodeSecrets.Entry password(String value) {
        return SecretKeeper.secret("uid", true, value);
    }

    private Script running(String policy) {
        return script.secret("login", password("first"))
                .push(Script.UNLIMITED, LOGIN)
                .finish()
                .push(policy, LOGIN)
                .finish()
                .fromHere();
    }

    private String target() {
        return script.store.pools.get("worker").target().name();
    }

    private String stored(String config) {
        return script.store.configs.get(config).json().toString();
    }

    @Test
    void aRotationStaysOutOfTheClusterUntilThePolicyAdmitsIt() {
        running(FROZEN).secret("login", password("second")).finish();

        PoolRollout held = script.newestRollout("worker");
        assertThat(held.status().message()).contains("freeze");
        assertThat(held.spec().summary().rotation()).contains("rotation of Secret login/password");
        assertThat(held.spec().summary().subject())
                .as("the commit is not its cause")
                .isEmpty();
        assertThat(script.store.configs.keySet())
                .allSatisfy(name -> assertThat(stored(name)).doesNotContain(SecretKeeper.encoded("second")));
        assertThat(script.starts).isEmpty();

        script.restart().override("worker").finish();
        assertThat(script.starts).containsExactly("a", "b");
        assertThat(stored(target())).contains(SecretKeeper.encoded("second"));
        assertThat(script.store.repository().status().applied().deferred()).isEmpty();
    }

    @Test
    void aRotationThatIsTakenBackWhileHeldTouchesNoNode() {
        running(FROZEN)
                .secret("login", password("second"))
                .secret("login", password("first"))
                .finish();

        assertThat(script.newestRollout("worker").status().phase()).isEqualTo(PoolRollout.Phase.SUPERSEDED);
        assertThat(script.starts).isEmpty();
        assertThat(script.store.repository().status().applied().deferred()).isEmpty();
    }

    @Test
    void theOldValueRevertsAFailedRotationEvenInAFreezeAndFromANewSecret() {
        running(FROZEN);
        String good = target();
        script.secret("login", password("second")).override("worker").fail("a");

        script.secret("login", SecretKeeper.secret("made again", true, "first")).finish();

        assertThat(target()).isEqualTo(good);
        assertThat(script.newestRollout("worker").status().revert()).isTrue();
    }

    @Test
    void noFurtherNodeTakesACommitWhoseRevertWaitsTogetherWithARotation() {
        String manual = Script.policy("approval: Manual");
        running(manual)
                .push(manual, LOGIN, Tree.config("70-motd", "worker", "/etc/motd", "regretted", ""))
                .approve("worker");
        assertThat(script.starts).containsExactly("a");

        script.secret("login", password("second")).push(manual, LOGIN).finish();

        assertThat(script.newestRollout("worker").status().phase()).isEqualTo(PoolRollout.Phase.HELD);
        assertThat(script.starts).containsExactly("a");
        assertThat(script.approve("worker").finish().starts).containsExactlyInAnyOrder("a", "a", "b");
    }

    @Test
    void aRotationGoesOnWhileTheNextOneWaits() {
        running(Script.policy("approval: Manual"))
                .secret("login", password("second"))
                .approve("worker");

        script.secret("login", password("third")).finish();

        assertThat(script.newestRollout("worker").status().phase()).isEqualTo(PoolRollout.Phase.HELD);
        assertThat(script.starts).containsExactly("a", "b");
    }

    @Test
    void aSecretThatIsMadeAgainKeepsTheNameEvenIfGitsConfigIsLostToo() {
        running(Script.UNLIMITED);
        String before = target();

        script.deleteSecret("login").restart().secret("login", SecretKeeper.secret("another", true, "first"));
        script.delete(MachineConfig.KIND, "65-login").finish();

        assertThat(target()).isEqualTo(before);
        assertThat(script.starts).isEmpty();
    }

    @Test
    void theNameCannotBeWorkedOutFromTheValue() {
        running(Script.UNLIMITED);
        Script guess = new Script()
                .node("a")
                .secret("login", SecretKeeper.secret("a guess", true, "first"))
                .push(Script.UNLIMITED, LOGIN)
                .finish();
        String withAnotherSalt = guess.store.pools.get("worker").target().name();
        guess.push(Script.UNLIMITED, LOGIN.replace("secret:login/password", "data:,first"))
                .finish();

        assertThat(List.of(
                        target(),
                        withAnotherSalt,
                        guess.store.pools.get("worker").target().name()))
                .doesNotHaveDuplicates();
    }

    @Test
    void movingAValueFromGitToASecretDisruptsNothing() {
        script.push(Script.UNLIMITED, LOGIN.replace("secret:login/password", "data:,first"))
                .finish();

        script.secret("login", password("first")).push(FROZEN, LOGIN).finish();

        assertThat(script.status()).startsWith("success");
        assertThat(script.newestRollout("worker").status().disruption()).isEqualTo(Disruption.NONE);
        assertThat(stored(target())).contains("drover-secret=login");
    }

    @ParameterizedTest
    @CsvSource({
        "other, true, x, password, Secret login does not exist in drover-system",
        "login, false, x, password, Secret login lacks the label drover.dev/for-nodes=true",
        "login, true, x, token, Secret login has no key token",
        "login, true, '', password, Secret login has an empty key password"
    })
    void aCommitWaitsWholeForItsSecretAndItsRevertDoesNot(
            String name, boolean labelled, String value, String key, String why) {
        script.push(Script.UNLIMITED).finish().fromHere().secret(name, SecretKeeper.secret("uid", labelled, value));

        script.push(Script.UNLIMITED, LOGIN.replace("/password", "/" + key), Tree.file("motd", "hello"))
                .finish();

        assertThat(script.status()).isEqualTo("pending held: " + why);
        assertThat(script.store.configs).doesNotContainKeys("65-login", "motd");
        assertThat(script.push(Script.UNLIMITED).finish().status()).startsWith("success");
        assertThat(script.starts).isEmpty();
    }

    @Test
    void aDeletedSecretRemovesNoFileAndHoldsTheNextCommitUntilItIsBack() {
        running(Script.UNLIMITED)
                .deleteSecret("login")
                .restart()
                .delete(MachineConfig.KIND, "65-login")
                .finish();
        assertThat(stored("65-login")).contains(SecretKeeper.encoded("first"));
        assertThat(script.condition("ConfigValid").reason()).isEqualTo("SecretMissing");

        script.push(Script.UNLIMITED, LOGIN, Tree.file("motd", "hello")).finish();
        assertThat(script.status()).startsWith("pending held: Secret login");
        assertThat(script.starts).isEmpty();

        assertThat(script.secret("login", password("first")).finish().status()).startsWith("success");
        assertThat(script.starts).containsExactly("a", "b");
    }

    @Test
    void aRevertToASecretThatIsGoneTakesTheValueThatTheNodesHad() {
        running(Script.UNLIMITED);
        String good = target();
        script.secret("next", password("second"))
                .push(Script.UNLIMITED, LOGIN.replace("secret:login", "secret:next"))
                .fail("a");

        script.deleteSecret("login").restart().push(Script.UNLIMITED, LOGIN);
        assertThat(target()).isEqualTo(good);
        assertThat(script.annotate("a", NodeAnnotations.DESIRED_DRAIN, "uncordon-2")
                        .finish()
                        .status())
                .startsWith("success");
    }

    @Test
    void nothingMovesWhileTheAppliedCommitsValueIsNowhere() {
        running(Script.UNLIMITED).deleteSecret("login");
        script.store.configs.clear();

        script.restart().finish();

        assertThat(script.starts).isEmpty();
        assertThat(script.store.configs).doesNotContainKey("65-login");
        assertThat(script.condition("ConfigValid").message()).contains("Secret login does not exist");
    }

    @Test
    void aValueThatIsEditedInTheClusterIsPutBack() {
        running(FROZEN);
        String before = stored("65-login").replaceFirst(".*\"source\":\"([^\"]*)\".*", "$1");

        script.edit(
                        MachineConfig.KIND,
                        "65-login",
                        json -> json.withObject("/spec/config/storage/files/0/contents")
                                .put(
                                        "source",
                                        before.replace(SecretKeeper.encoded("first"), SecretKeeper.encoded("edited"))))
                .finish();

        assertThat(stored("65-login")).contains(before);
        assertThat(script.starts).isEmpty();
    }

    @Test
    void hostsAreAskedAboutAHeldValueThatTheyAreNotGiven() {
        running(FROZEN).secret("login", password("second")).finish();

        assertThat(script.store.nodes.get("a").annotation(NodeAnnotations.PREVIEW))
                .startsWith(script.newestRollout("worker").spec().to());
        assertThat(stored("rendered-worker-preview"))
                .contains("drover-secret=login")
                .doesNotContain(SecretKeeper.encoded("second"), "drover-salt");
    }

    @Test
    void aRotationGoesByItsOwnNameInTheEventsOfNodes() {
        running(Script.UNLIMITED).secret("login", password("second"));

        assertThat(script.store.nodes.get("a").annotation(NodeAnnotations.COMMIT))
                .isEqualTo("c2 rotation of Secret login/password");
    }

    @Test
    void whoeverApprovesSeesWhichSecretAFileTakes() {
        String manual = Script.policy("approval: Manual");
        running(manual).secret("next", password("second")).push(manual, LOGIN.replace("secret:login", "secret:next"));

        assertThat(script.newestRollout("worker")
                        .spec()
                        .summary()
                        .items()
                        .get(0)
                        .details())
                .containsExactly("content from secret:next/password");
    }

    @Test
    void aCommitThatOpensTheFileToOthersKeepsItsNameThoughARotationJoinsIt() {
        running(FROZEN).push(FROZEN, LOGIN.replace("mode: 420", "mode: 438")).secret("login", password("second"));

        assertThat(script.newestRollout("worker").spec().summary().title()).isEqualTo("a change");
    }
}
