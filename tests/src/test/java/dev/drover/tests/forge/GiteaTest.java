package dev.drover.tests.forge;

import static dev.drover.tests.harness.World.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.reconciler.Reconciler;
import dev.drover.sandbox.git.Clone;
import dev.drover.sandbox.git.Gitea;
import dev.drover.sandbox.node.SimulatedNode;
import dev.drover.sandbox.process.Server;
import dev.drover.tests.harness.Kind;
import dev.drover.tests.harness.OnCluster;
import dev.drover.tests.harness.World;
import dev.drover.tests.harness.Yaml;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The whole way on a real Gitea. Drover polls once an hour here, so webhooks drive it. */
@OnCluster
class GiteaTest {
    private static final String PLAN = "drover-plan/test";
    private static final String OVERALL = "drover/test";

    private final InetSocketAddress listen = new InetSocketAddress(InetAddress.getLoopbackAddress(), Server.freePort());
    private World world;
    private Gitea gitea;
    private Gitea.User bot;
    private String repository;
    private Clone git;
    private Reconciler reconciler;
    private List<SimulatedNode> workers;

    private record Pull(long number, String head) {}

    @BeforeEach
    void followAProtectedBranch(World given) {
        world = given;
        gitea = world.closeAfterTest(Gitea.start(world.dir().resolve("gitea")));
        repository = gitea.createRepository("nodes", true);
        bot = gitea.addUser("drover");
        api("PUT", "/collaborators/drover", Map.of("permission", "write"));
        git = Clone.of(gitea.pushUrl(repository, gitea.admin()), world.dir().resolve("work"));
        String first = git.write(
                        "prod/policy.yaml", Yaml.policy("rules", "settle: 0s\nforbid: {kernelArguments: [selinux=0]}"))
                .push("Start");
        api(
                "POST",
                "/branch_protections",
                Map.of("rule_name", "main", "enable_status_check", true, "status_check_contexts", List.of(PLAN)));
        gitea.addWebhook(repository, URI.create("http://127.0.0.1:" + listen.getPort() + "/webhook"), "hush");

        world.installation().putSecret("git", Map.of("username", bot.name(), "password", bot.token()));
        world.installation().putSecret("forge", Map.of("token", bot.token()));
        world.installation().putSecret("hook", Map.of("token", "hush"));
        world.apply(Yaml.repository(gitea.cloneUrl(repository), """
                path: prod
                interval: 1h
                secretRef: {name: git}
                forge: {kind: Gitea, secretRef: {name: forge}}
                webhook: {secretRef: {name: hook}}
                """));
        workers = world.addNodes("worker-0", "worker-1");
        startReconciler();
        awaitStatus(first, OVERALL + " success");
    }

    @Test
    void takesPullRequestsFromTheirPlanToAGreenCommit() {
        Pull bad = openFromAFork("prod/selinux.yaml", Yaml.kernelArguments("selinux", "worker", "selinux=0"));
        Pull good = open("good", "prod/motd.yaml", Yaml.file("motd", "worker", "/etc/motd", "Welcome\n"));
        Pull other = open("other", "README.md", "Nodes\n");
        awaitStatus(bad.head(), PLAN + " failure");
        awaitStatus(good.head(), PLAN + " success Reboots 2 worker nodes");
        awaitStatus(other.head(), PLAN + " success Does not change");
        assertThat(comments(good))
                .singleElement()
                .asString()
                .contains("Reboots 2 worker nodes", "/etc/motd", "+Welcome");
        assertThat(comments(bad)).singleElement().asString().contains("selinux");
        assertThat(comments(other)).isEmpty();
        await("the refusal of the merge")
                .untilAsserted(
                        () -> assertThat(merge(bad).body().toString()).containsIgnoringCase("required status checks"));
        assertThat(world.names(Kind.CONFIG)).doesNotContain("selinux", "motd");

        String merged = mergeAndWatchTheLastNode(good);
        await("a plan against the new base")
                .untilAsserted(() ->
                        assertThat(comments(bad)).singleElement().asString().contains(merged.substring(0, 7)));

        promoteThroughAnOutageAndARestart();
    }

