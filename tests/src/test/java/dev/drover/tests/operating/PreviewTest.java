package dev.drover.tests.operating;

import static dev.drover.tests.harness.World.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.model.effect.Content;
import dev.drover.model.effect.Owner;
import dev.drover.model.effect.PathEntry;
import dev.drover.sandbox.node.SimulatedNode;
import dev.drover.sandbox.process.Server;
import dev.drover.tests.harness.Browser;
import dev.drover.tests.harness.Kind;
import dev.drover.tests.harness.OnCluster;
import dev.drover.tests.harness.World;
import dev.drover.tests.harness.Yaml;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@OnCluster
@Tag("thorough")
class PreviewTest {
    private static final String CONFIG = "/etc/containerd/config.toml";
    private static final String NO_DISRUPTION = """
            apiVersion: operator.openshift.io/v1
            kind: MachineConfiguration
            metadata: {name: cluster}
            spec:
              nodeDisruptionPolicy:
                files: [{path: %s, actions: [{type: None}]}]
            """.formatted(CONFIG);

    @Test
    void inObserveModeHostsSayWhatACommitWouldDoAndStayAsTheyAre(World world) throws IOException {
        List<SimulatedNode> nodes = world.addNodes("worker-0", "worker-1", "worker-2", "worker-3", "worker-4");
        write(nodes.get(0), CONFIG, "version = 3");
        write(nodes.get(1), CONFIG, "private = 'hunter2'");
        Files.createDirectories(nodes.get(2).file(CONFIG));
        Map<Path, String> before = files(world);
        String commit = world.git()
                .write("runtime.yaml", Yaml.file("runtime", "worker", CONFIG, "version = 3"))
                .push("Configure containerd");
        world.apply(Yaml.policy("no-settle", "settle: 0s"), Yaml.repository(world.remoteUrl(), "mode: Observe"));
        InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), Server.freePort());
        world.startReconciler(world.installation().reconciler(), options -> options.listeningOn(address));

        awaitStatus(
                world,
                "1 node would refuse the config: worker-2",
                "is a directory on the host",
                "1 node would reboot: worker-1",
                "the host's own " + CONFIG,
                "2 nodes would reboot: worker-3, worker-4",
                "1 node would need no change: worker-0",
                "3 nodes would reboot, 1 node would need no change");
        Browser browser = world.closeAfterTest(new Browser())
                .open("http://127.0.0.1:" + address.getPort() + "/commits/" + commit);
        browser.awaitText(
                "#pool-worker",
                "Would change",
                "2 nodes would reboot",
                "the host's own " + CONFIG,
                "would refuse the config");
        browser.screenshots("observe");
        browser.follow("worker-1");
        browser.awaitText("#preview", "would reboot", "the host's own " + CONFIG);
        assertThat(world.list(Kind.NODE).toString()).doesNotContain("hunter2");

        world.git().write("disruption.yaml", NO_DISRUPTION).push("Spare the reboot");
        awaitStatus(world, "2 nodes would change without disruption: worker-3, worker-4");
        assertThat(files(world)).isEqualTo(before);
        assertThat(nodes).allMatch(node -> node.reboots() == 0);
    }

    @Test
    void aHeldRolloutIsPreviewedAndLeavesNothingOfThatBehind(World world) throws IOException {
        List<SimulatedNode> nodes = world.addNodes("worker-0", "worker-1");
        write(nodes.get(0), CONFIG, "version = 3");
        world.apply(Yaml.policy("careful", "pools: [worker]\napproval: Manual"));
        String commit = world.git()
                .write("runtime.yaml", Yaml.file("runtime", "worker", CONFIG, "version = 3"))
                .push("Configure containerd");
        world.follow();
        world.startReconciler();
        awaitStatus(world, "1 node would reboot: worker-1", "1 node would need no change: worker-0");

        world.drover("approve", "worker");
        world.awaitGreen(commit);

        assertThat(nodes).extracting(SimulatedNode::reboots).containsExactly(0, 1);
        assertThat(world.names(Kind.CONFIG)).noneMatch(name -> name.endsWith("preview"));
        assertThat(world.list(Kind.NODE))
                .noneMatch(node -> node.at("/metadata/annotations").toString().contains("preview"));
        await("the history")
                .untilAsserted(() -> assertThat(
                                world.drover("history", "--node", "worker-0").out())
                        .contains("needed no drain"));
        await("the other node's history")
                .untilAsserted(() -> assertThat(
                                world.drover("history", "--node", "worker-1").out())
                        .contains("Updated")
                        .doesNotContain("needed no drain"));
        await("the node's Event")
                .untilAsserted(() -> assertThat(world.client()
                                .v1()
                                .events()
                                .inNamespace("default")
                                .list()
                                .getItems())
                        .anyMatch(event -> event.getReason().equals("ConfigVerified")
                                && event.getMessage()
                                        .endsWith("(commit " + commit.substring(0, 7) + " Configure containerd)")));
    }

    private static void write(SimulatedNode node, String path, String text) throws IOException {
        node.host().disk().write(new PathEntry.File(path, Content.of(text), 0644, Owner.ROOT));
    }

    /** Every entry of every host, with the time of its last change. */
    private static Map<Path, String> files(World world) throws IOException {
        Map<Path, String> files = new TreeMap<>();
        try (Stream<Path> paths = Files.walk(world.dir().resolve("nodes"))) {
            for (Path path : paths.toList()) {
                files.put(
                        path,
                        Files.getLastModifiedTime(path, LinkOption.NOFOLLOW_LINKS)
                                .toString());
            }
        }
        return files;
    }

    private static void awaitStatus(World world, String... expected) {
        await("the preview")
                .pollInterval(Duration.ofMillis(500))
                .atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThat(world.drover("status").out()).contains(expected));
    }
}
