package dev.drover.tests.workloads;

import static dev.drover.tests.harness.World.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.reconciler.Reconciler;
import dev.drover.sandbox.node.Outages;
import dev.drover.sandbox.node.SimulatedNode;
import dev.drover.sandbox.process.Command;
import dev.drover.tests.harness.Kind;
import dev.drover.tests.harness.PodWitness;
import dev.drover.tests.harness.WorkloadYaml;
import dev.drover.tests.harness.WorkloadYaml.Template;
import dev.drover.tests.harness.World;
import dev.drover.tests.harness.Yaml;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/** Workers with the real daemon, at rest under a policy. A master, which no commit touches, has room for their pods. */
final class WorkerPool {
    private final World world;
    private final List<SimulatedNode> workers;
    private final PodWitness pods;
    private final Outages outages;
    private Reconciler reconciler;

    WorkerPool(World world, int size, int maxUnavailable, String policy) {
        this.world = world;
        world.addNodes("master-0");
        workers = IntStream.range(0, size)
                .mapToObj(number ->
                        world.addNode("worker-" + number, settings -> settings.bootingIn(Duration.ofSeconds(1))))
                .toList();
        String first = world.git()
                .write("pool.yaml", Yaml.pool("worker", "maxUnavailable: " + maxUnavailable))
                .write("policy.yaml", Yaml.policy("workers", "pools: [worker]\n" + policy))
                .push("Begin");
        world.follow();
        reconciler = world.startReconciler();
        world.awaitGreen(first);
        pods = world.closeAfterTest(new PodWitness(world.client()));
        outages = world.watchOutages();
    }

    /** Applies the objects, and waits until the app has this many ready pods. */
    void run(String app, int ready, String... objects) {
        world.apply(objects);
        await("the pods of " + app).until(() -> pods.ready(app) == ready);
    }

    /** A StatefulSet with one pod tied to each node. Returns once its budget is up to date. */
    void runWithBudget(String app, int maxUnavailable, String... nodes) {
        run(
                app,
                nodes.length,
                WorkloadYaml.statefulSet(app, nodes.length, Template.tiedTo(nodes)),
                WorkloadYaml.budget(app, maxUnavailable));
        kubectl("wait", "pdb/" + app, "--for=jsonpath={.status.currentHealthy}=" + nodes.length, "--timeout=2m");
    }

    /** Returns the commit. */
    String pushReboot() {
        return world.git()
                .write("psi.yaml", Yaml.kernelArguments("50-psi", "worker", "psi=1"))
                .push("Reboot the workers");
    }

    void awaitStatus(String commit, String... parts) {
        await("the status").untilAsserted(() -> assertThat(world.status(commit)).contains(parts));
    }

    void awaitReboots(Integer... expected) {
        await("the reboots").untilAsserted(() -> assertThat(reboots()).containsExactly(expected));
    }

    void awaitCordoned(String... nodes) {
        await("the cordons").untilAsserted(() -> assertThat(cordoned()).containsExactly(nodes));
    }

    List<Integer> reboots() {
        return workers.stream().map(SimulatedNode::reboots).toList();
    }

    List<String> cordoned() {
        return world.list(Kind.NODE).stream()
                .filter(node -> node.at("/spec/unschedulable").asBoolean())
                .map(node -> node.at("/metadata/name").asText())
                .toList();
    }

    /** The messages of Drover's Events with this reason. */
    List<String> events(String reason) {
        return world
                .client()
                .v1()
                .events()
                .inNamespace("default")
                .withField("reason", reason)
                .list()
                .getItems()
                .stream()
                .map(event -> event.getMessage())
                .toList();
    }

    void restartReconciler(Runnable meanwhile) {
        reconciler.close();
        meanwhile.run();
        reconciler = world.startReconciler();
    }

    void kubectl(String... arguments) {
        Command command = world.kubectl(arguments);
        assertThat(command.status()).as(command.err()).isZero();
    }

    String drover(String... arguments) {
        Command command = world.drover(arguments);
        assertThat(command.status()).as(command.out() + command.err()).isZero();
        return command.out();
    }

    PodWitness pods() {
        return pods;
    }

    Outages outages() {
        return outages;
    }
}
