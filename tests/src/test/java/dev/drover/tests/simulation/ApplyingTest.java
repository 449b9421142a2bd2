package dev.drover.tests.simulation;

import static dev.drover.tests.simulation.Script.UNLIMITED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.model.config.MachineConfig;
import dev.drover.model.config.Pool;
import dev.drover.model.kind.CommitReport;
import dev.drover.model.node.NodeAnnotations;
import dev.drover.reconciler.state.Ownership;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** How a commit's objects get into the cluster, and stay there. */
class ApplyingTest {
    private static final String SLOW = UNLIMITED.replace("settle: 0s", "settle: 1m");

    private final Script script =
            new Script().node("master-0", Pool.NODE_ROLE_PREFIX + "master", "").node("worker-0");

    private static String file(String name, String role, String text) {
        return Tree.config(name, role, "/etc/" + name, text, "");
    }

    private static String policy(String spec) {
        return "apiVersion: drover.dev/v1\nkind: RolloutPolicy\nmetadata: {name: more}\nspec: {" + spec + "}\n";
    }

    @Test
    void aMissingApprovalOnOnePoolKeepsEveryObjectOut() {
        String manual = policy("pools: [worker], approval: Manual");
        script.push(UNLIMITED, manual, file("m", "master", "1"), file("w", "worker", "1"));
        assertThat(script.store.configs).containsOnlyKeys("rendered-worker-preview");
        assertThat(script.status()).contains("worker: held: needs approval");

        script.approve("worker").finish();

        assertThat(script.starts).containsExactly("master-0", "worker-0");
        assertThat(script.status()).isEqualTo("success master, worker: 1/1 nodes");
    }

    @Test
    void aDeniedOrUnsignedHeadIsNotPreviewed() {
        script.push(
                UNLIMITED,
                policy("approval: Manual, forbid: {paths: [/etc/bad]}"),
                file("w", "worker", "1"),
                file("bad", "master", "1"));
        assertThat(script.status()).startsWith("failure denied");
        assertThat(script.store.configs).isEmpty();

        script.push(UNLIMITED, policy("approval: Manual"), file("w", "worker", "1"));
        assertThat(script.store.configs).containsKey("rendered-worker-preview");

        script.distrustHead(true);
        assertThat(script.store.configs).isEmpty();
        assertThat(script.store.nodes.values())
                .allMatch(node -> node.annotation(NodeAnnotations.PREVIEW).isEmpty());
    }

    @Test
    void aDeniedCommitFailsAndWritesNothingButItsPolicy() {
        script.push(UNLIMITED, file("w", "worker", "1")).finish();

        script.push(
                UNLIMITED, policy("forbid: {paths: [/etc/bad]}"), file("w", "worker", "2"), file("bad", "master", "1"));

        assertThat(script.status()).isEqualTo("failure denied: policy more forbids /etc/bad on pool master");
        assertThat(script.store.configs).doesNotContainKey("bad");
        assertThat(script.updating()).isEmpty();
        assertThat(script.condition("ConfigValid").reason()).isEqualTo("Forbidden");
    }

    @Test
    void aCommitThatChangesNoConfigTouchesNoPoolOrNode() {
        script.push(UNLIMITED, file("w", "worker", "1")).finish();
        List<Object> before = List.of(
                Map.copyOf(script.store.nodes), Map.copyOf(script.store.pools), Map.copyOf(script.store.rollouts));

        script.push(UNLIMITED, "# a comment\n" + file("w", "worker", "1"));

        assertThat(script.status()).startsWith("success");
        assertThat(List.of(script.store.nodes, script.store.pools, script.store.rollouts))
                .isEqualTo(before);
    }

    @Test
    void directEditsAreUndoneAndReachNoNode() {
        script.push(UNLIMITED, file("w", "worker", "1"), Tree.pool("worker", "maxUnavailable: 2"))
                .finish()
                .starts
                .clear();

        script.edit(
                        MachineConfig.KIND,
                        "w",
                        config -> config.withObjectProperty("spec")
                                .putArray("kernelArguments")
                                .add("nosmt"))
                .edit(
                        Pool.KIND,
                        "worker",
                        pool -> pool.withObjectProperty("spec").put("maxUnavailable", 9));
        assertThat(script.store.configs.get("w").json().path("spec").has("kernelArguments"))
                .isFalse();
        assertThat(script.store
                        .pools
                        .get("worker")
                        .object()
                        .json()
                        .at("/spec/maxUnavailable")
                        .asInt())
                .isEqualTo(2);

        assertThat(script.delete(MachineConfig.KIND, "w").store.configs).containsKey("w");
        assertThat(script.starts).isEmpty();
    }