    private String mergeAndWatchTheLastNode(Pull pull) {

        workers.get(1).stopDaemon();
        String merged = mustMerge(pull);
        awaitStatus(merged, OVERALL + "/worker pending 1/2 nodes");
        assertThat(gitea.statuses(repository, merged)).hasSize(2).allMatch(status -> status.contains(" pending "));

        workers.get(1).startDaemon();
        awaitStatus(merged, OVERALL + " success");
        assertThat(workers).allSatisfy(worker -> {
            assertThat(worker.file("/etc/motd")).hasContent("Welcome");
            assertThat(worker.reboots()).isOne();
        });
        assertThat(gitea.statuses(repository, merged)).hasSize(2).allMatch(status -> status.contains(" success "));
        return merged;
    }

    private void promoteThroughAnOutageAndARestart() {
        world.apply(Yaml.policy("promotion", "requireStatuses: [drover/staging]\npromotionDelay: 1h"));
        Pull pull = open("issue", "prod/issue.yaml", Yaml.file("issue", "worker", "/etc/issue", "Hello\n"));
        awaitStatus(pull.head(), PLAN + " success");
        String merged = mustMerge(pull);
        await("the hold")
                .untilAsserted(() ->
                        assertThat(world.status(merged)).startsWith("pending").contains("drover/staging: not green"));
        assertThat(world.names(Kind.CONFIG)).doesNotContain("issue");

        workers.get(1).stopDaemon();
        api("POST", "/statuses/" + merged, Map.of("context", "drover/staging", "state", "success"));
        await("the delay").untilAsserted(() -> assertThat(world.status(merged)).contains("but not yet for 1h"));
        reconciler.close();
        world.clock().advance(Duration.ofMinutes(61));
        startReconciler();
        await("the promoted commit").until(() -> world.names(Kind.CONFIG).contains("issue"));
        world.installation().putSecret("forge", Map.of("token", "expired"));
        await("the refused token")
                .untilAsserted(() -> assertThat(world.condition(Kind.REPOSITORY, "cluster", "StatusesReported"))
                        .startsWith("False AuthenticationFailed"));
        workers.get(1).startDaemon();
        world.awaitGreen(merged);
        reconciler.close();
        assertThat(gitea.statuses(repository, merged)).anyMatch(status -> status.startsWith(OVERALL + " pending"));

        world.installation().putSecret("forge", Map.of("token", bot.token()));
        startReconciler();
        awaitStatus(merged, OVERALL + " success");
        assertThat(world.get(Kind.REPOSITORY, "cluster").toString()).doesNotContain(bot.token());
    }

    private void startReconciler() {
        reconciler = world.startReconciler(world.installation().reconciler(), options -> options.listeningOn(listen));
    }

    private Pull openFromAFork(String file, String text) {
        Gitea.User stranger = gitea.addUser("stranger");
        api("PUT", "/collaborators/stranger", Map.of("permission", "read"));
        gitea.request(stranger, "POST", "/repos/" + repository + "/forks", Map.of());
        String head = git.write(file, text).commit("Add " + file);
        git.git("push", "--quiet", gitea.pushUrl("stranger/nodes", stranger), "HEAD:main");
        return new Pull(
                gitea.request(
                                stranger,
                                "POST",
                                "/repos/" + repository + "/pulls",
                                Map.of("head", "stranger:main", "base", "main", "title", "From a fork"))
                        .body()
                        .path("number")
                        .asLong(),
                head);
    }

    private Pull open(String branch, String file, String text) {
        git.git("fetch", "--quiet", "origin");
        git.git("checkout", "--quiet", "-b", branch, "origin/main");
        String head = git.write(file, text).push("Add " + file);
        return new Pull(
                api("POST", "/pulls", Map.of("head", branch, "base", "main", "title", branch))
                        .path("number")
                        .asLong(),
                head);
    }

    private Gitea.Reply merge(Pull pull) {
        return gitea.request(
                gitea.admin(),
                "POST",
                "/repos/" + repository + "/pulls/" + pull.number() + "/merge",
                Map.of("Do", "merge"));
    }

    /** Gitea refuses until it has checked for conflicts in the background. */
    private String mustMerge(Pull pull) {
        await("the merge").until(() -> merge(pull).status() == 200);
        return api("GET", "/pulls/" + pull.number(), null)
                .path("merge_commit_sha")
                .asText();
    }

    private List<String> comments(Pull pull) {
        return api("GET", "/issues/" + pull.number() + "/comments", null).findValuesAsText("body");
    }

    private void awaitStatus(String commit, String start) {
        await(start)
                .untilAsserted(() ->
                        assertThat(gitea.statuses(repository, commit)).anyMatch(status -> status.startsWith(start)));
    }

    private JsonNode api(String method, String path, Object body) {
        return gitea.api(method, "/repos/" + repository + path, body);
    }
}
