package dev.drover.tests.operating;

import static dev.drover.tests.harness.World.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.model.EngineKind;
import dev.drover.sandbox.git.Clone;
import dev.drover.sandbox.git.Gitea;
import dev.drover.sandbox.node.SimulatedNode;
import dev.drover.sandbox.process.Server;
import dev.drover.tests.harness.Browser;
import dev.drover.tests.harness.OnCluster;
import dev.drover.tests.harness.World;
import dev.drover.tests.harness.Yaml;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@OnCluster
@Tag("thorough")
class BuiltinPageTest {
    private final InetSocketAddress address =
            new InetSocketAddress(InetAddress.getLoopbackAddress(), Server.freePort());
    private final String root = "http://127.0.0.1:" + address.getPort() + "/";

    @Test
    void aReviewerFollowsAHeldCommitToItsEnd(World world) {
        world.addNodes("worker-0", "worker-1", "worker-2");
        world.follow();
        PageStory.run(world, EngineKind.BUILTIN);
    }

    @Test
    void eachCommitShowsItsOwnProgress(World world) {
        List<SimulatedNode> nodes = world.addNodes("worker-0", "worker-1", "worker-2");
        world.follow();
        world.startReconciler(world.installation().reconciler(), options -> options.listeningOn(address));
        Browser browser = world.closeAfterTest(new Browser());
        world.awaitGreen(push(world, "First"));
        nodes.get(1).stopDaemon();
        String second = push(world, "Second");
        browser.open(root + "commits/" + second).awaitText("#pool-worker", "1 of 3 updated", "Working");
        world.drover("pause", "worker");
        await("the pause").untilAsserted(() -> assertThat(world.status(second)).contains("paused"));
        nodes.get(1).startDaemon();
        browser.awaitText("#pool-worker", "2 of 3 updated");

        String third = push(world, "Third");
        browser.open(root + "commits/" + third)
                .awaitText("#pool-worker", "worker-r3", "0 of 3 updated", "Second · 2 nodes", "First · 1 node");
        browser.screenshots("behind-a-pause");
        world.drover("resume", "worker");
        world.awaitGreen(third);
        browser.open(root + "commits/" + second)
                .awaitText("#reached-worker", "Reached 2 of 3 nodes", "worker-0", "worker-1");
        assertThat(browser.text("#reached-worker")).doesNotContain("worker-2");
        browser.screenshots("superseded");
    }

    @Test
    void aStatusOnGiteaLeadsToThePageAndThePageBackToTheCommit(World world) {
        Gitea gitea = world.closeAfterTest(Gitea.start(world.dir().resolve("gitea")));
        String repository = gitea.createRepository("nodes", false);
        String commit = Clone.of(
                        gitea.pushUrl(repository, gitea.admin()), world.dir().resolve("work"))
                .write("a.yaml", Yaml.kernelArguments("a", "worker", "audit=1"))
                .push("Turn on auditing");
        world.addNodes("worker-0");
        world.installation().putSecret("forge", Map.of("token", gitea.admin().token()));
        world.apply(
                Yaml.policy("no-settle", "settle: 0s"),
                Yaml.repository(
                        gitea.cloneUrl(repository),
                        "forge: {kind: Gitea, secretRef: {name: forge}}\nexternalUrl: " + root));
        world.startReconciler(world.installation().reconciler(), options -> options.listeningOn(address));
        await("the status")
                .until(() -> gitea.statuses(repository, commit).stream()
                        .anyMatch(status -> status.startsWith("drover/test success")));

        Browser browser = world.closeAfterTest(new Browser())
                .open(gitea.url()
                        .resolve("/" + repository + "/commits/branch/main")
                        .toString());
        browser.click("[data-global-init=initCommitStatuses]");
        browser.click(".tippy-box a[href^='" + root + "']");
        browser.awaitText("main", "Turn on auditing", "Success", "adds audit=1");
        assertThat(browser.url()).isEqualTo(root + "commits/" + commit);
        browser.follow("View the diff");
        browser.awaitText("body", "a.yaml", "kernelArguments");
    }

    private static String push(World world, String text) {
        return world.git()
                .write("a.yaml", Yaml.file("a", "worker", "/etc/a", text))
                .push(text);
    }
}
