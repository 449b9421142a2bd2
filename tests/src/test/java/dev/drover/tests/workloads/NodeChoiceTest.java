package dev.drover.tests.workloads;

import static dev.drover.tests.harness.World.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.tests.harness.Kind;
import dev.drover.tests.harness.WithWorkloads;
import dev.drover.tests.harness.WorkloadYaml;
import dev.drover.tests.harness.World;
import dev.drover.tests.harness.Yaml;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@WithWorkloads
class NodeChoiceTest {
    @Test
    void nodesThatShareBudgetsAreNeverOutTogetherAndOthersFillTheSlots(World world) {
        WorkerPool pool = new WorkerPool(world, 4, 2, "");
        pool.runWithBudget("postgres", 1, "worker-0", "worker-1");
        pool.runWithBudget("kafka", 1, "worker-0", "worker-1");
        pool.runWithBudget("redis", 1, "worker-2", "worker-3");

        world.awaitGreen(pool.pushReboot());

        assertThat(pool.reboots()).containsExactly(1, 1, 1, 1);
        assertThat(pool.outages().seen())
                .doesNotContain(Set.of("worker-0", "worker-1"), Set.of("worker-2", "worker-3"));
        assertThat(pool.outages().mostAtOnce()).isEqualTo(2);
        assertThat(Stream.of("postgres", "kafka", "redis").map(pool.pods()::fewestReady))
                .containsOnly(1);
        assertThat(pool.events("DrainWaiting")).isEmpty();
        assertThat(pool.events("Drained"))
                .hasSize(4)
                .anyMatch(message -> message.matches("node worker-2: evicted 1 pod: default/redis-\\d"));
    }

    /** The test plays an operator that makes room only once it sees the cordon. */
    @Test
    void nodesThatOnlyLookBlockedGoLastAndOneAtATime(World world) {
        WorkerPool pool = new WorkerPool(world, 4, 2, "");
        pool.runWithBudget("primary-0", 0, "worker-0");
        pool.runWithBudget("primary-1", 0, "worker-1");

        String commit = pool.pushReboot();

        for (int blocked = 0; blocked < 2; blocked++) {
            pool.awaitStatus(commit, "pending", "is held by PodDisruptionBudget default/primary-" + blocked);
            assertThat(pool.reboots()).containsExactly(blocked, 0, 1, 1);
            assertThat(pool.cordoned()).containsExactly("worker-" + blocked);
            world.apply(WorkloadYaml.budget("primary-" + blocked, 1));
        }
        world.awaitGreen(commit);
        assertThat(pool.reboots()).containsExactly(1, 1, 1, 1);
    }

    @Test
    void statusAndThePlanNameABlockedNodeBeforeTheRolloutStarts(World world) {
        WorkerPool pool = new WorkerPool(world, 2, 1, "");
        world.apply(Yaml.policy("manual", "approval: Manual"));
        pool.runWithBudget("primary", 0, "worker-1");

        world.git().write("psi.yaml", Yaml.kernelArguments("50-psi", "worker", "psi=1"));
        assertThat(pool.drover("plan", world.git().dir().toString(), "--base", "HEAD", "--cluster"))
                .contains("worker-1", "default/primary");

        pool.pushReboot();
        await("the warning")
                .untilAsserted(
                        () -> assertThat(pool.drover("status", "worker")).contains("worker-1", "default/primary"));
        assertThat(pool.outages().seen()).isEmpty();
    }

    @Test
    void aNodeThatIsSkippedWhileDrainingIsUncordonedAndTakesTheTargetAfterUnskip(World world) {
        WorkerPool pool = new WorkerPool(world, 2, 1, "");
        pool.runWithBudget("primary", 0, "worker-0");
        String commit = pool.pushReboot();
        pool.awaitStatus(commit, "is held by PodDisruptionBudget default/primary");

        pool.drover("skip", "worker-0", "--reason", "the failover is on Monday");

        pool.awaitStatus(commit, "success", "1/2 nodes, 1 skipped");
        pool.awaitCordoned();
        assertThat(pool.reboots()).containsExactly(0, 1);
        assertThat(pool.pods().departures()).isEmpty();
        assertThat(pool.drover("status", "worker")).contains("1 skipped", "the failover is on Monday");

        world.apply(WorkloadYaml.budget("primary", 1));
        pool.drover("unskip", "worker-0");

        pool.awaitReboots(1, 1);
        await("the pool to be updated")
                .until(() -> world.get(Kind.POOL, "worker")
                                .at("/status/updatedMachineCount")
                                .asInt()
                        == 2);
        pool.awaitCordoned();
    }

    @Test
    void withTopologyOnlyOneZoneHasNodesOut(World world) {
        WorkerPool pool = new WorkerPool(world, 5, 4, "topology: {key: example.com/rack}");
        pool.kubectl("label", "nodes", "worker-0", "worker-2", "worker-4", "example.com/rack=even");
        pool.kubectl("label", "nodes", "worker-1", "worker-3", "example.com/rack=odd");

        world.awaitGreen(pool.pushReboot());

        assertThat(pool.reboots()).containsOnly(1);
        assertThat(pool.outages().seen())
                .contains(Set.of("worker-0", "worker-2", "worker-4"), Set.of("worker-1", "worker-3"))
                .allMatch(out -> Set.of("worker-0", "worker-2", "worker-4").containsAll(out)
                        || Set.of("worker-1", "worker-3").containsAll(out));
    }
}
