package dev.drover.tests.workloads;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.drover.sandbox.process.Command;
import dev.drover.sandbox.process.Disk;
import dev.drover.sandbox.process.Server;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The example's script against a real Alertmanager. */
@Tag("thorough")
class SilenceHookTest {
    private Server alertmanager;
    private String url;
    private ExampleHook hook;

    @BeforeEach
    void startAlertmanager(@TempDir Path dir) {
        String address = "127.0.0.1:" + Server.freePort();
        url = "http://" + address;
        Path config = Disk.write(
                dir.resolve("alertmanager.yaml"), "{route: {receiver: nobody}, receivers: [{name: nobody}]}");
        alertmanager = Server.start(
                "alertmanager",
                new ProcessBuilder(
                        "prometheus-alertmanager",
                        "--config.file=" + config,
                        "--storage.path=" + dir,
                        "--web.listen-address=" + address,
                        "--cluster.listen-address="),
                dir.resolve("alertmanager.log"),
                () -> Command.run(amtool("silence", "query")).status() == 0);
        hook = new ExampleHook("silence-alerts", Map.of("ALERTMANAGER_URL", url));
    }

    @AfterEach
    void stopAlertmanager() {
        alertmanager.close();
    }

    @Test
    void onlyTheNodesThatAreOutAreSilencedAndAFailureIsHeardAtOnce() throws IOException {
        for (String node : List.of("worker-1", "worker-10", "worker-2.example.com", "worker-3")) {
            Command.output(amtool("alert", "add", "alertname=NodeDown", "node=" + node));
        }
        Command.output(
                amtool("silence", "add", "--author=on-call", "--comment=A bad disk", "--duration=2h", "node=worker-3"));

        for (String node : List.of("worker-1", "worker-1", "worker-2.example.com", "worker-3")) {
            assertSucceeds(hook.before(node));
        }
        assertThat(nodesWithAlertsHeard()).containsExactly("worker-10");

        assertSucceeds(hook.after("worker-1", "failed"));
        assertSucceeds(hook.after("worker-3", "failed"));
        assertThat(nodesWithAlertsHeard()).containsExactlyInAnyOrder("worker-1", "worker-10");

        assertSucceeds(hook.after("worker-2.example.com", "succeeded"));
        assertThat(query("silence")
                        .valueStream()
                        .map(silence -> silence.at("/matchers/0/value").asText() + " by "
                                + silence.path("createdBy").asText() + " for " + minutes(silence)))
                .containsExactlyInAnyOrder("worker-2.example.com by drover for 5", "worker-3 by on-call for 120");
    }

    @Test
    void aHookThatCannotReachAlertmanagerFails() {
        ExampleHook lost = new ExampleHook("silence-alerts", Map.of("ALERTMANAGER_URL", url + "/elsewhere"));

        assertThat(lost.before("worker-1").status()).isNotZero();
        assertThat(lost.after("worker-1", "failed").status()).isNotZero();
    }

    private static long minutes(JsonNode silence) {
        Duration length = Duration.between(
                Instant.parse(silence.path("startsAt").asText()),
                Instant.parse(silence.path("endsAt").asText()));
        return Math.round(length.toSeconds() / 60.0);
    }

    private List<String> nodesWithAlertsHeard() throws IOException {
        return query("alert")
                .valueStream()
                .map(alert -> alert.at("/labels/node").asText())
                .toList();
    }

    private JsonNode query(String kind) throws IOException {
        return new ObjectMapper().readTree(Command.output(amtool("--output=json", kind, "query")));
    }

    private static void assertSucceeds(Command hook) {
        assertThat(hook.status()).as(hook.out() + hook.err()).isZero();
    }

    private ProcessBuilder amtool(String... arguments) {
        return new ProcessBuilder(Stream.concat(
                        Stream.of("amtool", "--alertmanager.url=" + url, "--no-version-check"), Stream.of(arguments))
                .toList());
    }
}
