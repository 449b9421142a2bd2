package dev.drover.tests.operating;

import static dev.drover.tests.harness.World.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpServer;
import dev.drover.reconciler.Reconciler;
import dev.drover.sandbox.node.SimulatedNode;
import dev.drover.tests.harness.Kind;
import dev.drover.tests.harness.OnCluster;
import dev.drover.tests.harness.World;
import dev.drover.tests.harness.Yaml;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@OnCluster
@Tag("thorough")
class NotificationTest {
    private final List<JsonNode> events = new CopyOnWriteArrayList<>();
    private final AtomicBoolean down = new AtomicBoolean();

    @Test
    void aReceiverHearsOfEachStepOnceThroughAnOutageAndARestartWhileAnotherHangs(World world) throws IOException {
        ServerSocket silent = world.closeAfterTest(new ServerSocket(0, 50, InetAddress.getLoopbackAddress()));
        world.installation()
                .putSecret("chat", Map.of("address", "http://127.0.0.1:" + silent.getLocalPort() + "/confidential"));
        world.installation().putSecret("audit", Map.of("address", receiver(world)));
        List<SimulatedNode> nodes = world.addNodes("worker-0", "worker-1");
        String first = world.git()
                .write("policy.yaml", Yaml.policy("careful", "settle: 0s\npools: [worker]\napproval: Manual"))
                .write("a.yaml", Yaml.kernelArguments("a", "worker", "audit=1", "token=hunter2hunter2"))
                .push("Turn on auditing");
        world.apply(Yaml.policy("no-settle", "settle: 0s"), Yaml.repository(world.remoteUrl(), """
                notify:
                  - {kind: Slack, secretRef: {name: chat}}
                  - {kind: Webhook, secretRef: {name: audit}, events: [NeedsApproval, Started, Failed, Succeeded, NodeUpdated, Drift]}
                """));
        Reconciler reconciler = world.startReconciler();
        awaitEvents("NeedsApproval worker-r1");

        down.set(true);
        assertThat(world.drover("approve", "worker", "--commit", first).status())
                .isZero();
        world.awaitGreen(first);
        await("the fault to show")
                .untilAsserted(() -> assertThat(world.condition(Kind.REPOSITORY, "cluster", "NotificationsSent"))
                        .startsWith("False"));
        reconciler.close();
        down.set(false);
        world.startReconciler();
        awaitEvents(
                "NeedsApproval worker-r1",
                "Started worker-r1",
                "NodeUpdated worker-0",
                "NodeUpdated worker-1",
                "Succeeded worker-r1");

        String invalid = world.git()
                .write("b.yaml", Yaml.machineConfig("b", "worker", "kernelArgument: [x]"))
                .push("Make a typo");
        await("the failure").until(() -> events.size() == 6);
        assertThat(events.get(5).at("/data/title").asText())
                .isEqualTo("test: commit " + invalid.substring(0, 7) + " is not applied");
        assertThat(events)
                .filteredOn(event -> event.path("type").asText().endsWith("NodeUpdated"))
                .allSatisfy(event -> assertThat(event.path("data").toString())
                        .contains(first, "Turn on auditing", "\"approver\":\"admin\"", "adds audit=1", "startedAt"));
        assertThat(world.drover("history", "--node", nodes.get(0).name()).out())
                .containsOnlyOnce("Updated")
                .contains(first.substring(0, 7) + " Turn on auditing", "approved by admin", "adds audit=1");
        assertThat(world.drover("history", "--node", "wroker-0").err()).contains("there is no node");
        assertThat(events.toString() + world.list(Kind.ROLLOUT) + world.get(Kind.REPOSITORY, "cluster"))
                .doesNotContain("hunter2", "confidential");
    }

    private String receiver(World world) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                boolean refuses = down.get();
                if (!refuses) {
                    events.add(new ObjectMapper().readTree(exchange.getRequestBody()));
                }
                exchange.sendResponseHeaders(refuses ? 503 : 204, -1);
            }
        });
        server.start();
        world.closeAfterTest(() -> server.stop(0));
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/";
    }

    private void awaitEvents(String... expected) {
        await("the events")
                .untilAsserted(() -> assertThat(events.stream()
                                .map(event -> event.path("type").asText().replace("dev.drover.", "") + " "
                                        + event.path("subject").asText()))
                        .containsExactlyInAnyOrder(expected));
    }
}
