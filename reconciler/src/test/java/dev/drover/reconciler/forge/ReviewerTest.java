package dev.drover.reconciler.forge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.drover.model.EngineKind;
import dev.drover.model.kind.ConfigRepository.Spec;
import dev.drover.model.yaml.Json;
import dev.drover.reconciler.PlannerMain;
import dev.drover.reconciler.engine.builtin.BuiltinEngine;
import dev.drover.reconciler.forge.ForgeServer.CachedResult;
import dev.drover.reconciler.forge.GitHubServer.CheckRun;
import dev.drover.reconciler.forge.GitLabServer.Pipeline;
import dev.drover.reconciler.forge.client.Forge;
import dev.drover.reconciler.forge.client.Forges;
import dev.drover.reconciler.forge.review.InProcessPlanner;
import dev.drover.reconciler.forge.review.PlannerProcess;
import dev.drover.reconciler.forge.review.ReviewPlanner;
import dev.drover.reconciler.forge.review.Reviewer;
import dev.drover.reconciler.source.RevisionReader;
import dev.drover.reconciler.source.TestRemote;
import dev.drover.reconciler.source.access.Secret;
import dev.drover.reconciler.source.access.SecretStore;
import dev.drover.reconciler.source.git.Mirror;
import dev.drover.reconciler.source.git.Remote;
import dev.drover.reconciler.state.ClusterState;
import dev.drover.reconciler.state.Decoder;
import dev.drover.reconciler.state.McoState;
import dev.drover.reconciler.state.Revision;
import dev.drover.reconciler.state.SourceState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.eclipse.jgit.lib.ObjectId;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReviewerTest {
    private static final ClusterState CLUSTER = new ClusterState(
            List.of(), List.of(), List.of(), List.of(), Optional.empty(), List.of(), Optional.empty(), McoState.NONE);
    private static final String UNTOUCHED = "drover-plan/prod success Does not change this cluster's configuration";

    private final ManualClock clock = new ManualClock();
    private final SecretStore secrets = name -> Optional.of(new Secret(name, Map.of("token", "t0ken-1")));

    @TempDir
    Path folder;

    private TestRemote origin;
    private Mirror source;
    private String base;
    private ForgeServer server;
    private Reviewer reviewer;
    private ClusterState cluster = CLUSTER;

    @BeforeEach
    void pushTheBase() throws IOException {
        origin = new TestRemote(folder);
        source = Mirror.open(folder.resolve("source"));
        base = origin.write("prod/a.yaml", TestRemote.config("a", "old"))
                .write("README", "one\n")
                .push();
    }

    @AfterEach
    void stop() {
        server.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void keepsOneCommentUpToDateAsTheHeadAndTheBaseMove(boolean github) throws Exception {
        use(github ? new GitHubServer(clock) : new GitLabServer(clock));
        IntStream.range(0, 120).forEach(n -> server.addComment(1, "stranger", "<!-- drover-plan/prod v1 -->"));
        String first = propose(1, "prod/a.yaml", TestRemote.config("a", "new"));
        server.loseReply = true;
        clock.set(pass());
        pass();
        assertThat(ownComments()).singleElement().asString().contains("-old", "+new");
        assertThat(server.history(first)).singleElement().asString().startsWith("drover-plan/prod success");

        server.calls.clear();
        pass();
        assertThat(server.calls).as("nothing has moved").isNotEmpty().allMatch(call -> call.endsWith(" 304"));
        use(server);
        pass();
        assertThat(server.writes()).as("after a restart").allMatch(call -> call.contains("/projects/2/"));

        String second = propose(1, "prod/a.yaml", TestRemote.config("a", "new").replace("3.4.0", "'@everyone'"));
        pass();
        assertThat(ownComments())
                .singleElement()
                .asString()
                .contains("Invalid", "prod/a.yaml:6")
                .doesNotContain("@everyone");
        assertThat(server.history(second))
                .singleElement()
                .asString()
                .matches("drover-plan/prod fail\\w+ Invalid: prod/a.yaml:6.*");

        base = origin.from(base)
                .write("prod/a.yaml", TestRemote.config("a", "other"))
                .push();
        pass();
        assertThat(ownComments())
                .singleElement()
                .asString()
                .contains("conflicts with its base in 1 file", "prod/a.yaml");

        propose(1, "README", "two\n");
        pass();
        assertThat(ownComments()).singleElement().asString().contains("Does not change");
    }

    @Test
    void isGreenAndSilentOnlyWhereTheConfigStaysAsItIs() throws Exception {
        use(new GitHubServer(clock));
        origin.git("mv", "prod", "shared");
        Files.createSymbolicLink(folder.resolve("clone/prod"), Path.of("shared"));
        base = origin.push();
        String conflictElsewhere = propose(1, "README", "two\n");
        String outsideThePath = propose(2, "shared/a.yaml", TestRemote.config("a", "new"));
        origin.from(base).git("rm", "prod");
        String removal = open(3);
        base = origin.from(base).write("README", "three\n").push();

        pass();

        assertThat(server.history(conflictElsewhere)).containsExactly(UNTOUCHED);
        assertThat(server.history(outsideThePath)).singleElement().isNotEqualTo(UNTOUCHED);
        assertThat(server.history(removal)).singleElement().asString().contains("failure", "removes prod");
        assertThat(server.comments).extracting(ForgeServer.Comment::request).containsExactly(2L, 3L);
    }

    @Test
    void aChangeOutsideThePathToWhatAnotherToolAppliesIsPlanned() throws Exception {
        use(new GitHubServer(clock));
        String policy =
                "{apiVersion: sriovnetwork.openshift.io/v1, kind: SriovNetworkNodePolicy, metadata: {name: a}, spec: {numVfs: %d}}";
        origin.write("shared/sriov.yaml", policy.formatted(1));
        Files.createSymbolicLink(folder.resolve("clone/prod/sriov.yaml"), Path.of("../shared/sriov.yaml"));
        base = origin.push();
        String head = propose(1, "shared/sriov.yaml", policy.formatted(8));

        pass();

        assertThat(server.history(head))
                .singleElement()
                .asString()
                .contains("whoever applies SriovNetworkNodePolicy a may reboot nodes");
    }

    @Test
    void judgesByThePolicyOfTheBase() throws Exception {
        use(new GitHubServer(clock));
        base = origin.write(
                        "prod/policy.yaml",
                        "apiVersion: drover.dev/v1\nkind: RolloutPolicy\nmetadata: {name: rules}\nspec: {forbid: {paths: [/etc/b]}}\n")
                .push();
        origin.git("rm", "prod/policy.yaml");
        origin.write("prod/b.yaml", TestRemote.config("b", "x%0A".repeat(50_000)));
        String head = open(1);

        pass();

        assertThat(server.history(head)).singleElement().asString().contains("failure", "/etc/b");
        assertThat(server.refusals).as("a long plan fits in a comment").isEmpty();
    }

    @Test
    void oneThatCannotBeReviewedHoldsUpNoOther() throws Exception {
        use(new GitHubServer(clock));
        String locked = propose(1, "prod/b.yaml", TestRemote.config("b", "1"));
        server.fault = call -> Optional.of(CachedResult.refusal(403, "issue is locked"))
                .filter(unused -> call.path().group().matches("POST .*/issues/1/comments"));
        server.heads.put(2L, "f".repeat(40));
        String last = propose(3, "README", "two\n");

        clock.set(pass());
        assertThat(server.history(locked)).hasSize(1);
        assertThat(server.history(last)).containsExactly(UNTOUCHED);
        assertThat(reviewer.persistentFailure()).as("it may pass").isEmpty();

        for (int tries = 0; tries < 4; tries++) {
            clock.set(pass());
        }
        assertThat(reviewer.persistentFailure().orElseThrow().message())
                .startsWith("cannot review pull request 1")
                .contains("issue is locked");
    }

    @Test
    void aRefusedCommentWaitsForAnHourOrANewHead() throws Exception {
        use(new GitHubServer(clock));
        propose(1, "prod/b.yaml", TestRemote.config("b", "1"));
        server.fault = call -> Optional.of(CachedResult.refusal(403, "issue is locked"))
                .filter(unused -> call.path().group().matches("POST .*/issues/1/comments"));
        pass();
        server.fault = call -> Optional.empty();

        clock.set(clock.instant().plus(Duration.ofMinutes(59)));
        pass();
        assertThat(ownComments()).isEmpty();

        clock.set(clock.instant().plus(Duration.ofMinutes(1)));
        pass();
        assertThat(ownComments()).hasSize(1);

        server.fault = call -> Optional.of(CachedResult.refusal(403, "issue is locked"))
                .filter(unused -> call.path().group().startsWith("PATCH "));
        propose(1, "prod/b.yaml", TestRemote.config("b", "second"));
        pass();
        assertThat(ownComments()).singleElement().asString().doesNotContain("+second");
        server.fault = call -> Optional.empty();
        propose(1, "prod/b.yaml", TestRemote.config("b", "third"));
        pass();
        assertThat(ownComments()).singleElement().asString().contains("+third");
    }

    @Test
    void plansAButaneSourceAnewWhenOnlyAModeInItsTreeChanges() throws Exception {
        use(new GitHubServer(clock));
        base = origin.write("prod/drover.yaml", "{apiVersion: drover.dev/v1, kind: Sources, spec: {butane: true}}")
                .write("prod/b.bu", """
                        variant: openshift
                        version: 4.18.0
                        metadata: {name: b, labels: {machineconfiguration.openshift.io/role: worker}}
                        storage: {trees: [{local: ../root}]}
                        """)
                .write("root/opt/run", "#!/bin/sh\n")
                .push();
        origin.git("config", "core.fileMode", "false");
        origin.git("update-index", "--chmod=+x", "root/opt/run");
        open(1);
        pass();
        assertThat(ownComments()).singleElement().asString().contains("/opt/run", "rw-r--r--", "rwxr-xr-x");
    }

    @Test
    void aHugeFileThatBothSidesChangeIsMergedOnlyWhereItMatters() throws Exception {
        use(new GitHubServer(clock));
        String lines = "\n".repeat(31_000_000);
        String readme = propose(1, "README", "two" + lines);
        origin.write("prod/b.yaml", TestRemote.config("b", "1"));
        String both = open(2);
        base = origin.from(base).write("README", "one\nmore\n").push();
        pass();

        assertThat(server.history(readme)).containsExactly(UNTOUCHED);
        assertThat(server.history(both)).singleElement().asString().contains("failure", "limit of 8 MiB; rebase it");
    }

    @Test
    void oneThatExhaustsThePlannersMemoryGoesRedAndTheNextIsPlannedAgainstTheCluster() throws Exception {
        cluster = new ClusterState(
                List.of(Decoder.node(Json.object()
                        .set(
                                "metadata",
                                Json.object()
                                        .put("name", "w")
                                        .set("labels", Json.object().put("node-role.kubernetes.io/worker", ""))))),
                List.of(),
                List.of(),
                List.of(),
                Optional.empty(),
                List.of(),
                Optional.empty(),
                McoState.NONE);
        use(new GitHubServer(clock));
        String lines = "\n".repeat(8_000_000);
        origin.write("prod/b.yaml", TestRemote.config("b", "1")).write("README", "two" + lines);
        String greedy = open(1);
        String modest = propose(2, "prod/b.yaml", TestRemote.config("b", "1"));
        base = origin.from(base).write("README", "three" + lines).push();

        try (PlannerProcess planner = assessorWith(Duration.ofMinutes(5))) {
            use(server, planner);
            pass();
        }
        assertThat(server.history(greedy)).singleElement().asString().contains("failure", "limit of 64 MiB of memory");
        assertThat(server.history(modest)).singleElement().asString().contains("success", "1 worker node");
    }

    @Test
    void oneThatTakesTooLongGoesRed() throws Exception {
        try (PlannerProcess planner = assessorWith(Duration.ZERO)) {
            use(new GitHubServer(clock), planner);
            String head = propose(1, "prod/b.yaml", TestRemote.config("b", "1"));
            pass();
            assertThat(server.history(head))
                    .singleElement()
                    .asString()
                    .contains("failure", "more than the limit of 0s");
        }
    }

    @Test
    void findsAForkPointBeyondTheHistoryThatIsUsuallyFetched() throws Exception {
        use(new GitHubServer(clock));
        origin.write("prod/b.yaml", TestRemote.config("b", "mine")).git("add", "--all");
        origin.commitEmpty(30);
        String head = open(1);
        origin.git("checkout", "--orphan", "unrelated");
        String unrelated = open(2);
        base = origin.from(base)
                .commitEmpty(250)
                .write("prod/a.yaml", TestRemote.config("a", "later"))
                .push();
        pass();

        assertThat(ownComments().get(0)).contains("+mine").doesNotContain("later");
        assertThat(server.history(head)).singleElement().asString().contains("success");
        assertThat(server.history(unrelated)).singleElement().asString().contains("failure", "shares none");
    }

    @Test
    void anEntryOfAMergeQueueGetsTheStatusAndNoComment() throws Exception {
        GitHubServer github = new GitHubServer(clock);
        use(github);
        String branch = "gh-readonly-queue/main/pr-7-" + base;
        String queued = origin.write("prod/b.yaml", TestRemote.config("b", "1")).push("refs/heads/" + branch);
        github.branches.putAll(Map.of(branch, queued, "gh-readonly-queue/main/pr-x/pr-8-" + base, base));
        pass();

        assertThat(server.history(queued))
                .singleElement()
                .asString()
                .startsWith("drover-plan/prod success")
                .isNotEqualTo(UNTOUCHED);
        assertThat(server.writes()).hasSize(1);
    }

    @Test
    void onGitLabARedPlanJoinsEachPipelineThatDecidesTheMerge() throws Exception {
        GitLabServer gitlab = new GitLabServer(clock);
        use(gitlab);
        gitlab.headPipelines.put(1L, new Pipeline(10, base, "refs/merge-requests/1/head"));
        String head = propose(1, "prod/a.yaml", "{");
        pass();
        assertThat(gitlab.blocks(1)).as("the pipeline of an earlier push").isFalse();
        assertThat(gitlab.refs).as("not the fork's main").containsExactly("refs/merge-requests/1/head");

        gitlab.headPipelines.put(1L, new Pipeline(11, head, "refs/merge-requests/1/head"));
        pass();
        assertThat(gitlab.blocks(1)).isTrue();

        String merged = "a".repeat(40);
        gitlab.parents.put(merged, List.of(base, head));
        gitlab.headPipelines.put(1L, new Pipeline(12, merged, "refs/merge-requests/1/merge"));
        pass();
        assertThat(gitlab.blocks(1)).isTrue();

        server.calls.clear();
        pass();
        assertThat(server.writes()).isEmpty();
    }

    @Test
    void aStatusThatMetAnotherOnGitLabIsSoonPostedAgain() throws Exception {
        use(new GitLabServer(clock));
        String head = propose(1, "README", "two\n");
        server.fault =
                call -> Optional.of(CachedResult.refusal(409, "Another update to this commit status is in progress"))
                        .filter(unused -> call.method().equals("POST"));
        clock.set(pass());
        server.fault = call -> Optional.empty();
        pass();
        assertThat(server.history(head)).containsExactly(UNTOUCHED);
    }

    @Test
    void aRequiredStatusMayBeACheckRunThatPassedInEveryWorkflow() throws Exception {
        GitHubServer github = new GitHubServer(clock);
        use(github);
        Forge forge = new Forges(secrets, source, clock).connect(TestRemote.spec(origin.url(), server.spec()));
        github.checkRuns.addAll(List.of(
                new CheckRun(1, "a", "e2e tests", null),
                new CheckRun(2, "b", "e2e tests", "skipped"),
                new CheckRun(3, "c", "e2e tests", "success"),
                new CheckRun(4, "c", "e2e tests", "failure"),
                new CheckRun(5, "d", "lint", "success"),
                new CheckRun(6, "e", "e2e tests", "success")));
        assertThat(forge.firstGreen("e2e tests", List.of("a", "b", "c", "d", "e"), Optional.empty()))
                .contains("e");

        server.fault = call -> Optional.of(CachedResult.refusal(403, "Resource not accessible"))
                .filter(unused -> call.path().group().endsWith("check-runs"));
        assertThatThrownBy(() -> forge.firstGreen("e2e tests", List.of("e"), Optional.empty()))
                .hasMessageContaining("Checks: read");
        assertThat(forge.firstGreen("drover/staging", List.of("e"), Optional.empty()))
                .isEmpty();
    }

    private PlannerProcess assessorWith(Duration time) {
        return new PlannerProcess(
                PlannerMain.class,
                EngineKind.BUILTIN,
                folder.resolve("reviews"),
                new PlannerProcess.ResourceLimits(64 << 20, time));
    }

    private String propose(long number, String file, String text) {
        origin.from(base).write(file, text);
        return open(number);
    }

    private String open(long number) {
        server.heads.put(number, origin.push(server.headRef(number)));
        return server.heads.get(number);
    }

    private List<String> ownComments() {
        return server.comments.stream()
                .filter(comment -> comment.author().equals("drover"))
                .map(ForgeServer.Comment::body)
                .toList();
    }

    private void use(ForgeServer forge) throws IOException {
        use(forge, new InProcessPlanner(Mirror.open(folder.resolve("review")), new BuiltinEngine()));
    }

    private void use(ForgeServer forge, ReviewPlanner planner) throws IOException {
        server = forge;
        reviewer = new Reviewer(
                new Forges(secrets, Mirror.open(folder.resolve("notes")), clock), secrets, planner, clock, clock);
    }

    private Instant pass() throws Exception {
        Spec spec = TestRemote.spec(origin.url(), server.spec());
        ObjectId tip = source.fetch(Remote.of(spec, secrets), "refs/heads/main").orElseThrow();
        Revision head = new RevisionReader(source, EngineKind.BUILTIN).load(tip, spec.path());
        return reviewer.pass(spec, new SourceState(Optional.empty(), Optional.of(head), Optional.empty()), cluster);
    }
}
