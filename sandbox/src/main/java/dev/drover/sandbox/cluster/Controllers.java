package dev.drover.sandbox.cluster;

import dev.drover.sandbox.process.Resources;
import dev.drover.sandbox.process.Server;
import dev.drover.sandbox.program.Program;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;

/**
 * Kubernetes' real kube-controller-manager and kube-scheduler. Neither listens on any port. Nodes are left alone: a
 * simulated one sends no heartbeat, so the node lifecycle controller would take it for dead.
 */
public final class Controllers implements AutoCloseable {
    /** For {@link ControlPlane#start}: with these controllers, a pod's ServiceAccount can be required to exist. */
    public static final Map<String, String> API_SERVER_FLAGS =
            Map.of("disable-admission-plugins", "TaintNodesByCondition");

    private static final List<String> ENABLED = List.of(
            "deployment-controller",
            "replicaset-controller",
            "statefulset-controller",
            "daemonset-controller",
            "job-controller",
            "cronjob-controller",
            "ttl-after-finished-controller",
            "disruption-controller",
            "serviceaccount-controller",
            "namespace-controller",
            "garbage-collector-controller",
            "pod-garbage-collector-controller",
            "persistentvolume-binder-controller",
            "persistentvolume-protection-controller",
            "persistentvolumeclaim-protection-controller");

    private final Resources resources = new Resources();
    private final List<Server> servers = new CopyOnWriteArrayList<>();
    private final Path kubeconfig;
    private final Path logs;

    /** Nothing runs yet. The kubeconfig is an administrator's. */
    public Controllers(Path kubeconfig, Path logs) {
        this.kubeconfig = kubeconfig;
        this.logs = logs;
    }

    /** Returns once pods can be made in the namespace {@code default}. */
    public void startControllerManager(KubernetesClient admin) {
        // The volume plugins' folder is made if it is missing, and by default it is the system's.
        Map<String, String> flags = Map.of(
                "controllers", String.join(",", ENABLED),
                "flex-volume-plugin-dir", logs.resolve("volume-plugins").toString());
        start(
                Program.KUBE_CONTROLLER_MANAGER,
                flags,
                () -> admin.serviceAccounts()
                                .inNamespace("default")
                                .withName("default")
                                .get()
                        != null);
    }

    /** Pods that are made before it is ready wait for it. */
    public void startScheduler() {
        start(Program.KUBE_SCHEDULER, Map.of(), () -> true);
    }

    /** Throws if one of the programs has ended. */
    public void requireRunning() {
        servers.forEach(Server::requireRunning);
    }

    private void start(Program program, Map<String, String> ownFlags, BooleanSupplier ready) {
        Map<String, String> flags = new TreeMap<>(ownFlags);
        flags.put("kubeconfig", kubeconfig.toString());
        flags.put("secure-port", "0");
        flags.put("leader-elect", "false");
        servers.add(resources.add(
                Server.start(program.toString(), program.command(flags), logs.resolve(program + ".log"), ready)));
    }

    @Override
    public void close() {
        resources.close();
    }
}
