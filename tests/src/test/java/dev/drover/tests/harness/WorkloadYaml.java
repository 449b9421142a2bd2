package dev.drover.tests.harness;

import dev.drover.model.kind.Hook;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Short ways to write workloads in the namespace {@code default}. Each one's pods have its name as the label {@code app}. */
public final class WorkloadYaml {
    private WorkloadYaml() {}

    /**
     * What a workload's pods are like.
     *
     * @param nodes the only nodes that they may run on, one on each; or empty for anywhere
     */
    public record Template(Map<String, String> annotations, List<String> nodes) {
        public static final Template ANYWHERE = new Template(Map.of(), List.of());

        /** As a local volume ties a pod to its node: with as many pods as nodes, an evicted one waits for its own. */
        public static Template tiedTo(String... nodes) {
            return new Template(Map.of(), List.of(nodes));
        }

        /** The keys are those of {@link PodBehaviour}. */
        public Template with(String annotation, Object value) {
            Map<String, String> more = new TreeMap<>(annotations);
            more.put(annotation, value.toString());
            return new Template(more, nodes);
        }

        private String metadata(String app) {
            return "labels: {app: %s}, annotations: {%s}"
                    .formatted(
                            app,
                            annotations.entrySet().stream()
                                    .map(entry -> entry.getKey() + ": '" + entry.getValue() + "'")
                                    .collect(Collectors.joining(", ")));
        }

        private String spec(String app) {
            String containers = "containers: [{name: main, image: example.invalid/" + app + "}]";
            return nodes.isEmpty()
                    ? containers
                    : containers + """
                , affinity: {
                  nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [
                    {matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: %s}]}]}},
                  podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [
                    {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: %s}}}]}}
                """.formatted(nodes, app).replace('\n', ' ');
        }

        private String yaml(String app, String moreSpec) {
            return "template: {metadata: {%s}, spec: {%s%s}}".formatted(metadata(app), moreSpec, spec(app));
        }
    }

    public static String deployment(String name, int replicas, Template pods) {
        return object("apps/v1", "Deployment", name, replicated(name, replicas, pods));
    }

    public static String statefulSet(String name, int replicas, Template pods) {
        return object(
                "apps/v1", "StatefulSet", name, "podManagementPolicy: Parallel, " + replicated(name, replicas, pods));
    }

    public static String daemonSet(String name) {
        return object("apps/v1", "DaemonSet", name, selector(name) + ", " + Template.ANYWHERE.yaml(name, ""));
    }

    public static String job(String name, Template pods) {
        return object("batch/v1", "Job", name, jobSpec(name, pods));
    }

    /** A suspended CronJob in the hooks' namespace. */
    public static String hook(String name, Template pods) {
        return object(
                        "batch/v1",
                        "CronJob",
                        name,
                        "suspend: true, schedule: '@yearly', jobTemplate: {spec: {" + jobSpec(name, pods) + "}}")
                .replace("namespace: default", "namespace: " + Hook.NAMESPACE);
    }

    /** A pod with no controller. */
    public static String pod(String name, Template pod) {
        return "apiVersion: v1\nkind: Pod\nmetadata: {name: %s, namespace: default, %s}\nspec: {%s}\n"
                .formatted(name, pod.metadata(name), pod.spec(name));
    }

    public static String budget(String app, int maxUnavailable) {
        return object(
                "policy/v1", "PodDisruptionBudget", app, "maxUnavailable: " + maxUnavailable + ", " + selector(app));
    }

    private static String replicated(String name, int replicas, Template pods) {
        return "replicas: " + replicas + ", " + selector(name) + ", " + pods.yaml(name, "");
    }

    private static String jobSpec(String name, Template pods) {
        return "backoffLimit: 0, " + pods.yaml(name, "restartPolicy: Never, ");
    }

    private static String selector(String app) {
        return "selector: {matchLabels: {app: " + app + "}}";
    }

    private static String object(String apiVersion, String kind, String name, String spec) {
        return "apiVersion: %s\nkind: %s\nmetadata: {name: %s, namespace: default}\nspec: {%s}\n"
                .formatted(apiVersion, kind, name, spec);
    }
}