    @Test
    void onlyWhatGitWroteIsDeletedAndWorkerJustLosesItsFields() {
        script.push(UNLIMITED, file("w", "worker", "1"), Tree.pool("worker", "maxUnavailable: 2"))
                .create(file("theirs", "worker", "1"))
                .finish();

        script.push(UNLIMITED).finish();

        assertThat(script.store.configs).containsKey("theirs").doesNotContainKey("w");
        assertThat(script.store.pools.get("worker").object().parsed().value()).contains(Pool.implied("worker"));
    }

    @Test
    void gitLiftsItsOwnPauseAndNoOther() {
        script.push(UNLIMITED, Tree.pool("worker", "paused: true"));
        assertThat(script.paused("worker")).isTrue();
        assertThat(script.push(UNLIMITED, Tree.pool("worker", "paused: false")).paused("worker"))
                .isFalse();

        script.edit(Pool.KIND, "worker", pool -> pool.withObjectProperty("spec").put("paused", true));

        assertThat(script.push(UNLIMITED, Tree.pool("worker", "paused: false, maxUnavailable: 2"))
                        .paused("worker"))
                .isTrue();
        assertThat(script.push(UNLIMITED, Tree.pool("worker", "paused: true"))
                        .push(UNLIMITED, Tree.pool("worker", "paused: false"))
                        .paused("worker"))
                .isTrue();
    }

    @Test
    void removingMostConfigsNeedsApproval() {
        script.push(
                        UNLIMITED,
                        file("a", "worker", "1"),
                        file("b", "worker", "1"),
                        file("c", "worker", "1"),
                        file("d", "worker", "1"))
                .finish();

        assertThat(script.push(UNLIMITED, file("a", "worker", "1")).status())
                .contains("needs approval (the commit removes 3 of Git's 4 MachineConfigs)");
        assertThat(script.store.configs).containsKeys("b", "c", "d");
        assertThat(script.approve("worker").finish().store.configs).doesNotContainKeys("b", "c", "d");
    }

    @Test
    void removingAPoolThatHasNodesNeedsApproval() {
        script.node("infra-0", Pool.NODE_ROLE_PREFIX + "infra", "")
                .push(UNLIMITED, Tree.customPool("infra"))
                .finish();

        assertThat(script.push(UNLIMITED).status()).contains("the commit removes pool infra, which has nodes");
        assertThat(script.approve("worker").finish().poolOf("infra-0")).isEqualTo("worker");
    }

    @Test
    void aConfigOfTheSameNameIsTakenOverUnlessAControllerGeneratesIt() {
        script.create(file("theirs", "worker", "1"))
                .create(file("generated", "worker", "1"))
                .edit(
                        MachineConfig.KIND,
                        "generated",
                        config -> config.withObjectProperty("metadata")
                                .putObject("annotations")
                                .put(MachineConfig.GENERATED_BY, "1"));

        assertThat(script.push(UNLIMITED, file("generated", "worker", "2")).status())
                .startsWith("failure a controller generates the MachineConfig generated");
        assertThat(script.push(UNLIMITED, file("theirs", "worker", "2"))
                        .finish()
                        .status())
                .startsWith("success");
        assertThat(Ownership.isFromGit(script.store.configs.get("theirs"))).isTrue();
    }

    @Test
    void anInvalidPolicyInTheClusterHoldsEverythingUntilItIsGone() {
        script.push(UNLIMITED)
                .finish()
                .create(policy("settle: 0s"))
                .edit(
                        "RolloutPolicy",
                        "more",
                        more -> more.withObjectProperty("spec").put("settle", "soon"));

        assertThat(script.push(UNLIMITED, file("w", "worker", "1")).status())
                .contains("held: invalid object in the cluster")
                .contains("soon");
        assertThat(script.delete("RolloutPolicy", "more").updating()).containsExactly("worker-0");
    }

