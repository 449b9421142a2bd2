package dev.drover.tests.openshift;

import static dev.drover.tests.harness.World.await;
import static dev.drover.tests.openshift.OpenShift.WORKERS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.sandbox.process.Command;
import dev.drover.tests.harness.Kind;
import dev.drover.tests.harness.OnCluster;
import dev.drover.tests.harness.World;
import dev.drover.tests.harness.Yaml;
import dev.drover.tests.openshift.mco.Release;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What waits for the policy, and what the cluster looks like meanwhile. */
@OnCluster
class HoldTest {
    @Test
    void anImageStreamAndAReorderedExtensionWaitLikeAnyReboot(World world) {
        world.clock().set(OpenShift.NOON);
        OpenShift cluster = OpenShift.withAllKinds(
                world,
                Yaml.extensions("70-others", "worker", "kerberos"),
                Yaml.extensions("55-usbguard", "worker", "usbguard"));
        world.git()
                .write("nights.yaml", OpenShift.NIGHTS)
                .write("usbguard.yaml", Yaml.extensions("55-usbguard", "worker", "usbguard"));
        cluster.install();
        String before = cluster.target("worker");

        String rename = world.git()
                .write("usbguard.yaml", Yaml.extensions("99-usbguard", "worker", "usbguard"))
                .push("Rename");
        cluster.awaitStatus(rename, "pending", "worker", "window");
        assertThat(world.list(Kind.ROLLOUT).get(2).at("/status/disruption").asText())
                .isEqualToIgnoringCase("reboot");
        assertThat(world.names(Kind.CONFIG)).contains("55-usbguard").doesNotContain("99-usbguard");
        world.awaitGreen(world.git().revert(rename));

        String unknown = world.git()
                .write("pool.yaml", Yaml.pool("worker", "osImageStream: {name: rhel-11}"))
                .push("Skip a release");
        cluster.awaitStatus(unknown, "failure", "rhel-11", "only rhel-9, rhel-10");
        world.awaitGreen(world.git()
                .write("pool.yaml", Yaml.pool("worker", "osImageStream: {name: rhel-9}"))
                .push("Name the default"));

        String stream = world.git()
                .write("pool.yaml", Yaml.pool("worker", "osImageStream: {name: rhel-10}"))
                .write("usbguard.yaml", Yaml.extensions("99-usbguard", "worker", "usbguard"))
                .push("Move to RHEL 10");
        cluster.awaitStatus(stream, "pending", "worker", "window");
        cluster.awaitRest();
        assertThat(cluster.target("worker")).isEqualTo(before);
        assertThat(cluster.updates()).isEmpty();

        cluster.advance(OpenShift.UNTIL_NIGHT);
        world.awaitGreen(stream);
        assertThat(WORKERS).map(cluster::imageOf).containsOnly(Release.FIRST.image("rhel-10"));
        assertThat(cluster.updates()).isEqualTo(WORKERS);
    }

    @Test
    void deletingTheRepositoryLeavesAPauseOnlyWhereAChangeIsPending(World world) {
        world.clock().set(OpenShift.NOON);
        OpenShift cluster = new OpenShift(world);
        cluster.install();
        cluster.mco()
                .nodes()
                .patch("worker-2", "{\"metadata\": {\"labels\": {\"node-role.kubernetes.io/infra\": \"\"}}}");
        world.awaitGreen(world.git().write("infra.yaml", Yaml.pool("infra", "")).push("Add an infra pool"));

        // Infra takes worker's configs, so worker cannot be spared the write.
        String commit = world.git()
                .write("nights.yaml", OpenShift.NIGHTS.replace("[worker]", "[master, worker]"))
                .write(
                        "a.yaml",
                        Yaml.documents(
                                Yaml.kernelArguments("50-m", "master", "quiet"),
                                Yaml.kernelArguments("50-w", "worker", "quiet")))
                .push("Quieten all nodes");
        cluster.awaitHistory("infra", "Succeeded", "Succeeded");
        cluster.awaitStatus(commit, "pending", "window");
        assertThat(world.names(Kind.CONFIG)).contains("50-w").doesNotContain("50-m");

        world.kubectl("delete", "configrepository", "cluster");
        await("the note")
                .until(() -> cluster.pool("worker").at("/metadata/annotations").has("drover.dev/left-paused"));
        assertThat(Stream.of("infra", "master", "worker").filter(cluster::paused))
                .containsExactly("worker");
        assertThat(cluster.updates()).containsOnly("worker-2");
    }

    @Test
    void aFailedBuildFailsTheCommitUntilAnotherSucceeds(World world) {
        OpenShift cluster = OpenShift.withAllKinds(world);
        cluster.mco().layer("worker");
        cluster.install();
        String commit = world.git()
                .write("a.yaml", Yaml.extensions("50-a", "worker", "usbguard"))
                .push("Add usbguard");
        cluster.awaitStatus(commit, "pending", "0/3");

        world.apply(build(cluster.target("worker"), "Building"));
        cluster.awaitStatus(commit, "pending", "building its image in MachineOSBuild worker-1a2b");
        world.apply(build(cluster.target("worker"), "Failed"));
        cluster.awaitStatus(commit, "failure", "the build of its image failed", "no such package");
        assertThat(cluster.updates()).isEmpty();

        world.apply(build(cluster.target("worker"), "Succeeded"));
        world.awaitGreen(commit);
        assertThat(cluster.updates()).isEqualTo(WORKERS);
    }

    private static String build(String config, String state) {
        return """
                apiVersion: machineconfiguration.openshift.io/v1
                kind: MachineOSBuild
                metadata: {name: worker-1a2b}
                spec: {machineConfig: {name: %s}}
                status: {conditions: [{type: %s, status: "True", message: no such package}]}
                """.formatted(config, state);
    }

    @Test
    void whatOnlyDroversOwnEngineCanDoIsRefusedByName(World world) {
        world.disownCrds();

        for (String command : List.of("skip worker-0", "reboot worker", "expedite worker --config keys")) {
            Command refused = world.drover((command + " --reason now").split(" ", -1));
            assertThat(refused.status()).isOne();
            assertThat(refused.err())
                    .contains("on OpenShift", command.substring(0, command.indexOf(' ')) + " cannot be honoured");
        }
    }
}
