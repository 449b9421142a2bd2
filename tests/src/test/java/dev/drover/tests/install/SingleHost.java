package dev.drover.tests.install;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.model.node.NodeAnnotations;
import dev.drover.tests.harness.Kind;
import dev.drover.tests.harness.World;
import dev.drover.tests.harness.Yaml;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.stream.Collectors;

/** One real host that follows a repository, whose only worker config a test keeps rewriting. */
final class SingleHost {
    private static final String NAME = "worker-0";

    private final World world;
    private final Container host;

    /** Boots it, with no daemon yet. */
    SingleHost(World world) throws IOException {
        this.world = world;
        world.addBareNode(NAME);
        host = world.closeAfterTest(new Container(
                NAME,
                world.dir(),
                Project.unpackRelease(world.dir()),
                world.installation().daemon(NAME)));
        host.awaitBoot();
    }

    /** @param disruptionPolicy in flow style */
    void join(String disruptionPolicy) {
        host.enableDaemon();
        String start = world.git()
                .write("disruption.yaml", """
                        apiVersion: operator.openshift.io/v1
                        kind: MachineConfiguration
                        metadata: {name: cluster}
                        spec: {nodeDisruptionPolicy: {%s}}
                        """.formatted(disruptionPolicy.replace("\n", " ")))
                .push("Start");
        world.follow();
        safeguards("verify: {stableFor: 1s}");
        world.spawnAs(world.installation().reconciler(), "run", "--listen", "127.0.0.1:0");
        assertThat(awaitEnd(start)).startsWith("success");
    }

    /** Sets the policy's {@code confirmWithin} and {@code verify}, in flow style. No rule of time holds a commit. */
    void safeguards(String fields) {
        world.apply(Yaml.policy(
                "safeguards", "{rateLimit: {rollouts: 1, per: 0s}, flapping: {within: 0s}, " + fields + "}"));
    }

    void apply(String spec) {
        assertThat(push(spec)).as(() -> annotation(NodeAnnotations.REASON)).startsWith("success");
        host.awaitBoot();
    }

    /** Returns the reason, once it is sure that the node was not cordoned. */
    String refusalOf(String spec) {
        assertThat(push(spec)).startsWith("failure");
        assertThat(annotation(NodeAnnotations.STATE)).isEqualTo(NodeAnnotations.UNRECONCILABLE);
        assertThat(node().at("/spec/unschedulable").asBoolean()).isFalse();
        return annotation(NodeAnnotations.REASON);
    }

    /** Returns the reason. */
    String failureOf(String spec) {
        assertThat(push(spec)).startsWith("failure");
        assertThat(annotation(NodeAnnotations.STATE)).isEqualTo(NodeAnnotations.DEGRADED);
        host.awaitBoot();
        return annotation(NodeAnnotations.REASON);
    }

    /** Returns the commit. */
    String start(String spec) {
        return world.git()
                .write("config.yaml", Yaml.machineConfig("50-config", "worker", spec))
                .push("Configure the worker");
    }

    String awaitEnd(String commit) {
        World.await("the end of " + commit)
                .atMost(Duration.ofMinutes(5))
                .untilAsserted(() -> assertThat(world.status(commit)).matches("(?s)(success|failure).*"));
        return world.status(commit);
    }

    String annotation(String key) {
        return node().at("/metadata/annotations").path(key).asText();
    }

    String sh(String script) {
        return host.sh(script);
    }

    Container container() {
        return host;
    }

    /** A spec with this Ignition config, whose sections are in flow style. */
    static String ignition(String sections) {
        return "config: {ignition: {version: 3.4.0}, " + sections.replace("\n", " ") + "}\n";
    }

    /** A file's entry, in flow style. */
    static String file(String path, String text, String... fields) {
        return "{path: '%s', %s contents: {source: 'data:;base64,%s'}}"
                .formatted(
                        path,
                        Arrays.stream(fields).map(field -> field + ",").collect(Collectors.joining(" ")),
                        Base64.getEncoder().encodeToString(text.getBytes(StandardCharsets.UTF_8)));
    }

    static String files(String... entries) {
        return "storage: {files: [" + String.join(", ", entries) + "]}";
    }

    private String push(String spec) {
        return awaitEnd(start(spec));
    }

    private JsonNode node() {
        return world.list(Kind.NODE).get(0);
    }
}