    @Test
    void aHeldCommitOutlastsARestartWithoutGit() {
        script.push(UNLIMITED, file("w", "worker", "1")).finish().push(SLOW, file("w", "worker", "2"));

        script.restartWithoutGit().after(Duration.ofHours(1));

        assertThat(script.status()).startsWith("pending");
        assertThat(script.updating()).isEmpty();
        assertThat(script.condition("SourceReady").holds()).isFalse();
    }

    @Test
    void aCommitThatALaterOneOvertakesIsSupersededAndNeverGreen() {
        script.push(UNLIMITED, file("w", "worker", "1"))
                .finish()
                .push(SLOW, file("w", "worker", "2"))
                .push(SLOW, file("w", "worker", "3"));

        script.after(Duration.ofMinutes(1)).finish();

        assertThat(script.store.repository().status().commits())
                .extracting(CommitReport::state)
                .containsExactly(CommitReport.State.SUCCESS, CommitReport.State.SUPERSEDED, CommitReport.State.SUCCESS);
    }

    @Test
    void aCommitThatWouldPutANodeInTwoPoolsFails() {
        script.node("both", Pool.NODE_ROLE_PREFIX + "infra", "", Pool.NODE_ROLE_PREFIX + "gpu", "")
                .push(UNLIMITED, Tree.customPool("infra"))
                .finish();

        assertThat(script.push(UNLIMITED, Tree.customPool("infra"), Tree.customPool("gpu"))
                        .status())
                .startsWith("failure node both matches the pools gpu and infra");
    }

    @Test
    void aPoolThatCannotBeReadKeepsItsCommitPending() {
        script.node("infra-0", Pool.NODE_ROLE_PREFIX + "infra", "")
                .push(UNLIMITED, Tree.customPool("infra"))
                .finish()
                .push(UNLIMITED, Tree.customPool("infra"), file("i", "infra", "1"));

        script.edit(Pool.KIND, "infra", pool -> pool.withObjectProperty("spec").put("maxUnavailable", "two"));
        assertThat(script.status()).startsWith("pending held: invalid object");

        assertThat(script.edit(
                                Pool.KIND,
                                "infra",
                                pool -> pool.withObjectProperty("spec").remove("maxUnavailable"))
                        .finish()
                        .status())
                .isEqualTo("success infra: 1/1 nodes");
    }

    @Test
    void aBadHeadDoesNotBringBackATargetThatGitHasReplaced() {
        String slowWorkers = policy("pools: [worker], settle: 1h");
        script.push(UNLIMITED)
                .finish()
                .push(UNLIMITED, slowWorkers, file("m", "master", "1"), file("w", "worker", "mistake"))
                .finish()
                .push(UNLIMITED, slowWorkers, file("m", "master", "1"), file("w", "worker", "mended"))
                .starts
                .clear();

        script.pushInvalid().after(Duration.ofHours(2));

        assertThat(script.starts).isEmpty();
        assertThat(script.store.repository().status().commits())
                .extracting(CommitReport::state)
                .containsExactly(
                        CommitReport.State.FAILURE,
                        CommitReport.State.SUPERSEDED,
                        CommitReport.State.SUPERSEDED,
                        CommitReport.State.SUCCESS);
    }

    @Test
    void aPoolsOwnStatusOutlastsARefusalThatPasses() {
        script.push(UNLIMITED).finish().push(UNLIMITED, file("w", "worker", "1"));
        assertThat(script.distrustHead(true).status()).isEqualTo("failure the commit is not signed");

        script.distrustHead(false).finish();

        assertThat(script.status()).isEqualTo("success worker: 1/1 nodes");
    }

    @Test
    void aPoolThatHasFailedDoesNotKeepOutTheCommitThatRemovesIt() {
        String after = policy("pools: [worker], after: [infra]");
        script.node("infra-0", Pool.NODE_ROLE_PREFIX + "infra", "").push(UNLIMITED, after, Tree.customPool("infra"));
        script.store.put(script.store.nodes.get("infra-0").annotated(NodeAnnotations.STATE, NodeAnnotations.DEGRADED));

        script.decide().push(UNLIMITED, after).approve("worker").finish();

        assertThat(script.poolOf("infra-0")).isEqualTo("worker");
    }
}
