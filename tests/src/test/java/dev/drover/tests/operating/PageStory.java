package dev.drover.tests.operating;

import static dev.drover.tests.harness.World.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.model.EngineKind;
import dev.drover.reconciler.Reconciler;
import dev.drover.sandbox.process.Command;
import dev.drover.sandbox.process.Server;
import dev.drover.tests.harness.Browser;
import dev.drover.tests.harness.Kind;
import dev.drover.tests.harness.World;
import dev.drover.tests.harness.Yaml;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Optional;

/** A reviewer follows a held commit in a browser to its end. It is the same on both engines, given three workers that run a green commit. */
public final class PageStory {
    private static final String KEY =
            "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIGq3yUbfXXQgOFmBsWqAI5GXHgn5dDvzyq3NCBdMFbRq ada@laptop";

    private PageStory() {}

    public static void run(World world, EngineKind engine) {
        InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), Server.freePort());
        world.startReconciler(
                world.installation().reconciler(),
                options -> new Reconciler.Options(
                        Optional.of(engine),
                        options.clock(),
                        options.identity(),
                        "",
                        options.workDirectory(),
                        Optional.of(address)));
        String root = "http://127.0.0.1:" + address.getPort() + "/";
        Browser browser = world.closeAfterTest(new Browser());
        String running = world.git()
                .write("motd.yaml", Yaml.file("motd", "worker", "/etc/motd", "Welcome"))
                .push("Greet people");
        world.awaitGreen(running);

        String middle = world.git()
                .write("motd.yaml", Yaml.file("motd", "worker", "/etc/motd", "Private greeting"))
                .commit("Reword the greeting");
        String held = world.git()
                .write(
                        "careful.yaml",
                        Yaml.policy(
                                "careful",
                                "pools: [worker]\napproval: Manual\nfreezes: [{from: 2020-01-01T00:00:00Z, until: 2040-01-01T00:00:00Z, reason: stocktaking}]"))
                .write("audit.yaml", Yaml.kernelArguments("audit", "worker", "audit=1", "agent.token=hunter2hunter2"))
                .write(
                        "keys.yaml",
                        Yaml.machineConfig(
                                "keys",
                                "worker",
                                "config: {ignition: {version: 3.4.0}, passwd: {users: [{name: core, sshAuthorizedKeys: [\""
                                        + KEY + "\"]}]}}"))
                .push("Turn on auditing, and let Ada in");
        browser.open(root + "commits/" + middle + "/");
        browser.awaitText("#faults", "came in one push");
        browser.awaitText(
                ".pool",
                "worker",
                "0 of 3 updated",
                "Approval",
                "Freeze",
                "stocktaking",
                running.substring(0, 7) + " Greet people",
                "adds audit=1",
                "/etc/motd",
                "new content",
                "ssh-ed25519 SHA256:",
                "reboot");
        assertThat(browser.html()).doesNotContain("hunter2", "Private greeting", "AAAAC3Nz");
        browser.screenshots(engine + "-held");
        steerToTheEnd(world, browser, held, running);

        browser.follow("worker-1");
        browser.awaitText("#updates", "Turn on auditing", "approved by admin", "adds audit=1", "Greet people");
        browser.screenshots(engine + "-node");

        browser.open(root + "commits/" + pushMistakes(world));
        browser.awaitText("#errors", "2 errors", "one.yaml:", "two.yaml:", "Fix:");
        browser.awaitText("#pool-worker", "Runs now", held.substring(0, 7));
        browser.screenshots(engine + "-invalid");
    }

    private static void steerToTheEnd(World world, Browser browser, String held, String running) {

        assertThat(browser.text(".command code")).isEqualTo("drover approve worker --commit " + held.substring(0, 7));
        steer(world, browser.text(".command code").substring("drover ".length()).split(" ", -1));
        steer(world, "pause", "worker", "--reason", "waiting for Grace");
        browser.awaitText(".pool", "admin paused the pool", "waiting for Grace");
        steer(world, "override", "worker", "--reason", "the audit is tomorrow");
        steer(world, "resume", "worker");
        world.awaitGreen(held);
        browser.awaitText(".pool", "3 of 3 updated");
        browser.awaitText(
                "#timeline", "paused by admin: waiting for Grace", "resumed by admin", "approved by admin", "finished");
        assertThat(browser.text(".running"))
                .contains(held.substring(0, 7), "3 nodes")
                .doesNotContain(running.substring(0, 7));
        await("the note of the pause to go")
                .until(() -> !world.get(Kind.POOL, "worker").toString().contains("\"drover.dev/pause-note\""));
    }

    private static String pushMistakes(World world) {
        return world.git()
                .write("one.yaml", Yaml.machineConfig("one", "worker", "kernelArgument: [x]"))
                .write("two.yaml", Yaml.file("two", "worker", "etc/relative", "x"))
                .push("Make two mistakes");
    }

    private static void steer(World world, String... arguments) {
        Command command = world.drover(arguments);
        assertThat(command.status()).as(command.err()).isZero();
    }
}
