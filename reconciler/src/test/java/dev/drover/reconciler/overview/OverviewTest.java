package dev.drover.reconciler.overview;

import static dev.drover.reconciler.overview.Clusters.NEW;
import static dev.drover.reconciler.overview.Clusters.NOW;
import static dev.drover.reconciler.overview.Clusters.OLD;
import static dev.drover.reconciler.overview.Clusters.cluster;
import static dev.drover.reconciler.overview.Clusters.node;
import static dev.drover.reconciler.overview.Clusters.pool;
import static dev.drover.reconciler.overview.Clusters.rollout;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.model.EngineKind;
import dev.drover.model.config.Pool;
import dev.drover.model.kind.PoolRollout;
import dev.drover.model.kind.PoolRollout.Phase;
import dev.drover.model.kind.PoolRolloutSpec;
import dev.drover.model.node.NodeAnnotations;
import dev.drover.reconciler.activity.ActivityLog;
import dev.drover.reconciler.state.ClusterState;
import dev.drover.reconciler.state.LivePool;
import dev.drover.reconciler.state.McoState;
import dev.drover.reconciler.state.NodeState;
import dev.drover.reconciler.state.PoolAnnotations;
import dev.drover.reconciler.state.PoolStatus;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OverviewTest {
    @Test
    void countsASkippedNodeApartAndCallsItsPoolUpdated() {
        PoolView pool = Overview.of(
                        cluster(
                                pool("worker", false),
                                List.of(
                                        node("a", NEW),
                                        node("b", OLD).annotated(NodeAnnotations.SKIP, "ada: bad disk")),
                                rollout(2, Phase.SUCCEEDED, "", null)),
                        EngineKind.BUILTIN)
                .pools()
                .get(0);

        assertThat(pool.state()).isEqualTo(PoolView.State.UPDATED);
        assertThat(pool.counts()).isEqualTo(new PoolView.Counts(2, 1, 0, 0, 0, 1));
        assertThat(pool.notableNodes())
                .singleElement()
                .satisfies(node -> assertThat(node.remarks()).containsExactly("skipped by ada: bad disk"));
    }

    @Test
    void showsAHeldRebootOfAPoolWhoseConfigIsUpToDate() {
        PoolRollout reboot = rollout(1, Phase.HELD, "Window", NOW)
                .with(PoolRolloutSpec.ofReboot(
                        "worker", 1, NEW, new PoolRollout.Reboot("ada", "new kernel", List.of()), 0));
        PoolView pool = Overview.of(
                        cluster(
                                pool("worker", false),
                                List.of(node("a", NEW)),
                                rollout(2, Phase.SUCCEEDED, "", null),
                                reboot),
                        EngineKind.BUILTIN)
                .pools()
                .get(0);

        assertThat(pool.state()).isEqualTo(PoolView.State.HELD);
        assertThat(pool.obstacles()).extracting(Obstacle::rollout).containsExactly("worker-reboot-1");
        assertThat(pool.reboots()).extracting(RolloutView::subject).containsExactly("Reboot: new kernel");
        assertThat(pool.running()).extracting(RunningConfig::commit).containsExactly(Clusters.SHA);
    }

    @Test
    void estimatesTheRestOfARolloutFromThePoolsHistory() {
        PoolView pool = Overview.of(
                        cluster(
                                pool("worker", false),
                                List.of(node("a", OLD)),
                                rollout(1, Phase.SUCCEEDED, "", null),
                                rollout(2, Phase.PROGRESSING, "", null)),
                        EngineKind.BUILTIN)
                .pools()
                .get(0);

        assertThat(pool.estimate())
                .as("three nodes took a minute, and two are left")
                .contains("about 40s");
    }

    private static final LivePool WORKER = pool("worker", false);

    @ParameterizedTest
    @CsvSource({
        // current, desired, state, attempt, drain asked, drain served, action
        "new, new, Done, '', uncordon-new, uncordon-new, '', UPDATED",
        "old, old, Done, '', '', '', '', WAITING",
        "old, '', Done, '', '', '', '', WAITING",
        "'', '', '', '', '', '', '', UNMANAGED",
        "old, new, Done, '', uncordon-old, uncordon-old, '', WORKING",
        "old, new, Working, '', drain-new, uncordon-old, '', DRAINING",
        "old, new, Working, '', drain-new, drain-new, '', APPLYING",
        "old, new, Working, '', drain-new, drain-new, Rebooting, REBOOTING",
        "old, new, Working, '', uncordon-new, drain-new, '', UNCORDONING",
        "old, new, Working, a2, drain-new-a1, drain-new-a1, '', WORKING",
        "old, new, Working, a2, drain-new-a2, drain-new-a1, '', DRAINING",
        "new, new, Working, a2, '', '', '', WORKING",
        "new, old, Done, '', '', '', '', WORKING",
        "new, new, Degraded, '', '', '', '', FAILED",
        "old, new, Unreconcilable, '', '', '', '', FAILED",
    })
    void readsTheStageFromTheAnnotationsOfEitherEngine(
            String current,
            String desired,
            String state,
            String attempt,
            String asked,
            String served,
            String action,
            Stage expected) {
        NodeState node = node("n", current)
                .annotated(NodeAnnotations.DESIRED_CONFIG, desired)
                .annotated(NodeAnnotations.STATE, state)
                .annotated(NodeAnnotations.ATTEMPT, attempt)
                .annotated(NodeAnnotations.DESIRED_DRAIN, asked)
                .annotated(NodeAnnotations.LAST_APPLIED_DRAIN, served)
                .annotated(NodeAnnotations.POST_CONFIG_ACTION, action);

        assertThat(Stage.of(node, "new", EngineKind.BUILTIN)).isEqualTo(expected);
    }

    @Test
    void nodesDoNotLookUpdatedWhileThePoolStillPointsAtTheConfigBeforeAnAdmittedOne() {
        LivePool behind = new LivePool(WORKER.object(), new PoolStatus.Configuration(OLD, List.of()), WORKER.status());
        ClusterState cluster =
                cluster(behind, List.of(node("n", OLD)), rollout(2, PoolRollout.Phase.PROGRESSING, "", null));

        assertThat(Overview.of(cluster, EngineKind.BUILTIN).pools().get(0).counts())
                .isEqualTo(new PoolView.Counts(1, 0, 0, 1, 0, 0));
    }

    @Test
    void saysWhoseEachCordonIs() {
        NodeState cordoned = node("n", OLD).withUnschedulable(true);
        NodeState draining = cordoned.annotated(NodeAnnotations.DESIRED_DRAIN, "drain-x");

        assertThat(Cordon.of(node("n", OLD), EngineKind.BUILTIN)).isEqualTo(Cordon.NONE);
        assertThat(Cordon.of(draining.annotated(NodeAnnotations.CORDON, "true"), EngineKind.BUILTIN))
                .isEqualTo(Cordon.DROVER);
        assertThat(Cordon.of(draining, EngineKind.BUILTIN)).isEqualTo(Cordon.OTHER);
        assertThat(Cordon.of(draining, EngineKind.OPENSHIFT)).isEqualTo(Cordon.MCO);
        assertThat(Cordon.of(cordoned, EngineKind.OPENSHIFT)).isEqualTo(Cordon.OTHER);
    }

    @Test
    void comparesNodesWithThePoolsTargetNotWithDroversNameForIt() {
        PoolRollout done = rollout(1, Phase.SUCCEEDED, "", null);
        PoolRollout renamed = done.with(PoolRolloutSpec.of("worker", 1, null, null, "rendered-worker-effect", false));

        PoolView pool = Overview.of(cluster(WORKER, List.of(node("a", NEW)), renamed), EngineKind.OPENSHIFT)
                .pools()
                .get(0);

        assertThat(pool.state()).isEqualTo(PoolView.State.UPDATED);
    }

    @Test
    void showsNoNodeAsUpdatedWhileAChangeWaitsForIt() {
        PoolView pool = view(
                WORKER,
                List.of(node("a", NEW)),
                rollout(1, Phase.SUCCEEDED, "", null),
                rollout(2, Phase.HELD, "Window", NOW.plusSeconds(3600)));

        assertThat(pool.state()).isEqualTo(PoolView.State.HELD);
        assertThat(pool.counts()).isEqualTo(new PoolView.Counts(1, 0, 0, 1, 0, 0));
        assertThat(pool.obstacles())
                .containsExactly(new Obstacle(
                        false, "worker-r2", "Window", "because of Window", NOW.plusSeconds(3600), "mend Window"));
        assertThat(pool.heldSince()).contains(NOW.plusSeconds(200));
        assertThat(pool.heldUntil()).contains(NOW.plusSeconds(3600));
    }

    @Test
    void keepsTheRolloutUnderWayApartFromTheOneThatIsHeld() {
        PoolView pool = view(
                WORKER,
                List.of(node("w-10", OLD), node("w-9", NEW)),
                rollout(10, Phase.PROGRESSING, "", null),
                rollout(9, Phase.SUPERSEDED, "", null),
                rollout(11, Phase.HELD, "Approval", null));

        assertThat(pool.state()).isEqualTo(PoolView.State.UPDATING);
        assertThat(pool.movingRollout().map(RolloutView::name)).contains("worker-r10");
        assertThat(pool.held().name()).isEqualTo("worker-r11");
        assertThat(pool.heldUntil()).isEmpty();
        assertThat(pool.nodes()).extracting(NodeView::name).containsExactly("w-9", "w-10");
    }

    @Test
    void saysWhenOthersHaveUsedUpMaxUnavailable() {
        PoolView pool = view(
                WORKER,
                List.of(node("a", OLD), node("b", NEW).withUnschedulable(true)),
                rollout(1, Phase.PROGRESSING, "MaxUnavailable", null));

        assertThat(pool.state()).isEqualTo(PoolView.State.HELD);
        assertThat(pool.obstacles()).extracting(Obstacle::rule).containsExactly("MaxUnavailable");
        assertThat(pool.movingRollout())
                .as("nobody chose this, so it counts as stalled")
                .isPresent();
    }

    @Test
    void countsADenialAsAFailure() {
        assertThat(view(WORKER, List.of(), rollout(1, Phase.HELD, "Forbidden", null))
                        .state())
                .isEqualTo(PoolView.State.FAILED);
    }

    @Test
    void explainsAPauseOnceAndByWhoCanLiftIt() {
        PoolRollout paused = rollout(1, Phase.PROGRESSING, "Paused", null);

        assertThat(view(pool("worker", true), List.of(), paused).obstacles())
                .extracting(Obstacle::advice)
                .containsExactly("run: drover resume worker");
        assertThat(view(pool("worker", true, PoolAnnotations.PAUSED_BY_GIT, "true"), List.of(), paused)
                        .obstacles())
                .extracting(Obstacle::message)
                .containsExactly("the pool is paused in Git");
        PoolView held = view(
                pool("worker", true, PoolAnnotations.PAUSED_BY_DROVER, "true"),
                List.of(),
                rollout(1, Phase.PROGRESSING, "Freeze", NOW));
        assertThat(held.state()).isEqualTo(PoolView.State.HELD);
        assertThat(held.obstacles()).extracting(Obstacle::rule).containsExactly("Freeze");
        assertThat(held.movingRollout()).isEmpty();
    }

    @Test
    void listsStuckNodesBeforeThoseThatMerelyWork() {
        NodeState working = node("a", OLD).annotated(NodeAnnotations.STATE, NodeAnnotations.WORKING);
        NodeState blocked = node("b", OLD)
                .annotated(NodeAnnotations.STATE, NodeAnnotations.WORKING)
                .annotated(NodeAnnotations.DRAIN_BLOCKED, "pod db/pg-0 by budget db/pg");
        NodeState failed = node("c", OLD)
                .annotated(NodeAnnotations.STATE, NodeAnnotations.DEGRADED)
                .annotated(NodeAnnotations.STARTED_AT, "yesterday");
        NodeState drifted = node("d", NEW).annotated(NodeAnnotations.DRIFT, "/a,/b,/c,/d");

        List<NodeView> notable = view(WORKER, List.of(working, blocked, failed, drifted, node("e", NEW)))
                .notableNodes();

        assertThat(notable).extracting(NodeView::name).containsExactly("c", "b", "a", "d");
        assertThat(notable.get(1).remarks()).containsExactly("pod db/pg-0 by budget db/pg");
        assertThat(notable.get(3).remarks()).containsExactly("drift in /a, /b, /c and 1 more");
    }

    @Test
    void reportsNodesInTwoPoolsOrNone() {
        NodeState both = new NodeState(
                Clusters.meta("both", Map.of(Pool.NODE_ROLE_PREFIX + "gpu", "", Pool.NODE_ROLE_PREFIX + "infra", "")),
                false,
                true,
                List.of());
        ClusterState cluster = new ClusterState(
                List.of(node("plain", OLD), both),
                List.of(pool("gpu", false), pool("infra", false)),
                List.of(),
                List.of(),
                Optional.empty(),
                List.of(),
                Optional.empty(),
                McoState.NONE);
        assertThat(Overview.of(cluster, EngineKind.BUILTIN).strayNodes())
                .containsExactly(new StrayNode("both", List.of("gpu", "infra")), new StrayNode("plain", List.of()));
    }

    @ParameterizedTest
    @CsvSource({
        "https://bot:s3cr@t@git.example/a.git, https://git.example/a.git",
        "https://token@git.example/a.git?private_token=x, https://git.example/a.git",
        "git@git.example:a.git, git@git.example:a.git",
    })
    void showsTheUrlWithoutCredentials(String url, String shown) {
        assertThat(RepositoryView.of(Clusters.repository(url), EngineKind.BUILTIN)
                        .url())
                .isEqualTo(shown);
    }

    @Test
    void tellsTheStoryNewestFirst() {
        PoolRollout done = rollout(1, Phase.SUCCEEDED, "", null);
        PoolRollout approved =
                done.with(done.spec().approved(new PoolRollout.Decision("ada", NOW.plusSeconds(130), "")));

        assertThat(TimelineEntry.timeline(
                        Overview.of(cluster(WORKER, List.of(), approved), EngineKind.BUILTIN), ActivityLog.EMPTY))
                .extracting(TimelineEntry::text)
                .containsExactly(
                        "finished in 1m",
                        "started on 3 nodes",
                        "approved by ada",
                        "asked for",
                        "seen: Use the new time servers");
    }

    private static PoolView view(LivePool pool, List<NodeState> nodes, PoolRollout... rollouts) {
        return Overview.of(cluster(pool, nodes, rollouts), EngineKind.BUILTIN)
                .pools()
                .get(0);
    }
}
