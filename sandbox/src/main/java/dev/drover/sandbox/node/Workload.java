package dev.drover.sandbox.node;

import dev.drover.model.config.Pool;
import dev.drover.sandbox.process.Resources;
import dev.drover.sandbox.process.Worker;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodStatusBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Gives drains something to evict. It keeps a few pods on the workers, as a StatefulSet and a scheduler would, and
 * lets any terminating pod go, as its kubelet would. The pods are real objects, and run nothing.
 */
public final class Workload implements AutoCloseable {
    private static final String APP = "shop";
    private static final String NAMESPACE = "default";

    /** The controller that this class stands in for. A drain waits for a pod that has none. */
    private static final OwnerReference OWNER = new OwnerReferenceBuilder()
            .withApiVersion("apps/v1")
            .withKind("StatefulSet")
            .withName(APP)
            .withUid(APP)
            .withController(true)
            .build();

    private final Resources resources = new Resources();
    private final AtomicInteger placements = new AtomicInteger();
    private final KubernetesClient client;
    private final int replicas;
    private final SharedIndexInformer<Node> nodes;

    public Workload(KubernetesClient client, int replicas) {
        this.client = client;
        this.replicas = replicas;
        this.nodes = resources.add(client.nodes().inform());
        tend();
        resources.add(Worker.repeating("workload", Duration.ofMillis(400), this::tend));
    }

    /** How many pods have had to be placed again. */
    public int replaced() {
        return Math.max(0, placements.get() - replicas);
    }

    private void tend() {
        List<Pod> pods = new ArrayList<>(client.pods().inAnyNamespace().list().getItems());
        pods.stream()
                .filter(Pod::isMarkedForDeletion)
                .forEach(pod -> client.resource(pod).withGracePeriod(0).delete());
        for (int replica = 0; replica < replicas; replica++) {
            String name = APP + "-" + replica;
            if (pods.stream().noneMatch(pod -> pod.getMetadata().getName().equals(name))) {
                emptiestWorker(pods).ifPresent(node -> pods.add(place(name, node)));
            }
        }
    }

    /** A tainted node is about to be drained, so it is the last choice. */
    private Optional<Node> emptiestWorker(List<Pod> pods) {
        return nodes.getStore().list().stream()
                .filter(node -> node.getMetadata().getLabels().containsKey(Pool.NODE_ROLE_PREFIX + Pool.WORKER))
                .filter(Kubelet::takesPods)
                .min(Comparator.comparingInt(
                                (Node node) -> node.getSpec().getTaints().size())
                        .thenComparingLong(node -> pods.stream()
                                .filter(pod -> node.getMetadata()
                                        .getName()
                                        .equals(pod.getSpec().getNodeName()))
                                .count()));
    }

    private Pod place(String name, Node node) {
        Pod pod = client.resource(new PodBuilder()
                        .withNewMetadata()
                        .withName(name)
                        .withNamespace(NAMESPACE)
                        .addToLabels("app", APP)
                        .addToOwnerReferences(OWNER)
                        .endMetadata()
                        .withNewSpec()
                        .withTerminationGracePeriodSeconds(0L)
                        .withNodeName(node.getMetadata().getName())
                        .addNewContainer()
                        .withName(APP)
                        .withImage("example.invalid/" + APP)
                        .endContainer()
                        .endSpec()
                        .build())
                .create();
        placements.incrementAndGet();
        pod.setStatus(new PodStatusBuilder()
                .withPhase("Running")
                .addNewCondition()
                .withType("Ready")
                .withStatus("True")
                .endCondition()
                .addNewContainerStatus()
                .withName(APP)
                .withReady(true)
                .withNewState()
                .withNewRunning()
                .endRunning()
                .endState()
                .endContainerStatus()
                .build());
        return client.resource(pod).updateStatus();
    }

    @Override
    public void close() {
        resources.close();
    }
}
