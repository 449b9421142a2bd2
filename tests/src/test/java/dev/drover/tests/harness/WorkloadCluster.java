package dev.drover.tests.harness;

import dev.drover.sandbox.cluster.Access;
import dev.drover.sandbox.cluster.ControlPlane;
import dev.drover.sandbox.cluster.Controllers;
import dev.drover.sandbox.cluster.Installation;
import dev.drover.sandbox.node.SimulatedPods;
import dev.drover.sandbox.process.Disk;
import dev.drover.sandbox.process.Resources;
import java.nio.file.Path;

/** The cluster of one test {@link WithWorkloads}. */
final class WorkloadCluster implements AutoCloseable {
    private final Resources resources;
    private final Installation installation;

    private WorkloadCluster(Resources resources) {
        this.resources = resources;
        Path dir = Disk.temporaryFolder("drover-test-cluster-");
        resources.add(() -> Disk.deleteTree(dir));
        Access admin = resources
                .add(ControlPlane.start(dir, dir, Controllers.API_SERVER_FLAGS))
                .admin();
        installation = resources.add(Installation.into(admin));
        Controllers controllers = resources.add(new Controllers(admin.writeKubeconfig(dir.resolve("kubeconfig")), dir));
        controllers.startScheduler();
        controllers.startControllerManager(installation.client());
        resources.add(new SimulatedPods(installation.client()));
    }

    static WorkloadCluster start() {
        Resources resources = new Resources();
        return resources.orClose(() -> new WorkloadCluster(resources));
    }

    Installation installation() {
        return installation;
    }

    @Override
    public void close() {
        resources.close();
    }
}
