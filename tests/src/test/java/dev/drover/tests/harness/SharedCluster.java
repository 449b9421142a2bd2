package dev.drover.tests.harness;

import dev.drover.sandbox.cluster.Access;
import dev.drover.sandbox.cluster.ControlPlane;
import dev.drover.sandbox.cluster.Installation;
import dev.drover.sandbox.process.Disk;
import dev.drover.sandbox.process.Resources;
import io.fabric8.kubernetes.api.model.DeletionPropagation;
import io.fabric8.kubernetes.api.model.Namespace;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The one cluster of a fork: a local control plane or, with {@code -Dcluster=k3s}, k3s in a container. */
final class SharedCluster implements AutoCloseable {
    private final Resources resources;
    private final Installation installation;

    private SharedCluster(Resources resources) {
        this.resources = resources;
        String kind = System.getProperty("cluster", "local");
        Access admin =
                switch (kind) {
                    case "local" -> {
                        Path dir = Disk.temporaryFolder("drover-test-cluster-");
                        resources.add(() -> Disk.deleteTree(dir));
                        yield resources.add(ControlPlane.start(dir)).admin();
                    }
                    case "k3s" -> resources.add(new K3s()).admin();
                    default -> throw new IllegalArgumentException("-Dcluster is local or k3s, not " + kind);
                };
        installation = resources.add(Installation.into(admin));
    }

    static SharedCluster start() {
        Resources resources = new Resources();
        return resources.orClose(() -> new SharedCluster(resources));
    }

    /** Removes what tests commonly make. A test that makes anything else, such as a CRD, removes it itself. */
    Installation wiped() {
        KubernetesClient client = installation.client();
        for (Kind kind : Kind.values()) {
            client.genericKubernetesResources(kind.definition()).delete();
        }
        for (Namespace namespace : client.namespaces().list().getItems()) {
            String name = namespace.getMetadata().getName();
            if (!name.startsWith("kube-")) {
                Stream.of(
                                client.pods().inNamespace(name),
                                client.policy().v1().podDisruptionBudget().inNamespace(name),
                                client.secrets().inNamespace(name),
                                client.configMaps().inNamespace(name),
                                client.leases().inNamespace(name),
                                client.v1().events().inNamespace(name))
                        .forEach(objects -> objects.withPropagationPolicy(DeletionPropagation.BACKGROUND)
                                .withGracePeriod(0)
                                .delete());
            }
        }
        return installation;
    }

    @Override
    public void close() {
        resources.close();
    }
}
