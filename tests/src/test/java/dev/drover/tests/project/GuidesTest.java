package dev.drover.tests.project;

import static dev.drover.tests.harness.World.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.sandbox.node.Outages;
import dev.drover.sandbox.node.SimulatedNode;
import dev.drover.sandbox.process.Command;
import dev.drover.sandbox.process.Disk;
import dev.drover.tests.harness.InProcess;
import dev.drover.tests.harness.Kind;
import dev.drover.tests.harness.OnCluster;
import dev.drover.tests.harness.World;
import dev.drover.tests.harness.Yaml;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Pushes each guide's own examples, and checks what the guide promises. Nodes have a distribution's labels and units only. */
@OnCluster
class GuidesTest {
    private static final String UNITS = "/usr/lib/systemd/system/";
    private static final String ROLE = "node-role.kubernetes.io/";
    private static final String FROZEN =
            Yaml.policy("frozen", "freezes: [{from: '2020-01-01T00:00:00Z', until: '2100-01-01T00:00:00Z'}]");

    private final Guide firstRepository = Guide.named("first-repository");
    private World world;

    @BeforeEach
    void startTheRepository(World given) {
        world = given;
        firstRepository.save(world.git(), "Start the repository");
    }

    @Test
    void aFirstRepositoryOnKubeadmRestartsTheKubeletsAndThenRebootsOneWorkerAtATime() {
        SimulatedNode controlPlane = world.addNodes("control-plane-0").get(0);
        List<SimulatedNode> workers = world.addNodes("worker-0", "worker-1");
        kubectl("label", "nodes", "worker-0", "worker-1", ROLE + "worker-");
        Outages outages = world.watchOutages();

        firstRepository.save(world.git(), "On kubeadm");
        observeAndThenApply(checkAndPush(), workers);

        assertThat(workers).allSatisfy(worker -> {
            assertThat(worker.file("/etc/default/kubelet"))
                    .hasContent("KUBELET_EXTRA_ARGS=--container-log-max-size=50Mi");
            assertThat(actions(worker)).containsExactly("restart kubelet.service");
        });
        assertThat(outages.seen()).isEmpty();

        firstRepository.save(world.git(), "Make a change that reboots");
        assertThat(world.drover("plan", clonePath(), "--base", "HEAD", "--cluster")
                        .out())
                .startsWith("Reboots 2 worker nodes");
        world.awaitGreen(checkAndPush());

        assertThat(workers).allSatisfy(worker -> {
            assertThat(worker.reboots()).isEqualTo(1);
            assertThat(worker.file("/proc/cmdline")).content().contains("psi=1");
        });
        assertThat(outages.seen()).containsExactlyInAnyOrder(Set.of("worker-0"), Set.of("worker-1"));
        assertThat(actions(controlPlane)).isEmpty();
    }

    @Test
    void onK3sServersAndAgentsRestartTheirOwnUnitsAndAMirrorRestartsTheAgents() {
        SimulatedNode server = addK3sNode("server", "k3s.service");
        SimulatedNode agent = addK3sNode("agent", "k3s-agent.service");
        kubectl("label", "node", server.name(), ROLE + "control-plane=true");
        Outages outages = world.watchOutages();

        firstRepository.save(world.git(), "On k3s");
        observeAndThenApply(checkAndPush(), List.of(server, agent));

        String setting = "kubelet-arg+: [container-log-max-size=50Mi]";
        assertThat(server.file("/etc/rancher/k3s/config.yaml.d/50-server.yaml")).hasContent(setting);
        assertThat(agent.file("/etc/rancher/k3s/config.yaml.d/50-agent.yaml")).hasContent(setting);
        assertThat(actions(agent)).containsExactly("restart k3s-agent.service");

        Guide.named("registry-mirror").save(world.git(), "With k3s");
        world.awaitGreen(checkAndPush());

        assertThat(agent.file("/etc/rancher/k3s/registries.yaml")).content().contains("https://mirror.example.com");
        assertThat(actions(agent)).containsExactly("restart k3s-agent.service", "restart k3s-agent.service");
        assertThat(actions(server)).containsExactly("restart k3s.service");
        assertThat(outages.seen()).isEmpty();
    }

