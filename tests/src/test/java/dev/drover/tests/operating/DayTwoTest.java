package dev.drover.tests.operating;

import static dev.drover.tests.harness.World.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.daemon.directory.Faults;
import dev.drover.model.node.NodeAnnotations;
import dev.drover.sandbox.node.SimulatedNode;
import dev.drover.sandbox.process.Command;
import dev.drover.sandbox.process.Disk;
import dev.drover.tests.harness.Kind;
import dev.drover.tests.harness.OnCluster;
import dev.drover.tests.harness.World;
import dev.drover.tests.harness.Yaml;
import java.io.IOException;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Reboots, new nodes and an urgent fix, by the commands and with the real daemon. */
@OnCluster
@Tag("thorough")
class DayTwoTest {
    private static final String FROZEN =
            Yaml.policy("freeze", "freezes: [{from: 2020-01-01T00:00:00Z, until: 2099-01-01T00:00:00Z}]");

    private static String keys(String key) {
        return Yaml.machineConfig(
                "keys",
                "worker",
                "config: {ignition: {version: 3.4.0}, passwd: {users: [{name: core, sshAuthorizedKeys: ['ssh-ed25519 "
                        + key + "']}]}}");
    }

    /** Each has rebooted once when this returns. */
    private static List<SimulatedNode> twoWorkers(World world) {
        List<SimulatedNode> nodes = world.addNodes("worker-0", "worker-1");
        world.follow();
        world.startReconciler();
        world.awaitGreen(world.git()
                .write("a.yaml", Yaml.kernelArguments("a", "worker", "a=1"))
                .write("keys.yaml", keys("AAAAold"))
                .push("First"));
        return nodes;
    }

    private static String succeeded(Command command) {
        assertThat(command.status()).as(command.err()).isZero();
        return command.out();
    }

    private static void awaitRollout(World world, String name, String field, String value) {
        await(name + " " + value)
                .untilAsserted(() -> assertThat(world.get(Kind.ROLLOUT, name)
                                .path("status")
                                .path(field)
                                .asText())
                        .isEqualTo(value));
    }

    @Test
    void aRebootWaitsForAFreezeAndItsOverrideShipsNoHeldConfig(World world) {
        List<SimulatedNode> nodes = twoWorkers(world);
        String held = world.git()
                .write("freeze.yaml", FROZEN)
                .write("a.yaml", Yaml.kernelArguments("a", "worker", "a=2"))
                .push("Held");
        await("the hold").untilAsserted(() -> assertThat(world.status(held)).contains("freeze"));

        assertThat(world.drover("reboot", "worker", "--node", "worker-9", "--reason", "stuck")
                        .err())
                .contains("there is no node");
        assertThat(succeeded(world.drover("reboot", "worker", "--node", "worker-1", "--reason", "stuck")))
                .contains("worker-reboot-1");
        assertThat(succeeded(world.drover("reboot", "worker", "--node", "worker-1", "--reason", "stuck")))
                .contains("already");
        awaitRollout(world, "worker-reboot-1", "reason", "Freeze");
        succeeded(world.drover("override", "worker", "--rollout", "worker-reboot-1", "--reason", "it is down"));

        awaitRollout(world, "worker-reboot-1", "phase", "Succeeded");
        assertThat(nodes).extracting(SimulatedNode::reboots).containsExactly(1, 2);
        assertThat(nodes.get(1).host().log()).contains("reboot: Rebooting: admin asked for it: stuck");
        assertThat(world.status(held)).startsWith("pending").contains("freeze");
        assertThat(succeeded(world.drover("history", "worker"))).contains("stuck");
    }

    @Test
    void aSentinelGetsOneRebootWhetherOrNotItSurvives(World world) {
        List<SimulatedNode> nodes = twoWorkers(world);
        world.apply(Yaml.policy("patches", "rebootWhen: {files: [/run/reboot-required, /etc/reboot-required]}"));

        Disk.write(nodes.get(0).file("/run/reboot-required"), "");
        Disk.write(nodes.get(1).file("/etc/reboot-required"), "");

        await("the survivor")
                .untilAsserted(() -> assertThat(succeeded(world.drover("status", "worker")))
                        .contains("/etc/reboot-required still asks for a reboot after one"));
        await("the end of all reboots").untilAsserted(() -> {
            assertThat(nodes).extracting(SimulatedNode::reboots).containsExactly(2, 2);
            assertThat(world.list(Kind.ROLLOUT))
                    .allMatch(rollout -> rollout.at("/status/phase").asText().equals("Succeeded"));
        });
        assertThat(nodes.get(0).file("/run/reboot-required")).doesNotExist();
    }

