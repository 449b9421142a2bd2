package dev.drover.tests.harness;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.fabric8.kubernetes.client.readiness.Readiness;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Follows every change of the pods in {@code default}, in the API server's order. It counts ready pods itself, so it
 * does not rely on what a budget's status says.
 */
public final class PodWitness implements AutoCloseable {
    /** A pod that was told to end, when it was first seen so. */
    public record Departure(String app, String node, long graceSeconds, Instant at) {}

    private final Map<String, Set<String>> ready = new HashMap<>();
    private final Map<String, Integer> fewestReady = new HashMap<>();
    private final Map<String, Departure> departures = new LinkedHashMap<>();
    private final SharedIndexInformer<Pod> pods;

    public PodWitness(KubernetesClient client) {
        pods = client.pods().inNamespace("default").inform(new ResourceEventHandler<Pod>() {
            @Override
            public void onAdd(Pod pod) {
                note(pod, false);
            }

            @Override
            public void onUpdate(Pod before, Pod pod) {
                note(pod, false);
            }

            @Override
            public void onDelete(Pod pod, boolean finalStateUnknown) {
                note(pod, true);
            }
        });
    }

    public synchronized int ready(String app) {
        return ready.getOrDefault(app, Set.of()).size();
    }

    /** The fewest ready pods that the app was left with on losing one; or those that it has, if it has lost none. */
    public synchronized int fewestReady(String app) {
        return fewestReady.getOrDefault(app, ready(app));
    }

    public synchronized List<Departure> departures() {
        return List.copyOf(departures.values());
    }

    private synchronized void note(Pod pod, boolean gone) {
        String app = pod.getMetadata().getLabels().getOrDefault("app", "");
        String uid = pod.getMetadata().getUid();
        Set<String> ofApp = ready.computeIfAbsent(app, name -> new HashSet<>());
        boolean leaving = gone || pod.isMarkedForDeletion();
        if (leaving) {
            departures.putIfAbsent(
                    uid,
                    new Departure(
                            app,
                            Objects.requireNonNullElse(pod.getSpec().getNodeName(), ""),
                            Objects.requireNonNullElse(pod.getMetadata().getDeletionGracePeriodSeconds(), 0L),
                            Instant.now()));
        }
        if (!leaving && Readiness.isPodReady(pod)) {
            ofApp.add(uid);
        } else if (ofApp.remove(uid)) {
            fewestReady.merge(app, ofApp.size(), Math::min);
        }
    }

    @Override
    public void close() {
        pods.close();
    }
}