    @Test
    void aCertificateIsTrustedReplacedAndRemovedWithARestartOfContainerdEachTime() {
        SimulatedNode worker = follow("worker-0").get(0);
        String anchor = "/usr/local/share/ca-certificates/corporate-ca.crt";

        Guide.named("ca-certificate").save(world.git(), "Add the certificate");
        for (String body : List.of("Zmlyc3Q=", "c2Vjb25k")) {
            String certificate = "-----BEGIN CERTIFICATE-----\n" + body + "\n-----END CERTIFICATE-----\n";
            world.git().write("workers/corporate-ca.crt", certificate);
            world.awaitGreen(checkAndPush());
            assertThat(worker.file(anchor)).hasContent(certificate);
        }
        world.git().delete("workers/corporate-ca.crt").delete("workers/corporate-ca.bu");
        world.awaitGreen(world.git().push("Stop trusting it"));

        assertThat(worker.file(anchor)).doesNotExist();
        assertThat(String.join("\n", actions(worker)) + "\n")
                .isEqualTo("update-trust\nrestart containerd.service\n".repeat(3));
    }

    @Test
    @Tag("thorough")
    void aKeyringComesFromASecretAndIsRotatedInAFreeze() {
        SimulatedNode worker = follow("worker-0").get(0);
        Path keyring = worker.file("/etc/ceph/ceph.client.nodes.keyring");
        world.closeAfterTest(() -> world.kubectl("-n", "drover-system", "delete", "secret", "ceph"));
        kubectl("-n", "drover-system", "create", "secret", "generic", "ceph", "--from-literal=keyring=first");
        kubectl("-n", "drover-system", "label", "secret", "ceph", "drover.dev/for-nodes=true");
        world.apply(FROZEN);

        Guide.named("secrets").save(world.git(), "Refer to it");
        world.awaitGreen(checkAndPush());
        assertThat(keyring).hasContent("first");

        world.apply(world.kubectl(
                        "-n",
                        "drover-system",
                        "create",
                        "secret",
                        "generic",
                        "ceph",
                        "--from-literal=keyring=second",
                        "--dry-run=client",
                        "-o",
                        "yaml")
                .out());
        await("the rotation").untilAsserted(() -> assertThat(keyring).hasContent("second"));
        assertThat(actions(worker)).isEmpty();
    }

    @Test
    void aMirrorForContainerdDisruptsNothing() {
        SimulatedNode worker = follow("worker-0").get(0);

        Guide.named("registry-mirror").save(world.git(), "With containerd");
        world.awaitGreen(checkAndPush());

        assertThat(worker.file("/etc/containerd/certs.d/docker.io/hosts.toml"))
                .content()
                .contains("[host.\"https://mirror.example.com\"]");
        assertThat(actions(worker)).isEmpty();
    }

    @Test
    void aSysctlAndChronyChangeInAFreezeWithTwoRestartsAndNoDrain() {
        List<SimulatedNode> workers = follow("worker-0", "worker-1");
        Outages outages = world.watchOutages();
        world.apply(FROZEN);

        Guide.named("without-a-reboot").save(world.git(), "Say what to restart", "Change the files");
        world.awaitGreen(checkAndPush());

        assertThat(workers).allSatisfy(worker -> {
            assertThat(worker.file("/etc/sysctl.d/60-workloads.conf")).hasContent("vm.max_map_count = 262144");
            assertThat(worker.file("/etc/chrony.conf")).content().startsWith("pool ntp.example.com iburst\n");
            assertThat(actions(worker))
                    .containsExactlyInAnyOrder("restart systemd-sysctl.service", "restart chronyd.service");
        });
        assertThat(outages.seen()).isEmpty();
    }

    @Test
    void aRotationRevokesTheInstallersKeyInAFreezeAndOnACordonedNode() {
        Guide guide = Guide.named("ssh-keys");
        String bothKeys = guide.examplesUnder("Add the new key").get(0);
        String oldKey = bothKeys.replaceFirst("(?s).*?- (ssh-\\S+ \\S+ on-call-old).*", "$1");
        String otherKey = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIMLuY/xdpNsLW1A++odxgUsMlJaJQ45TcRFDGDWJInxb backup";
        String installed = "/home/core/.ssh/authorized_keys";
        String managed = "/home/core/.ssh/authorized_keys.d/ignition";
        List<SimulatedNode> nodes = follow("master-0", "worker-0");
        nodes.forEach(node -> Disk.write(node.file(installed), oldKey + "\n" + otherKey + "\n"));
        world.apply(FROZEN);
        kubectl("cordon", "worker-0");

        guide.save(world.git(), "Add the new key");
        world.awaitGreen(checkAndPush());
        assertThat(nodes)
                .allSatisfy(node -> assertThat(node.file(managed)).content().contains(oldKey, "on-call-new"));

        world.git().write("all-nodes/ssh-keys.yaml", bothKeys.replaceAll("(?m)^.*on-call-old\\n", ""));
        world.awaitGreen(checkAndPush());
        assertThat(nodes).allSatisfy(node -> {
            assertThat(node.file(managed)).content().contains("on-call-new").doesNotContain(oldKey);
            assertThat(node.file(installed)).hasContent(otherKey);
            assertThat(actions(node)).isEmpty();
        });
    }

