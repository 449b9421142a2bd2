package dev.drover.reconciler.task;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.kube.ApiException;
import dev.drover.kube.KubeApi;
import dev.drover.model.kind.Durations;
import dev.drover.model.text.Text;
import dev.drover.model.yaml.Json;
import dev.drover.reconciler.effect.DrainProgress;
import dev.drover.reconciler.effect.Task;
import dev.drover.reconciler.state.NodeState;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One drain of one cordoned node. It uses the Eviction API, so budgets and grace periods hold. */
final class Drainer {
    /** A wait that ends sooner is no news, and naming it would cost a write to the node. */
    private static final Duration USUAL_WAIT = Duration.ofSeconds(35);
    /** A volume that is still attached at a reboot can keep its pod from starting elsewhere. But a broken driver must not stop a rollout. */
    private static final Duration DETACH_LIMIT = Duration.ofMinutes(2);

    private final KubeApi api;
    private final Task.Drain task;
    private final Supplier<Optional<NodeState>> node;
    private final Clock clock;
    private final Set<String> evicted = new LinkedHashSet<>();
    private @Nullable Instant emptySince;

    Drainer(KubeApi api, Task.Drain task, Supplier<Optional<NodeState>> node, Clock clock) {
        this.api = api;
        this.task = task;
        this.node = node;
        this.clock = clock;
    }

    /** Asks every pod to leave, once. */
    DrainProgress round(BooleanSupplier wanted) {
        Instant started = node.get().flatMap(NodeState::startedAt).orElse(Instant.MAX);
        List<Pod> pods = podsOnNode(started);
        Optional<String> protection = pods.stream()
                .flatMap(pod -> pod.protection(task.rules()).stream())
                .findFirst();
        if (protection.isPresent()) {
            return progress(DrainProgress.State.PROTECTED, protection.get());
        }
        List<Pod> leaving = pods.stream().filter(pod -> pod.hasToLeave(started)).toList();
        if (leaving.isEmpty()) {
            return awaitVolumes(pods);
        }
        List<String> refusals = new ArrayList<>();
        for (Pod pod : leaving) {
            if (pod.endingSince().isEmpty() && !pod.runsHook() && wanted.getAsBoolean()) {
                evict(pod).ifPresent(refusals::add);
            }
        }
        if (!refusals.isEmpty()) {
            return progress(
                    DrainProgress.State.REFUSED,
                    refusals.get(0) + (refusals.size() > 1 ? " (and " + (refusals.size() - 1) + " more)" : ""));
        }
        return waiting(leaving.stream()
                .filter(pod -> pod.runsHook()
                        || pod.endingSince().filter(this::isLongAgo).isPresent())
                .findFirst()
                .map(pod -> "waiting for pod " + pod + " to end")
                .orElse(""));
    }

    /** A consistent list can make etcd read every pod of the cluster, so it serves only to confirm that none is left. */
    private List<Pod> podsOnNode(Instant started) {
        List<Pod> pods = new ArrayList<>();
        api.listCached(WorkloadProbe.PODS, WorkloadProbe.onNode(task.node()), pod -> pods.add(new Pod(pod)));
        if (pods.stream().noneMatch(pod -> pod.hasToLeave(started))) {
            pods.clear();
            api.list(WorkloadProbe.PODS, WorkloadProbe.onNode(task.node()), pod -> pods.add(new Pod(pod)));
        }
        return pods;
    }

    DrainProgress waiting(String detail) {
        return progress(DrainProgress.State.WAITING, detail);
    }

    /** The volumes of the pods that stay, such as a DaemonSet's, stay too. */
    private DrainProgress awaitVolumes(List<Pod> staying) {
        long detaching = node.get().map(NodeState::attachedVolumes).orElse(0)
                - staying.stream()
                        .filter(pod -> !pod.isFinished())
                        .mapToLong(Pod::persistentVolumes)
                        .sum();
        Instant since = Objects.requireNonNullElse(emptySince, clock.instant());
        emptySince = since;
        if (detaching <= 0) {
            return progress(DrainProgress.State.EMPTY, "");
        }
        return clock.instant().isBefore(since.plus(DETACH_LIMIT))
                ? waiting(isLongAgo(since) ? "waiting for " + Text.count(detaching, "volume") + " to detach" : "")
                : progress(
                        DrainProgress.State.EMPTY,
                        Text.count(detaching, "volume") + " did not detach within " + Durations.format(DETACH_LIMIT));
    }

    private DrainProgress progress(DrainProgress.State state, String detail) {
        return new DrainProgress(state, detail, List.copyOf(evicted));
    }

    private boolean isLongAgo(Instant time) {
        return time.plus(USUAL_WAIT).isBefore(clock.instant());
    }

    /** Returns what stands in the way. */
    private Optional<String> evict(Pod pod) {
        try {
            api.send(KubeApi.Request.json(
                    "POST",
                    "api/v1/namespaces/" + pod.namespace() + "/pods/" + pod.name() + "/eviction",
                    eviction(pod)));
            evicted.add(pod.toString());
            return Optional.empty();
        } catch (ApiException e) {
            if (e.notFound() || e.conflict()) {
                return Optional.empty();
            }
            if (e.causes().startsWith("The disruption budget ")) {
                return Optional.of("pod " + pod + " is held by "
                        + e.causes()
                                .replaceFirst(
                                        "The disruption budget (\\S+)",
                                        "PodDisruptionBudget " + pod.namespace() + "/$1, which"));
            }
            if (!e.wasAnswered() || e.throttled()) {
                throw e;
            }
            return Optional.of("cannot evict pod " + pod + ": " + e.text());
        }
    }

    private ObjectNode eviction(Pod pod) {
        ObjectNode eviction = Json.object().put("apiVersion", "policy/v1").put("kind", "Eviction");
        eviction.putObject("metadata").put("namespace", pod.namespace()).put("name", pod.name());
        ObjectNode options = eviction.putObject("deleteOptions");
        // A StatefulSet's next pod has the same name, and runs elsewhere.
        options.putObject("preconditions").put("uid", pod.uid());
        // Zero seconds would delete the pod without waiting for its processes.
        task.rules()
                .gracePeriod()
                .map(cap -> Math.max(cap.toSeconds(), 1))
                .filter(cap -> cap < pod.graceSeconds())
                .ifPresent(cap -> options.put("gracePeriodSeconds", cap));
        return eviction;
    }
}
