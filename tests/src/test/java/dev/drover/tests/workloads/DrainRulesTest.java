package dev.drover.tests.workloads;

import static dev.drover.tests.harness.World.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.sandbox.node.PodBehaviour;
import dev.drover.tests.harness.PodWitness;
import dev.drover.tests.harness.WithWorkloads;
import dev.drover.tests.harness.WorkloadYaml;
import dev.drover.tests.harness.WorkloadYaml.Template;
import dev.drover.tests.harness.World;
import java.time.Duration;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@WithWorkloads
class DrainRulesTest {
    private static final Template ON_FIRST = Template.tiedTo("worker-0");

    @Test
    void aPodWithNoControllerKeepsItsNodeInServiceUntilItIsGone(World world) {
        WorkerPool pool = new WorkerPool(world, 2, 1, "");
        pool.run("debug", 1, WorkloadYaml.pod("debug", ON_FIRST));
        pool.run("agent", 3, WorkloadYaml.daemonSet("agent"));

        String commit = pool.pushReboot();

        pool.awaitStatus(commit, "pending", "1/2", "pod default/debug has no controller");
        assertThat(pool.outages().seen()).containsExactly(Set.of("worker-1"));
        assertThat(pool.pods().departures()).isEmpty();

        pool.kubectl("delete", "pod", "debug");

        world.awaitGreen(commit);
        assertThat(pool.reboots()).containsExactly(1, 1);
        assertThat(pool.pods().departures())
                .extracting(PodWitness.Departure::app)
                .containsExactly("debug");
    }

    @Test
    void forceEvictsAPodWithNoControllerAndAnEventNamesIt(World world) {
        WorkerPool pool = new WorkerPool(world, 1, 1, "drain: {force: true}");
        pool.run("debug", 1, WorkloadYaml.pod("debug", ON_FIRST));

        world.awaitGreen(pool.pushReboot());

        assertThat(pool.pods().ready("debug")).isZero();
        await("the Event")
                .untilAsserted(() -> assertThat(pool.events("Drained"))
                        .containsExactly("node worker-0: evicted 1 pod: default/debug"));
    }

    @Test
    void aPodThatMatchesWaitForIsNeverEvictedEvenByForceAndFailsNothing(World world) {
        WorkerPool pool = new WorkerPool(
                world, 2, 1, "progressDeadline: 10m\ndrain: {force: true, waitFor: {matchLabels: {app: training}}}");
        pool.run("training", 1, WorkloadYaml.job("training", ON_FIRST.with(PodBehaviour.OUTCOME, "Ready")));
        String commit = pool.pushReboot();
        pool.awaitStatus(commit, "pending", "1/2", "matches drain.waitFor");

        world.clock().advance(Duration.ofHours(1));
        pool.kubectl("annotate", "--overwrite", "pods", "-l", "app=training", PodBehaviour.OUTCOME + "=Succeeded");

        world.awaitGreen(commit);
        assertThat(pool.outages().seen()).containsExactly(Set.of("worker-1"), Set.of("worker-0"));
        assertThat(pool.pods().departures()).isEmpty();
    }

    @Test
    void gracePeriodCapsAPodsOwnAndNeverLengthensIt(World world) {
        WorkerPool pool = new WorkerPool(world, 1, 1, "drain: {gracePeriod: 3s}");
        Template stubborn = ON_FIRST.with(PodBehaviour.STOP_SECONDS, 3600);
        pool.run("slow", 1, WorkloadYaml.statefulSet("slow", 1, stubborn));
        pool.run(
                "quick",
                1,
                WorkloadYaml.statefulSet("quick", 1, stubborn)
                        .replace("containers:", "terminationGracePeriodSeconds: 1, containers:"));

        world.awaitGreen(pool.pushReboot());

        assertThat(pool.pods().departures())
                .extracting(pod -> pod.app() + " " + pod.graceSeconds())
                .containsExactlyInAnyOrder("slow 3", "quick 1");
    }

    /** The test plays the controller that attaches volumes. */
    @Test
    void aRebootWaitsForVolumesToDetachButNotForEver(World world) {
        WorkerPool pool = new WorkerPool(world, 2, 2, "");
        pool.runWithBudget("db", 2, "worker-0", "worker-1");
        Stream.of("worker-0", "worker-1")
                .forEach(node ->
                        setVolumes(pool, node, "[{name: kubernetes.io/csi/disk^" + node + ", devicePath: ''}]"));
        String commit = pool.pushReboot();

        await("the wait to be named").until(() -> {
            if (world.client().pods().inNamespace("default").list().getItems().stream()
                    .allMatch(pod -> pod.getSpec().getNodeName() == null)) {
                world.clock().advance(Duration.ofMillis(500));
            }
            return world.status(commit).contains("waiting for 1 volume to detach");
        });
        assertThat(pool.reboots()).containsExactly(0, 0);

        setVolumes(pool, "worker-0", "[]");
        pool.awaitReboots(1, 0);

        world.clock().advance(Duration.ofMinutes(2));
        world.awaitGreen(commit);
        await("the Event")
                .untilAsserted(() -> assertThat(pool.events("Drained"))
                        .filteredOn(message -> message.contains("did not detach"))
                        .singleElement()
                        .asString()
                        .startsWith("node worker-1"));
    }

    private static void setVolumes(WorkerPool pool, String node, String volumes) {
        pool.kubectl(
                "patch",
                "node",
                node,
                "--subresource=status",
                "--type=merge",
                "--patch",
                "status: {volumesAttached: " + volumes + "}");
    }
}
