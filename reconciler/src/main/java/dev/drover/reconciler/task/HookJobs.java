package dev.drover.reconciler.task;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.kube.ApiException;
import dev.drover.kube.KubeApi;
import dev.drover.model.kind.Durations;
import dev.drover.model.kind.Hook;
import dev.drover.reconciler.effect.HookProgress;
import dev.drover.reconciler.effect.Task;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Makes a hook's Job from its CronJob, and follows it. */
final class HookJobs {
    static final String LABEL = "drover.dev/hook";

    private static final String API = "apis/batch/v1/namespaces/" + Hook.NAMESPACE;
    /** A finished Job is the proof that its hook has run, and has the logs of one that failed. */
    private static final Duration KEPT = Duration.ofDays(1);

    private final KubeApi api;
    private final Clock clock;

    HookJobs(KubeApi api, Clock clock) {
        this.api = api;
        this.clock = clock;
    }

    HookProgress round(Task.RunHook task, BooleanSupplier mayStart) {
        try {
            Optional<ObjectNode> job = api.get(API + "/jobs/" + task.job());
            if (job.isPresent()) {
                return progress(job.get(), task.hook(), clock.instant());
            }
            return task.start() ? start(task, mayStart) : HookProgress.SUCCEEDED;
        } catch (ApiException e) {
            if (e.inDoubt() || e.throttled() || e.conflict() || e.code() == 401) {
                throw e;
            }
            return HookProgress.failed("the API server refuses it: " + e.text());
        }
    }

    private HookProgress start(Task.RunHook task, BooleanSupplier mayStart) {
        String name = task.hook().cronJob();
        Optional<ObjectNode> cronJob = api.get(API + "/cronjobs/" + KubeApi.escaped(name));
        if (cronJob.isEmpty()) {
            return HookProgress.failed("there is no CronJob " + Hook.NAMESPACE + "/" + name);
        }
        if (!cronJob.get().at("/spec/suspend").asBoolean()) {
            return HookProgress.failed("CronJob " + Hook.NAMESPACE + "/" + name + " needs suspend: true");
        }
        if (mayStart.getAsBoolean()) {
            api.send(KubeApi.Request.json("POST", API + "/jobs", job(task, cronJob.get())));
        }
        return HookProgress.RUNNING;
    }

    /** It has no owner, since a CronJob's history limits would delete it before Drover has seen it end. */
    static ObjectNode job(Task.RunHook task, ObjectNode cronJob) {
        ObjectNode job = cronJob.withObject("/spec/jobTemplate").deepCopy();
        job.put("apiVersion", "batch/v1").put("kind", "Job");
        job.withObject("/metadata").retain("labels", "annotations").put("name", task.job());
        job.withObject("/metadata/labels").put(LABEL, task.hook().name());
        job.withObject("/metadata/annotations")
                .put("cronjob.kubernetes.io/instantiate", "manual")
                .put("drover.dev/node", task.environment().get("NODE_NAME"))
                .put("drover.dev/when", task.hook().when().toString());
        job.withObject("/spec/template/metadata/labels").put(LABEL, task.hook().name());
        ObjectNode spec = job.withObject("/spec");
        spec.put(
                "ttlSecondsAfterFinished",
                Math.max(spec.path("ttlSecondsAfterFinished").asLong(), KEPT.toSeconds()));
        if (!task.hook().timeout().isZero()) {
            long timeout = Math.max(task.hook().timeout().toSeconds(), 1);
            spec.put(
                    "activeDeadlineSeconds",
                    Math.min(spec.path("activeDeadlineSeconds").asLong(timeout), timeout));
        }
        Stream.of("initContainers", "containers")
                .flatMap(list -> spec.at("/template/spec").path(list).valueStream())
                .forEach(container -> setEnvironment((ObjectNode) container, task.environment()));
        return job;
    }

    /** Drover's come first, so that the template's can refer to them as $(NODE_NAME). */
    private static void setEnvironment(ObjectNode container, Map<String, String> environment) {
        JsonNode own = container.path("env");
        ArrayNode all = container.putArray("env");
        new TreeMap<>(environment)
                .forEach((name, value) -> all.addObject().put("name", name).put("value", value));
        own.valueStream()
                .filter(variable ->
                        !environment.containsKey(variable.path("name").asText()))
                .forEach(all::add);
    }

    static HookProgress progress(JsonNode job, Hook hook, Instant now) {
        String late = "it did not finish within " + Durations.format(hook.timeout());
        for (JsonNode condition : job.at("/status/conditions")) {
            String type = condition.path("status").asText().equals("True")
                    ? condition.path("type").asText()
                    : "";
            if (type.equals("Complete")) {
                return HookProgress.SUCCEEDED;
            }
            if (type.equals("Failed")) {
                boolean timedOut = condition.path("reason").asText().equals("DeadlineExceeded")
                        && job.at("/spec/activeDeadlineSeconds").asLong()
                                == hook.timeout().toSeconds();
                return HookProgress.failed(
                        timedOut ? late : condition.path("message").asText("it failed"));
            }
        }
        // The Job's controller has the first word: after an outage it may not have noted a success yet.
        Instant due =
                Instant.parse(job.at("/metadata/creationTimestamp").asText()).plus(hook.timeout());
        boolean unattended = !job.path("status").has("startTime");
        return unattended && !hook.timeout().isZero() && now.isAfter(due)
                ? HookProgress.failed(late)
                : HookProgress.RUNNING;
    }
}
