package dev.drover.sandbox.node;

import dev.drover.model.config.Pool;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeBuilder;
import io.fabric8.kubernetes.api.model.NodeStatus;
import io.fabric8.kubernetes.api.model.NodeStatusBuilder;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.readiness.Readiness;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;

/** Stands in for a kubelet toward the API server: it registers a Node and reports on it, and runs nothing. */
public final class Kubelet {
    /** Ample, so that the scheduler finds room for whatever a user tries. */
    private static final Map<String, Quantity> CAPACITY = Map.of(
            "cpu",
            new Quantity("64"),
            "memory",
            new Quantity("256Gi"),
            "ephemeral-storage",
            new Quantity("1Ti"),
            "pods",
            new Quantity("250"));

    private final KubernetesClient client;
    private final String name;

    private Kubelet(KubernetesClient client, String name) {
        this.client = client;
        this.name = name;
    }

    /** Registers a ready Node. Its name, less the number, is its role: {@code worker-0} is a worker. */
    public static Kubelet register(KubernetesClient client, String name) {
        client.resource(new NodeBuilder()
                        .withNewMetadata()
                        .withName(name)
                        .addToLabels("kubernetes.io/hostname", name)
                        .addToLabels("kubernetes.io/os", "linux")
                        .addToLabels(Pool.NODE_ROLE_PREFIX + name.replaceFirst("-\\d+$", ""), "")
                        .endMetadata()
                        .withStatus(status(true, ""))
                        .build())
                .create();
        return new Kubelet(client, name);
    }

    public void report(boolean ready, String bootId) {
        Node patch = new NodeBuilder().withStatus(status(ready, bootId)).build();
        client.nodes()
                .withName(name)
                .subresource("status")
                .patch(
                        PatchContext.of(PatchType.JSON_MERGE),
                        client.getKubernetesSerialization().asJson(patch));
    }

    /** Whether the node is ready and not cordoned. */
    static boolean takesPods(Node node) {
        return !Boolean.TRUE.equals(node.getSpec().getUnschedulable()) && Readiness.isNodeReady(node);
    }

    private static NodeStatus status(boolean ready, String bootId) {
        String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
        return new NodeStatusBuilder()
                .withCapacity(CAPACITY)
                .withAllocatable(CAPACITY)
                .addNewCondition()
                .withType("Ready")
                .withStatus(ready ? "True" : "False")
                .withReason(ready ? "KubeletReady" : "KubeletNotReady")
                .withLastHeartbeatTime(now)
                .withLastTransitionTime(now)
                .endCondition()
                .withNewNodeInfo()
                .withBootID(bootId)
                .withOperatingSystem("linux")
                .withOsImage("A directory")
                .withKubeletVersion("simulated")
                .endNodeInfo()
                .build();
    }
}
