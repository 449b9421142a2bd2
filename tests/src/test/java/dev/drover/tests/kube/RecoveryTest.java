package dev.drover.tests.kube;

import static dev.drover.tests.harness.World.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.daemon.directory.Faults;
import dev.drover.model.node.NodeAnnotations;
import dev.drover.sandbox.node.Outages;
import dev.drover.sandbox.node.SimulatedNode;
import dev.drover.tests.faults.Alarms;
import dev.drover.tests.faults.EvictionWebhook;
import dev.drover.tests.faults.Rig;
import dev.drover.tests.harness.Kind;
import dev.drover.tests.harness.OnCluster;
import dev.drover.tests.harness.World;
import dev.drover.tests.harness.Yaml;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The two ways in which a node fails a rollout, and the ways back. */
@OnCluster
class RecoveryTest {
    private static final String[] RELEASE_WEB = {
        "patch", "pod/web", "--type=merge", "--patch=metadata: {finalizers: null}"
    };
    private static final String POD_SPEC =
            "{nodeName: worker-0, terminationGracePeriodSeconds: 0, containers: [{name: main, image: example.invalid/main}]}";
    private static final String OWNED =
            "ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: app, uid: r, controller: true}]";
    private static final String PODS = """
            {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: quorum}, spec: {minAvailable: 1, selector: {matchLabels: {app: db}}}}
            ---
            {apiVersion: v1, kind: Pod, metadata: {name: db-0, labels: {app: db}, OWNED}, spec: SPEC}
            ---
            {apiVersion: v1, kind: Pod, metadata: {name: web, finalizers: [example.com/slow], OWNED}, spec: SPEC}
            ---
            {apiVersion: v1, kind: Pod, spec: SPEC,
             metadata: {name: agent, ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: agent, uid: a, controller: true}]}}
            """.replace("SPEC", POD_SPEC).replace("OWNED", OWNED);

    @Test
    void aBlockedDrainNamesItsCauseAndAtTheDeadlineFailsWithoutForceOrACordon(World world) throws Exception {
        Rig rig = Rig.in(world);
        List<SimulatedNode> nodes = rig.addNodes("worker-0", "worker-1");
        rig.startEmpty();
        world.apply(PODS);
        world.<AutoCloseable>closeAfterTest(() -> world.kubectl(RELEASE_WEB));
        setStatus(world, "pod/db-0", "{phase: Running, conditions: [{type: Ready, status: 'True'}]}");
        allowDisruptions(world, 0);

        String commit = rig.pushChange("worker", "one");
        await("the obstacle")
                .untilAsserted(() -> assertThat(world.status(commit))
                        .startsWith("pending")
                        .contains("default/db-0", "PodDisruptionBudget default/quorum"));
        assertThat(rig.node("worker-0").unschedulable()).isTrue();

        world.clock().advance(Duration.ofMinutes(31));
        await("the failure").untilAsserted(() -> {
            assertThat(world.status(commit)).startsWith("failure").contains("default/db-0", "default/quorum");
            assertThat(rig.fencedNodes()).isEmpty();
        });
        assertThat(pods(world)).containsExactly("agent", "db-0", "web");
        assertThat(nodes)
                .extracting(SimulatedNode::reboots)
                .as("the other node is tried first")
                .containsExactly(0, 1);

        allowDisruptions(world, 1);
        world.kubectl(
                "patch", "poolrollout", rig.rollout("worker").name(), "--type=merge", "--patch", "spec: {retries: 1}");
        await("the next obstacle")
                .untilAsserted(() -> assertThat(world.status(commit)).contains("waiting for pod default/web to end"));
        world.kubectl(RELEASE_WEB);
        world.awaitGreen(commit);
        assertThat(pods(world)).containsExactly("agent");
        assertThat(nodes).extracting(SimulatedNode::reboots).containsOnly(1);
    }

    @Test
    void aPodThatAWebhookKeepsIsNamedAndHoldsUpNoOther(World world) throws Exception {
        Rig rig = Rig.in(world);
        EvictionWebhook webhook = world.closeAfterTest(new EvictionWebhook(world, "a-vm"));
        rig.addNodes("worker-0", "worker-1");
        rig.startEmpty();
        for (String pod : List.of("a-vm", "b-web")) {
            world.apply(
                    "{apiVersion: v1, kind: Pod, metadata: {name: %s, %s}, spec: %s}".formatted(pod, OWNED, POD_SPEC));
        }

        String commit = rig.pushChange("worker", "one");
        await("the obstacle")
                .untilAsserted(
                        () -> assertThat(world.status(commit)).contains("pod default/a-vm", "the VM cannot migrate"));
        assertThat(pods(world)).containsExactly("a-vm");

        webhook.close();
        world.awaitGreen(commit);
    }

    @Test
    void aRevertRecoversAFailedCordonedNodeAtOneNodeAtATime(World world) throws Exception {
        Rig rig = Rig.in(world);
        List<SimulatedNode> nodes = rig.addNodes("worker-0", "worker-1", "worker-2");
        rig.startEmpty();
        Outages outages = world.watchOutages();
        Alarms alarms = Alarms.in(world);
        nodes.get(1).host().faults().inject(Faults.KERNEL_ARGUMENTS);

        String commit = world.git()
                .write("kernel.yaml", Yaml.kernelArguments("50-kernel", "worker", "nosmt"))
                .push("Switch SMT off");
        await("the failure")
                .untilAsserted(() ->
                        assertThat(world.status(commit)).startsWith("failure").contains("worker-1"));
        assertThat(rig.node("worker-1").unschedulable()).isTrue();
        assertThat(rig.node("worker-1").annotation(NodeAnnotations.STATE)).isEqualTo(NodeAnnotations.DEGRADED);

        world.awaitGreen(world.git().revert(commit));
        assertThat(rig.fencedNodes()).isEmpty();
        assertThat(nodes)
                .extracting(SimulatedNode::reboots)
                .as("to apply and to undo; to apply, and it came up on the old config; never touched")
                .containsExactly(2, 1, 0);
        assertThat(outages.mostAtOnce()).isOne();
        assertThat(alarms.raised())
                .as("a real failure shows everywhere")
                .map(alarm -> alarm.split(" ")[0])
                .contains("Node", "MachineConfigPool", "PoolRollout", "ConfigRepository");
        await("the pool to recover")
                .until(() -> world.condition(Kind.POOL, "worker", "Degraded").startsWith("False"));
    }

    /** No controller runs here to keep a budget's status. */
    private static void allowDisruptions(World world, int count) {
        setStatus(
                world,
                "poddisruptionbudget/quorum",
                "{observedGeneration: 1, disruptionsAllowed: %d, currentHealthy: %d, desiredHealthy: 1, expectedPods: 2}"
                        .formatted(count, count + 1));
    }

    private static void setStatus(World world, String object, String status) {
        assertThat(world.kubectl(
                                "patch", object, "--subresource=status", "--type=merge", "--patch", "status: " + status)
                        .err())
                .isEmpty();
    }

    private static List<String> pods(World world) {
        return world.client().pods().inNamespace("default").list().getItems().stream()
                .map(pod -> pod.getMetadata().getName())
                .toList();
    }
}
