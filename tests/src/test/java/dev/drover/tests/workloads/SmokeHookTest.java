package dev.drover.tests.workloads;

import static dev.drover.tests.harness.World.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.model.kind.Hook;
import dev.drover.sandbox.node.PodBehaviour;
import dev.drover.sandbox.process.Command;
import dev.drover.sandbox.process.Disk;
import dev.drover.sandbox.program.Program;
import dev.drover.tests.harness.WithWorkloads;
import dev.drover.tests.harness.World;
import io.fabric8.kubernetes.api.model.Pod;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** The example's script with the real kubectl, under the example's ServiceAccount. The pod that it starts is simulated. */
@WithWorkloads
class SmokeHookTest {
    @Test
    void theHookEndsAsItsPodOnTheCordonedNodeDoesAndLeavesNoneBehind(World world) {
        world.addBareNode("worker-0");
        world.addBareNode("worker-1");
        world.kubectl("cordon", "worker-1");
        ExampleHook hook = install(world);

        assertThat(hook.after("worker-1", "failed").status()).isZero();
        assertThat(probes(world)).isEmpty();

        for (String outcome : List.of("Succeeded", "Failed")) {
            CompletableFuture<Command> running = CompletableFuture.supplyAsync(
                    () -> hook.after("worker-1", "succeeded"), job -> new Thread(job).start());
            await("the probe").until(() -> running.isDone() || !probes(world).isEmpty());
            assertThat(running).isNotDone();
            assertThat(probes(world))
                    .extracting(pod -> pod.getSpec().getNodeName())
                    .containsExactly("worker-1");

            world.kubectl("annotate", "pods", "-n", Hook.NAMESPACE, "--all", PodBehaviour.OUTCOME + "=" + outcome);

            Command ended = running.join();
            assertThat(ended.out()).as(ended.err()).contains("on worker-1: " + outcome);
            assertThat(ended.err()).doesNotContain("Forbidden");
            assertThat(ended.status()).isEqualTo(outcome.equals("Succeeded") ? 0 : 1);
            await("the probe to go").until(() -> probes(world).isEmpty());
        }
    }

    private static ExampleHook install(World world) {
        Path kubeconfig = world.dir().resolve("smoke-test.kubeconfig");
        Disk.link(world.dir().resolve("bin/kubectl"), Program.KUBECTL.path());
        ExampleHook hook = new ExampleHook(
                "smoke-test",
                Map.of(
                        "KUBECONFIG", kubeconfig.toString(),
                        "HOME", world.dir().toString(),
                        "PATH", world.dir().resolve("bin") + ":" + System.getenv("PATH")));
        world.apply(Disk.read(hook.file()));
        String token = world.kubectl("create", "token", "smoke-test", "-n", Hook.NAMESPACE)
                .out()
                .strip();
        world.installation().admin().as(token).writeKubeconfig(kubeconfig);
        return hook;
    }

    private static List<Pod> probes(World world) {
        return world.client().pods().inNamespace(Hook.NAMESPACE).list().getItems();
    }
}
