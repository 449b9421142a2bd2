package dev.drover.tests.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Puts running pods, and a budget for every thirty, straight into the benchmark's own etcd. Through the API server each
 * would take two requests. The pods have no grace period, so an eviction ends one at once.
 */
final class StoredPods {
    private static final int REPLICAS = 30;
    private static final int NAMESPACES = 500;
    private static final String POD = """
        {"apiVersion": "v1", "kind": "Pod",
         "metadata": {"name": "@NAME", "namespace": "@SPACE", "uid": "@UID", "creationTimestamp": "2026-01-01T00:00:00Z",
           "labels": {"app": "@APP", "app.kubernetes.io/part-of": "@SPACE", "pod-template-hash": "7bc9b47b6b"},
           "annotations": {"prometheus.io/scrape": "true", "prometheus.io/port": "9090"},
           "ownerReferences": [{"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": "@APP-7bc9b47b6b", "uid": "@APP", "controller": true}]},
         "spec": {"nodeName": "@NODE", "terminationGracePeriodSeconds": 0, "serviceAccountName": "@APP",
           "tolerations": [{"key": "node.kubernetes.io/not-ready", "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 300},
             {"key": "node.kubernetes.io/unreachable", "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 300}],
           "volumes": [{"name": "config", "configMap": {"name": "@APP"}}],
           "containers": [{"name": "main", "image": "registry.example/@SPACE/@APP:v1", "ports": [{"containerPort": 8080}],
             "env": [{"name": "LOG_LEVEL", "value": "info"}, {"name": "DATABASE", "value": "postgres.@SPACE.svc"}],
             "resources": {"requests": {"cpu": "100m", "memory": "256Mi"}, "limits": {"memory": "512Mi"}},
             "readinessProbe": {"httpGet": {"path": "/ready", "port": 8080}},
             "volumeMounts": [{"name": "config", "mountPath": "/etc/config"}]}]},
         "status": {"phase": "Running", "hostIP": "192.0.2.1", "podIP": "198.51.100.1", "startTime": "2026-01-01T00:00:00Z",
           "conditions": [{"type": "PodScheduled", "status": "True"}, {"type": "Initialized", "status": "True"},
             {"type": "ContainersReady", "status": "True"}, {"type": "Ready", "status": "True"}],
           "containerStatuses": [{"name": "main", "ready": true, "image": "registry.example/@SPACE/@APP:v1", "containerID": "cri-o://@UID",
             "state": {"running": {"startedAt": "2026-01-01T00:00:00Z"}}}]}}
        """.replaceAll("\\s", "");
    private static final String BUDGET = """
        {"apiVersion": "policy/v1", "kind": "PodDisruptionBudget",
         "metadata": {"name": "@APP", "namespace": "@SPACE", "uid": "@APP", "generation": 1, "creationTimestamp": "2026-01-01T00:00:00Z"},
         "spec": {"maxUnavailable": 15, "selector": {"matchLabels": {"app": "@APP"}}},
         "status": {"observedGeneration": 1, "currentHealthy": 30, "desiredHealthy": 15, "expectedPods": 30, "disruptionsAllowed": 15}}
        """;

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final URI etcd;

    StoredPods(URI etcd) {
        this.etcd = etcd;
    }

    /** Thirty on each node, and each app's on thirty nodes. */
    void fill(BareClient client, List<String> nodes) {
        try (Workers workers = new Workers()) {
            workers.forEach(
                    IntStream.range(0, NAMESPACES).boxed().toList(),
                    number ->
                            client.create("api/v1/namespaces", "{\"metadata\": {\"name\": \"team-" + number + "\"}}"));
        }
        IntStream.range(0, nodes.size()).forEach(app -> store(app, nodes));
    }

    private void store(int number, List<String> nodes) {
        String app = "app-" + number;
        String namespace = "team-" + number % NAMESPACES;
        UnaryOperator<String> named = json -> json.replace("@APP", app).replace("@SPACE", namespace);
        ObjectNode transaction = BareClient.JSON.createObjectNode();
        put(transaction, "poddisruptionbudgets/" + namespace + "/" + app, named.apply(BUDGET));
        for (int replica = 0; replica < REPLICAS; replica++) {
            String name = app + "-" + replica;
            String node = nodes.get((number + replica * (nodes.size() / REPLICAS + 1)) % nodes.size());
            put(
                    transaction,
                    "pods/" + namespace + "/" + name,
                    named.apply(POD)
                            .replace("@NAME", name)
                            .replace("@NODE", node)
                            .replace("@UID", UUID.randomUUID().toString()));
        }
        HttpResponse<String> answer = http.sendAsync(
                        HttpRequest.newBuilder(etcd.resolve("/v3/kv/txn"))
                                .POST(HttpRequest.BodyPublishers.ofString(transaction.toString()))
                                .build(),
                        HttpResponse.BodyHandlers.ofString())
                .join();
        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
    }

    /** Bytes are written as Base64, which is what etcd wants. */
    private static void put(ObjectNode transaction, String key, String json) {
        transaction
                .withArray("success")
                .addObject()
                .putObject("requestPut")
                .put("key", ("/registry/" + key).getBytes(StandardCharsets.UTF_8))
                .put("value", json.getBytes(StandardCharsets.UTF_8));
    }
}
