package dev.drover.tests.openshift;

import static dev.drover.tests.harness.World.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.model.effect.Content;
import dev.drover.sandbox.cluster.Installation;
import dev.drover.tests.harness.Kind;
import dev.drover.tests.harness.OnCluster;
import dev.drover.tests.harness.World;
import dev.drover.tests.harness.Yaml;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@OnCluster
@Tag("thorough")
class SecretRotationTest {
    @Test
    void aRotationNeedsItsOwnApprovalAndPausesNoPoolWhileItWaits(World world) {
        world.closeAfterTest(() -> deleteSecret(world));
        OpenShift cluster = new OpenShift(world);
        cluster.install();
        putSecret(world, "first");
        String commit = world.git()
                .write("manual.yaml", Yaml.policy("manual", "pools: [worker]\napproval: Manual"))
                .write("ceph.yaml", Yaml.secretFile("50-ceph", "worker", "/etc/ceph/keyring", "ceph/keyring"))
                .push("Add the keyring");
        cluster.awaitHistory("worker", "Succeeded", "Held Approval");
        assertThat(world.drover("approve", "worker").status()).isZero();
        world.awaitGreen(commit);
        String first = cluster.target("worker");

        deleteSecret(world);
        await("the warning")
                .until(() -> world.condition(Kind.REPOSITORY, "cluster", "ConfigValid")
                        .contains("Secret ceph does not exist"));
        putSecret(world, "first");
        await("the Secret")
                .until(() -> world.condition(Kind.REPOSITORY, "cluster", "ConfigValid")
                        .startsWith("True"));
        putSecret(world, "second");
        cluster.awaitHistory("worker", "Succeeded", "Succeeded", "Held Approval");
        cluster.awaitRest();
        assertThat(cluster.target("worker")).isEqualTo(first);
        assertThat(cluster.updates()).isEqualTo(OpenShift.WORKERS);
        assertThat(world.drover("plan", world.git().dir().toString(), "--base", "HEAD", "--cluster")
                        .out())
                .startsWith("Changes no node");

        assertThat(world.drover("approve", "worker").status()).isZero();
        cluster.awaitHistory("worker", "Succeeded", "Succeeded", "Succeeded");
        assertThat(cluster.updates()).hasSize(2 * OpenShift.WORKERS.size());
        assertThat(world.get(Kind.CONFIG, cluster.target("worker")).toString()).contains(";base64,c2Vjb25k");
        assertThat(world.drover("history").out()).containsOnlyOnce("rotation of Secret ceph/keyring");
    }

    private static void putSecret(World world, String value) {
        world.apply(Yaml.nodeSecret("ceph", "keyring", Content.of(value).bytes()));
    }

    private static void deleteSecret(World world) {
        world.client()
                .secrets()
                .inNamespace(Installation.NAMESPACE)
                .withName("ceph")
                .delete();
    }

    @Test
    void aSecretThatGoesMissingHalfwayThroughARotationTakesNoPoolBack(World world) {
        world.closeAfterTest(() -> deleteSecret(world));
        OpenShift cluster = new OpenShift(world);
        cluster.install();
        putSecret(world, "first");
        world.awaitGreen(world.git()
                .write("master.yaml", Yaml.secretFile("50-master-ceph", "master", "/etc/ceph/keyring", "ceph/keyring"))
                .write("worker.yaml", Yaml.secretFile("50-worker-ceph", "worker", "/etc/ceph/keyring", "ceph/keyring"))
                .push("Add the keyring"));
        world.awaitGreen(world.git()
                .write(
                        "freeze.yaml",
                        Yaml.policy(
                                "freeze",
                                "pools: [master]\nfreezes: [{from: '2020-01-01T00:00:00Z', until: '2100-01-01T00:00:00Z'}]"))
                .push("Freeze the control plane"));
        putSecret(world, "second");
        cluster.awaitHistory("worker", "Succeeded", "Succeeded", "Succeeded");

        assertThat(world.drover("plan", world.git().dir().toString(), "--base", "HEAD", "--cluster")
                        .out())
                .startsWith("Changes no node");
        deleteSecret(world);
        await("the warning")
                .until(() -> world.condition(Kind.REPOSITORY, "cluster", "ConfigValid")
                        .contains("Secret ceph does not exist"));
        cluster.awaitHistory("master", "Succeeded", "Succeeded", "Superseded Freeze");
        cluster.awaitRest();

        cluster.awaitHistory("worker", "Succeeded", "Succeeded", "Succeeded");
        assertThat(world.get(Kind.CONFIG, "50-worker-ceph").toString()).contains(";base64,c2Vjb25k");
    }
}
