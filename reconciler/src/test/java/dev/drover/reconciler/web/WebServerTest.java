package dev.drover.reconciler.web;

import static dev.drover.reconciler.overview.Clusters.NEW;
import static dev.drover.reconciler.overview.Clusters.NOW;
import static dev.drover.reconciler.overview.Clusters.OLD;
import static dev.drover.reconciler.overview.Clusters.SHA;
import static dev.drover.reconciler.overview.Clusters.cluster;
import static dev.drover.reconciler.overview.Clusters.node;
import static dev.drover.reconciler.overview.Clusters.pool;
import static dev.drover.reconciler.overview.Clusters.rollout;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.drover.model.kind.PoolRollout;
import dev.drover.model.kind.PoolRollout.Phase;
import dev.drover.model.node.NodeAnnotations;
import dev.drover.reconciler.state.NodeState;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class WebServerTest {
    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final ServedCluster served = new ServedCluster();

    @AfterEach
    void stop() {
        served.close();
    }

    @Test
    void isAliveAtOnceAndReadyOnceTheClusterIsRead() throws Exception {
        assertThat(get("/healthz").statusCode()).isEqualTo(200);
        assertThat(get("/readyz").statusCode()).isEqualTo(503);
        assertThat(get("/").statusCode()).isEqualTo(503);

        served.show(cluster(pool("worker", false), List.of()));

        assertThat(get("/readyz").statusCode()).isEqualTo(200);
        assertThat(get("/").statusCode()).isEqualTo(200);
    }

    @Test
    void servesACommitByAnyPrefixAndAnUnchangedPageOnlyOnce() throws Exception {
        served.show(
                cluster(pool("worker", false), List.of(node("worker-0", OLD)), rollout(2, Phase.HELD, "Window", NOW)));

        HttpResponse<String> page = get("/commits/" + SHA.substring(0, 7));

        assertThat(page.body())
                .contains(
                        "Use the new time servers",
                        "because of Window",
                        "mend Window",
                        "2026-03-02 10:00:00 UTC",
                        "worker-0");
        assertThat(page.headers().firstValue("Content-Security-Policy").orElseThrow())
                .startsWith("default-src 'none'")
                .doesNotContain("unsafe");
        assertThat(send(request("/commits/" + SHA)
                                .header(
                                        "If-None-Match",
                                        page.headers().firstValue("ETag").orElseThrow()))
                        .statusCode())
                .isEqualTo(304);
        assertThat(get("/commits/0000000").statusCode()).isEqualTo(404);
        assertThat(send(request("/").POST(HttpRequest.BodyPublishers.noBody())).statusCode())
                .isEqualTo(405);
    }

    @Test
    void leadsOnFromEveryLongListAndEveryWrongAddress() throws Exception {
        served.show(cluster(
                pool("worker", false),
                IntStream.range(0, 60).mapToObj(i -> node("worker-" + i, NEW)).toList(),
                IntStream.rangeClosed(1, 55)
                        .mapToObj(i -> rollout(i, Phase.SUCCEEDED, "", null))
                        .toArray(PoolRollout[]::new)));

        assertThat(get("/").body()).contains("href=\"./history\"", "href=\"./nodes?pool=worker\"");
        assertThat(get("/history").body())
                .contains(">worker-r55<", "href=\"?page=2\"")
                .doesNotContain(">worker-r1<");
        assertThat(get("/history?page=99").body()).contains(">worker-r1<", "Page 2 of 2");
        assertThat(get("/nodes?pool=worker&page=x").body())
                .contains("href=\"?pool=worker&amp;page=2\"", "href=\"./nodes/worker-0\"");
        assertThat(get("/nodes/worker-0").body()).contains("no update of this node");
        assertThat(get("/commits/" + SHA + "/").headers().firstValue("Location"))
                .contains("../" + SHA);
        assertThat(get("/history/?page=2").headers().firstValue("Location")).contains("../history?page=2");
        assertThat(get("/nodes/").headers().firstValue("Location")).contains("../nodes");
        assertThat(get("/commits/").headers().firstValue("Location")).contains("../");
        for (String wrong : List.of("/commits/0000000", "/commits/main", "/nodes/wroker-0", "/nodes?pool=wroker")) {
            HttpResponse<String> page = get(wrong);
            assertThat(page.statusCode()).isEqualTo(404);
            assertThat(page.body()).contains("See what the cluster runs now", "commits/" + SHA);
        }
    }

    @Test
    void exportsEveryMetricThatTheAlertsNameAndTheManualListsEveryMetric() throws Exception {
        NodeState drifted = node("worker-0", NEW).annotated(NodeAnnotations.DRIFT, "/etc/\"motd\"");
        served.show(cluster(
                pool("worker", false),
                List.of(drifted),
                rollout(1, Phase.PROGRESSING, "", null),
                rollout(2, Phase.HELD, "Window", NOW)));
        send(request("/webhook").POST(HttpRequest.BodyPublishers.noBody()));
        Path root = Path.of(System.getProperty("drover.root"));

        String metrics = get("/metrics").body();

        assertThat(metricsIn(Files.readString(root.resolve("deploy/monitoring/alerts.yaml"))))
                .isNotEmpty()
                .isSubsetOf(metricsIn(metrics));
        assertThat(metricsIn(Files.readString(root.resolve("docs/monitoring.md"))))
                .isEqualTo(metricsIn(metrics));
        assertThat(metrics)
                .contains(
                        "drover_pool_nodes{pool=\"worker\",stage=\"Updated\"} 1.0",
                        "drover_pool_state{pool=\"worker\",state=\"Failed\"} 0.0",
                        "drover_repository_condition{type=\"SourceReady\"} 1.0",
                        "drover_path_drifted_nodes{path=\"/etc/\\\"motd\\\"\",pool=\"worker\"} 1.0");

        served.show(cluster(
                pool("worker", false), List.of(node("worker-0", NEW)), rollout(1, Phase.FAILED, "NodeFailed", null)));

        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThat(get("/metrics").body())
                        .contains("drover_pool_state{pool=\"worker\",state=\"Failed\"} 1.0")
                        .doesNotContain("drover_path_drifted_nodes{", "_timestamp_seconds{"));
    }

    @Test
    void servesASeriesForEverySelectorOfTheDashboardWithEveryLabelThatItUses() throws Exception {
        served.show(cluster(
                pool("worker", false),
                List.of(node("worker-0", NEW).annotated(NodeAnnotations.DRIFT, "/etc/motd")),
                rollout(1, Phase.PROGRESSING, "", null),
                rollout(2, Phase.HELD, "Window", NOW)));
        List<String> series = get("/metrics").body().lines().toList();
        List<JsonNode> queries = new ObjectMapper()
                .readTree(Path.of(System.getProperty("drover.root"), "deploy/monitoring/dashboard.json")
                        .toFile())
                .findParents("expr");

        assertThat(queries).hasSizeGreaterThan(9).allSatisfy(query -> {
            String expression = query.path("expr").asText();
            // Prometheus adds the job.
            Set<String> labels = Stream.concat(
                            Stream.concat(
                                    groups("by \\(([^)]*)\\)", expression).flatMap(list -> Stream.of(list.split(", "))),
                                    groups("(\\w+)(?:=~?|!=)\"", expression)),
                            groups("\\{\\{(\\w+)", query.path("legendFormat").asText()))
                    .filter(label -> !label.equals("job"))
                    .collect(Collectors.toSet());
            assertThat(groups("(drover_\\w+\\{[^}]*)", expression))
                    .isNotEmpty()
                    .allSatisfy(selector -> assertThat(series)
                            .as(selector)
                            .anyMatch(line -> line.split("[{ ]", -1)[0].equals(
                                            selector.substring(0, selector.indexOf('{')))
                                    && labels.stream().allMatch(label -> line.matches(".*[{,]" + label + "=.*"))
                                    && groups("(\\w+=\"\\w+\")", selector).allMatch(line::contains)));
        });
    }

    private static Stream<String> groups(String pattern, String text) {
        return Pattern.compile(pattern).matcher(text).results().map(match -> match.group(1));
    }

    @Test
    void syncsOnlyForASignedWebhookThatIsNoEchoOfItsOwn() throws Exception {
        served.show(cluster(pool("worker", false), List.of()));
        byte[] body = "{}".getBytes(StandardCharsets.UTF_8);

        assertThat(send(request("/webhook").POST(HttpRequest.BodyPublishers.ofByteArray(body)))
                        .statusCode())
                .isEqualTo(401);
        assertThat(send(hook(body, "wrong")).statusCode()).isEqualTo(401);
        assertThat(send(hook(body, ServedCluster.TOKEN).header("X-GitHub-Event", "status"))
                        .statusCode())
                .isEqualTo(200);
        assertThat(served.syncs()).isZero();

        assertThat(send(hook(body, ServedCluster.TOKEN).header("X-GitHub-Event", "push"))
                        .statusCode())
                .isEqualTo(202);
        assertThat(served.syncs()).isOne();
    }

    @Test
    void takesABodyUpToTheLimitWhetherOrNotItsLengthIsDeclared() throws Exception {
        served.show(cluster(pool("worker", false), List.of()));
        byte[] largest = new byte[Webhook.MAX_BODY];
        byte[] oversized = new byte[Webhook.MAX_BODY + 1];

        assertThat(send(hook(largest, ServedCluster.TOKEN)).statusCode()).isEqualTo(202);
        assertThat(send(hook(largest, ServedCluster.TOKEN).POST(chunked(largest)))
                        .statusCode())
                .isEqualTo(202);
        assertThat(send(hook(oversized, ServedCluster.TOKEN).POST(chunked(oversized)))
                        .statusCode())
                .isEqualTo(413);
        try (Socket socket = announce(oversized.length)) {
            assertThat(new BufferedReader(new InputStreamReader(socket.getInputStream(), StandardCharsets.UTF_8))
                            .readLine())
                    .startsWith("HTTP/1.1 413");
        }
        assertThat(served.syncs()).isEqualTo(2);
    }

    @Test
    void slowSendersKeepOutNeitherAProbeNorASignedDelivery() throws Exception {
        served.show(cluster(pool("worker", false), List.of()));
        List<Socket> slow = new ArrayList<>();
        try {
            while (slow.size() < Webhook.MOST_AT_ONCE + 10) {
                slow.add(announce(100));
            }
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> get("/metrics").body().contains("result=\"busy\"} 10.0"));

            assertThat(send(hook(new byte[1], ServedCluster.TOKEN)).statusCode())
                    .isEqualTo(202);
            assertThat(get("/healthz").statusCode()).isEqualTo(200);
            assertThat(served.secretReads())
                    .as("deliveries share reads of the Secret")
                    .isLessThan(slow.size() / 2);
        } finally {
            for (Socket socket : slow) {
                socket.close();
            }
        }
    }

    /** Begins a delivery, and sends one byte of its body. */
    private Socket announce(int length) throws IOException {
        Socket socket = new Socket(served.uri("/").getHost(), served.uri("/").getPort());
        socket.getOutputStream()
                .write(("POST /webhook HTTP/1.1\r\nHost: drover\r\nContent-Length: " + length
                                + "\r\nX-Hub-Signature-256: sha256=0\r\n\r\n{")
                        .getBytes(StandardCharsets.UTF_8));
        return socket;
    }

    private static HttpRequest.BodyPublisher chunked(byte[] body) {
        return HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body));
    }

    private HttpRequest.Builder hook(byte[] body, String token) throws GeneralSecurityException {
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(token.getBytes(StandardCharsets.UTF_8), "HmacSHA256"));
        return request("/webhook")
                .header("X-Hub-Signature-256", "sha256=" + HexFormat.of().formatHex(mac.doFinal(body)))
                .POST(HttpRequest.BodyPublishers.ofByteArray(body));
    }

    private static Set<String> metricsIn(String text) {
        return Pattern.compile("drover_\\w+")
                .matcher(text)
                .results()
                .map(match -> match.group())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(served.uri(path));
    }

    private HttpResponse<String> get(String path) throws IOException, InterruptedException {
        return send(request(path));
    }

    private HttpResponse<String> send(HttpRequest.Builder request) throws IOException, InterruptedException {
        return http.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }
}