    @Test
    void aNodeThatHoldsKuredsLockIsOut(World world) {
        List<SimulatedNode> nodes = twoWorkers(world);
        world.apply("""
                apiVersion: apps/v1
                kind: DaemonSet
                metadata: {name: kured, namespace: default, annotations: {weave.works/kured-node-lock: '{"nodeID":"worker-1"}'}}
                spec:
                  selector: {matchLabels: {name: kured}}
                  template: {metadata: {labels: {name: kured}}, spec: {containers: [{name: kured, image: kured}]}}
                """);
        world.closeAfterTest(() -> world.kubectl("delete", "daemonset", "kured"));

        String commit = world.git()
                .write("a.yaml", Yaml.kernelArguments("a", "worker", "a=2"))
                .push("Second");
        await("the hold")
                .untilAsserted(
                        () -> assertThat(world.status(commit)).contains("no room (worker-1: kured is rebooting it)"));
        assertThat(nodes).extracting(SimulatedNode::reboots).containsOnly(1);

        succeeded(world.kubectl("annotate", "daemonset", "kured", "weave.works/kured-node-lock-"));
        world.awaitGreen(commit);
    }

    @Test
    void fiftyNodesJoinAFailedPoolSideBySideOnItsLastGoodConfig(World world) throws IOException {
        twoWorkers(world).get(0).host().faults().inject(Faults.KERNEL_ARGUMENTS);
        String bad = world.git()
                .write("a.yaml", Yaml.kernelArguments("a", "worker", "a=bad"))
                .push("Bad");
        await("the failure").untilAsserted(() -> assertThat(world.status(bad)).startsWith("failure"));
        succeeded(world.drover("pause", "worker"));
        List<SimulatedNode> joiners = world.addNodes(
                IntStream.range(10, 60).mapToObj(n -> "worker-" + n).toArray(String[]::new));
        joiners.forEach(SimulatedNode::stopDaemon);
        succeeded(world.kubectl(Stream.of(
                        Stream.of("taint", "nodes"),
                        joiners.stream().map(SimulatedNode::name),
                        Stream.of("drover.dev/unconfigured:NoSchedule"))
                .flatMap(Function.identity())
                .toArray(String[]::new)));

        succeeded(world.drover("resume", "worker"));
        await("all to be started while none answers")
                .untilAsserted(() -> assertThat(world.list(Kind.NODE))
                        .filteredOn(node -> node.at("/metadata/annotations").has(NodeAnnotations.JOINED))
                        .hasSize(50));
        joiners.forEach(SimulatedNode::startDaemon);

        await("the taints to go")
                .untilAsserted(() -> assertThat(world.list(Kind.NODE))
                        .noneMatch(node -> node.path("spec").toString().contains("unconfigured")));
        assertThat(joiners).allSatisfy(node -> {
            assertThat(node.reboots()).isOne();
            assertThat(node.file("/proc/cmdline")).content().contains("a=1");
        });
    }

    @Test
    void aKeyIsRevokedInAFreezeAndTheHeldRebootFollowsLater(World world) {
        List<SimulatedNode> nodes = twoWorkers(world);
        world.apply(FROZEN);
        String reboot = world.git()
                .write("a.yaml", Yaml.kernelArguments("a", "worker", "a=2"))
                .push("Reboot");
        await("the hold").untilAsserted(() -> assertThat(world.status(reboot)).contains("freeze"));
        world.git().write("keys.yaml", keys("AAAAnew"));
        String advice = "drover expedite worker --config keys";
        assertThat(succeeded(
                        world.drover("plan", world.dir().resolve("clone").toString(), "--base", "HEAD", "--cluster")))
                .contains(advice);
        String commit = world.git().push("Revoke");
        await("the advice")
                .untilAsserted(() ->
                        assertThat(succeeded(world.drover("status", "worker"))).contains(advice));

        Command typo = world.drover("expedite", "worker", "--config", "key", "--reason", "stolen");
        assertThat(typo.status()).isOne();
        assertThat(typo.err()).contains("it changes a, keys");
        assertThat(succeeded(world.drover("expedite", "worker", "--config", "keys", "--reason", "stolen")))
                .contains("with disruption none");

        await("the key")
                .untilAsserted(() ->
                        assertThat(world.status(commit)).startsWith("pending worker: keys went ahead; held: freeze"));
        assertThat(nodes).allSatisfy(node -> {
            assertThat(node.reboots()).isOne();
            assertThat(node.file("/home/core/.ssh/authorized_keys.d/ignition"))
                    .content()
                    .contains("AAAAnew")
                    .doesNotContain("AAAAold");
        });
        succeeded(world.kubectl("delete", "rolloutpolicy", "freeze"));
        world.awaitGreen(commit);
        assertThat(nodes).extracting(SimulatedNode::reboots).containsOnly(2);
    }
}