    @Test
    void aBadChangeStopsAtOneNodeAndItsRevertRebootsNothing() {
        List<SimulatedNode> workers = follow("worker-0", "worker-1");

        Guide.named("revert").save(world.git(), "Push a change that fails");
        String bad = checkAndPush();
        Command waited = world.drover("wait", bad, "--timeout", "2m");

        assertThat(waited.status()).isEqualTo(1);
        assertThat(waited.out()).contains("failure", "agent.service");
        assertThat(workers).extracting(SimulatedNode::reboots).containsExactlyInAnyOrder(2, 0);
        assertThat(workers)
                .allSatisfy(worker -> assertThat(worker.file("/etc/systemd/system/agent.service"))
                        .doesNotExist());
        assertThat(cordonedNodes()).isEqualTo(1);

        world.apply(FROZEN);
        String revert = world.git().revert(bad);
        world.awaitGreen(revert);

        assertThat(workers).extracting(SimulatedNode::reboots).containsExactlyInAnyOrder(2, 0);
        assertThat(cordonedNodes()).isZero();
        assertThat(world.status(bad)).startsWith("failure");

        kubectl("delete", "rolloutpolicy", "frozen");
        String again = world.git().revert(revert);
        await("the hold").untilAsserted(() -> assertThat(world.status(again)).contains("held: flapping"));
    }

    /** The cluster of a reader who has a first repository. */
    private List<SimulatedNode> follow(String... names) {
        List<SimulatedNode> nodes = world.addNodes(names);
        String first = world.git().push("Begin");
        world.follow();
        world.startReconciler();
        world.awaitGreen(first);
        return nodes;
    }

    /** The guide's ConfigRepository, but for a remote that needs no login, and with no waiting. */
    private void observeAndThenApply(String commit, List<SimulatedNode> nodes) {
        world.apply(
                firstRepository
                        .examplesUnder("Connect the cluster")
                        .get(0)
                        .replaceFirst("url: .*", "url: " + world.remoteUrl())
                        .replaceFirst("secretRef: .*", "interval: 1s"),
                Yaml.policy("no-settle", "settle: 0s"));
        world.startReconciler();
        await("the pools that would change")
                .untilAsserted(() -> assertThat(world.drover("status").out()).containsPattern("would .*worker"));
        assertThat(nodes).allSatisfy(node -> assertThat(actions(node)).isEmpty());

        kubectl("patch", "configrepository", "cluster", "--type", "merge", "-p", "{\"spec\": {\"mode\": \"Apply\"}}");
        world.awaitGreen(commit);
    }

    private SimulatedNode addK3sNode(String role, String unit) {
        SimulatedNode node = world.addNodes(role + "-0").get(0);
        kubectl("label", "node", node.name(), ROLE + role + "-");
        Disk.write(node.file(UNITS + unit), Disk.read(node.file(UNITS + "kubelet.service")));
        Stream.of("kubelet.service", "containerd.service", "crio.service")
                .forEach(absent -> Disk.deleteTree(node.file(UNITS + absent)));
        return node;
    }

    private String checkAndPush() {
        Command check = InProcess.drover("check", clonePath(), "--strict");
        assertThat(check.status()).as(check.out()).isZero();
        return world.git().push("Follow the guide");
    }

    private String clonePath() {
        return world.git().dir().toString();
    }

    private void kubectl(String... arguments) {
        Command command = world.kubectl(arguments);
        assertThat(command.status()).as(command.err()).isZero();
    }

    private long cordonedNodes() {
        return world.list(Kind.NODE).stream()
                .filter(node -> node.at("/spec/unschedulable").asBoolean())
                .count();
    }

    /** What has been done to the machine since its first boot. */
    private static List<String> actions(SimulatedNode node) {
        return node.host().log().stream().skip(1).toList();
    }
}
