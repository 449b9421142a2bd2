package dev.drover.sandbox.node;

import dev.drover.sandbox.node.PodBehaviour.Outcome;
import dev.drover.sandbox.process.Resources;
import dev.drover.sandbox.process.Worker;
import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateBuilder;
import io.fabric8.kubernetes.api.model.ContainerStatusBuilder;
import io.fabric8.kubernetes.api.model.DeleteOptionsBuilder;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodConditionBuilder;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.api.model.PodStatusBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.fabric8.kubernetes.client.readiness.Readiness;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Does for every node what its kubelet does for pods, but runs nothing: it reports each pod as its {@link PodBehaviour}
 * says, and lets a deleted one go. A node that is not ready does neither.
 */
public final class SimulatedPods implements AutoCloseable {
    private static final Duration INTERVAL = Duration.ofMillis(50);
    private static final List<String> READINESS = List.of("ContainersReady", "Ready");

    private final Resources resources = new Resources();
    private final KubernetesClient client;
    private final SharedIndexInformer<Node> nodes;
    private final SharedIndexInformer<Pod> pods;
    private final Map<String, Timeline> byUid = new HashMap<>();

    /** The API server's own times are whole seconds, which is too coarse. */
    private static final class Timeline {
        private final Instant arrived = Instant.now();
        private @Nullable Instant deleted;
        private String answeredVersion = "";
    }

    public SimulatedPods(KubernetesClient client) {
        this.client = client;
        this.nodes = resources.add(client.nodes().inform());
        this.pods = resources.add(client.pods().inAnyNamespace().inform());
        resources.add(Worker.repeating("pods", INTERVAL, this::tendAll));
    }

    private void tendAll() {
        List<Pod> all = pods.getStore().list();
        byUid.keySet()
                .retainAll(all.stream().map(pod -> pod.getMetadata().getUid()).collect(Collectors.toSet()));
        for (Pod pod : all) {
            if (isOnReadyNode(pod)) {
                Timeline timeline = byUid.computeIfAbsent(pod.getMetadata().getUid(), uid -> new Timeline());
                String version = pod.getMetadata().getResourceVersion();
                if (!version.equals(timeline.answeredVersion) && tend(pod, timeline)) {
                    timeline.answeredVersion = version;
                }
            }
        }
    }

    private boolean isOnReadyNode(Pod pod) {
        return Optional.ofNullable(pod.getSpec().getNodeName())
                .map(nodes.getStore()::getByKey)
                .filter(Readiness::isNodeReady)
                .isPresent();
    }

    /** Returns whether nothing more is due until the pod changes. */
    private boolean tend(Pod pod, Timeline timeline) {
        try {
            return pod.isMarkedForDeletion() ? stop(pod, timeline) : start(pod, timeline);
        } catch (KubernetesClientException e) {
            if (e.getCode() == HttpURLConnection.HTTP_CONFLICT || e.getCode() == HttpURLConnection.HTTP_NOT_FOUND) {
                return true;
            }
            throw e;
        }
    }

    private boolean start(Pod pod, Timeline timeline) {
        if (hasEnded(pod)) {
            return true;
        }
        PodBehaviour behaviour;
        try {
            behaviour = PodBehaviour.of(pod);
        } catch (IllegalArgumentException e) {
            write(
                    pod,
                    new PodStatusBuilder(pod.getStatus())
                            .withReason("InvalidAnnotation")
                            .withMessage(e.getMessage())
                            .build());
            return true;
        }
        if (Instant.now().isBefore(timeline.arrived.plus(behaviour.startTime()))) {
            return false;
        }
        Outcome outcome = behaviour.outcome();
        boolean reported = outcome.phase().equals(pod.getStatus().getPhase())
                && Readiness.isPodReady(pod) == (outcome == Outcome.READY)
                && pod.getStatus().getReason() == null;
        if (!reported) {
            write(pod, status(pod, outcome));
        }
        return true;
    }

    private boolean stop(Pod pod, Timeline timeline) {
        if (timeline.deleted == null) {
            timeline.deleted = Instant.now();
        }
        if (hasEnded(pod)) {
            remove(pod);
            return true;
        }
        Duration grace =
                Duration.ofSeconds(Objects.requireNonNullElse(pod.getMetadata().getDeletionGracePeriodSeconds(), 0L));
        if (Instant.now().isBefore(timeline.deleted.plus(Collections.min(List.of(grace, stopTime(pod)))))) {
            return false;
        }
        write(pod, status(pod, Outcome.FAILED));
        return true;
    }

    /** By its UID, since a StatefulSet's next pod has the same name. */
    private void remove(Pod pod) {
        ObjectMeta metadata = pod.getMetadata();
        client.raw(
                "/api/v1/namespaces/" + metadata.getNamespace() + "/pods/" + metadata.getName(),
                "DELETE",
                new DeleteOptionsBuilder()
                        .withGracePeriodSeconds(0L)
                        .withNewPreconditions()
                        .withUid(metadata.getUid())
                        .endPreconditions()
                        .build());
    }

    private static Duration stopTime(Pod pod) {
        try {
            return PodBehaviour.of(pod).stopTime();
        } catch (IllegalArgumentException neverStarted) {
            return Duration.ZERO;
        }
    }

    private static boolean hasEnded(Pod pod) {
        return List.of(Outcome.SUCCEEDED.phase(), Outcome.FAILED.phase())
                .contains(pod.getStatus().getPhase());
    }

    private void write(Pod pod, PodStatus status) {
        if (!status.equals(pod.getStatus())) {
            client.resource(new PodBuilder(pod).withStatus(status).build())
                    .lockResourceVersion()
                    .updateStatus();
        }
    }

    private static PodStatus status(Pod pod, Outcome outcome) {
        String now = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
        boolean ready = outcome == Outcome.READY;
        PodStatusBuilder status = new PodStatusBuilder(pod.getStatus())
                .withPhase(outcome.phase())
                .withReason(null)
                .withMessage(null)
                .withStartTime(Objects.requireNonNullElse(pod.getStatus().getStartTime(), now))
                .removeMatchingFromConditions(condition -> READINESS.contains(condition.getType()))
                .withContainerStatuses(pod.getSpec().getContainers().stream()
                        .map(container -> new ContainerStatusBuilder()
                                .withName(container.getName())
                                .withImage(container.getImage())
                                .withReady(ready)
                                .withState(state(outcome, now))
                                .build())
                        .toList());
        READINESS.forEach(type -> status.addToConditions(new PodConditionBuilder()
                .withType(type)
                .withStatus(ready ? "True" : "False")
                .withLastTransitionTime(now)
                .build()));
        return status.build();
    }

    private static ContainerState state(Outcome outcome, String now) {
        ContainerStateBuilder state = new ContainerStateBuilder();
        return switch (outcome) {
            case READY, UNREADY -> state.withNewRunning(now).build();
            case SUCCEEDED ->
                state.withNewTerminated()
                        .withExitCode(0)
                        .withReason("Completed")
                        .withFinishedAt(now)
                        .endTerminated()
                        .build();
            case FAILED ->
                state.withNewTerminated()
                        .withExitCode(1)
                        .withReason("Error")
                        .withFinishedAt(now)
                        .endTerminated()
                        .build();
        };
    }

    @Override
    public void close() {
        resources.close();
    }
}
