package dev.drover.tests.workloads;

import static dev.drover.tests.harness.World.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.sandbox.node.PodBehaviour;
import dev.drover.tests.harness.PodWitness;
import dev.drover.tests.harness.WithWorkloads;
import dev.drover.tests.harness.WorkloadYaml;
import dev.drover.tests.harness.WorkloadYaml.Template;
import dev.drover.tests.harness.World;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a sandbox with {@code --workloads} promises, and the other tests here rely on. */
@WithWorkloads
class SimulatedPodsTest {
    @Test
    void podsRunJobsEndAsToldAndBudgetsCount(World world) {
        world.addBareNode("worker-0");
        world.addBareNode("worker-1");
        PodWitness pods = world.closeAfterTest(new PodWitness(world.client()));
        world.apply(
                WorkloadYaml.deployment("web", 3, Template.ANYWHERE),
                WorkloadYaml.statefulSet("db", 2, Template.tiedTo("worker-0", "worker-1")),
                WorkloadYaml.budget("db", 1),
                WorkloadYaml.daemonSet("agent"),
                WorkloadYaml.job("good", Template.ANYWHERE),
                WorkloadYaml.job("bad", Template.ANYWHERE.with(PodBehaviour.OUTCOME, "Failed")),
                WorkloadYaml.job("long", Template.ANYWHERE.with(PodBehaviour.OUTCOME, "Ready")),
                WorkloadYaml.pod("typo", Template.ANYWHERE.with(PodBehaviour.START_SECONDS, "soon")));

        await("the pods")
                .untilAsserted(
                        () -> assertThat(Stream.of("web", "db", "agent", "long").map(pods::ready))
                                .containsExactly(3, 2, 2, 1));
        awaitField(world, "job/good", "{.status.succeeded}", "1");
        awaitField(world, "job/bad", "{.status.failed}", "1");
        awaitField(world, "pdb/db", "{.status.disruptionsAllowed}", "1");
        awaitField(
                world,
                "pod/typo",
                "{.status.message}",
                PodBehaviour.START_SECONDS + " is a whole number of seconds, not \"soon\"");

        world.kubectl("annotate", "--overwrite", "pods", "-l", "app=long", PodBehaviour.OUTCOME + "=Succeeded");
        awaitField(world, "job/long", "{.status.succeeded}", "1");

        world.kubectl("cordon", "worker-0", "worker-1");
        world.kubectl("delete", "pods", "-l", "app=db");
        await("the broken budget").until(() -> pods.fewestReady("db") == 0);
        world.kubectl("uncordon", "worker-0", "worker-1");
        await("the pods to return").until(() -> pods.ready("db") == 2);

        world.kubectl("delete", "deployment/web", "pod/typo");
        await("the garbage collector")
                .until(() -> world.client()
                        .pods()
                        .withLabel("app", "web")
                        .list()
                        .getItems()
                        .isEmpty());
    }

    private static void awaitField(World world, String object, String path, String value) {
        await(path + " of " + object)
                .untilAsserted(() -> assertThat(world.kubectl("get", object, "-o", "jsonpath=" + path)
                                .out())
                        .isEqualTo(value));
    }
}
