package dev.drover.tests.benchmark;

import static dev.drover.model.node.NodeAnnotations.CURRENT_CONFIG;
import static dev.drover.model.node.NodeAnnotations.DESIRED_CONFIG;
import static dev.drover.model.node.NodeAnnotations.DESIRED_DRAIN;
import static dev.drover.model.node.NodeAnnotations.DONE;
import static dev.drover.model.node.NodeAnnotations.DRAIN_PREFIX;
import static dev.drover.model.node.NodeAnnotations.LAST_APPLIED_DRAIN;
import static dev.drover.model.node.NodeAnnotations.STATE;
import static dev.drover.model.node.NodeAnnotations.UNCORDON_PREFIX;
import static dev.drover.model.node.NodeAnnotations.WORKING;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;

/** Stands in for the daemon of every worker. It speaks the MCO's annotation protocol and nothing more. */
final class Agents implements AutoCloseable {
    /** A node's side of the protocol. */
    record Seen(String name, String current, String desired, String state, String requested, String granted) {
        static Seen of(JsonNode metadata) {
            Function<String, String> annotation =
                    key -> metadata.path("annotations").path(key).asText();
            return new Seen(
                    metadata.path("name").asText(),
                    annotation.apply(CURRENT_CONFIG),
                    annotation.apply(DESIRED_CONFIG),
                    annotation.apply(STATE),
                    annotation.apply(DESIRED_DRAIN),
                    annotation.apply(LAST_APPLIED_DRAIN));
        }

        boolean finished() {
            return current.equals(desired) && state.equals(DONE);
        }
    }

    private final Workers workers = new Workers();
    private final Map<String, Map<String, String>> lastWritten = new HashMap<>();
    private final AtomicLong writes = new AtomicLong();
    private final BareClient client;
    private final Function<String, Duration> updateTime;
    private volatile Consumer<Seen> observer = node -> {};
    private volatile boolean closed;

    /** A node waits for its update time once it is drained, and does all else at once. */
    Agents(BareClient client, Function<String, Duration> updateTime) {
        this.updateTime = updateTime;
        this.client = client;
        String version = client.get(BareClient.NODES + "?limit=1")
                .at("/metadata/resourceVersion")
                .asText();
        workers.start(() -> watch(version));
    }

    static String annotations(Map<String, String> annotations) {
        return BareClient.JSON.valueToTree(annotations).toString();
    }

    /** The observer is told of every change of a worker, on one thread. */
    void observe(Consumer<Seen> newObserver) {
        observer = newObserver;
    }

    long writes() {
        return writes.get();
    }

    /** Waits for it, unless an agent fails first. */
    <T> T await(CompletableFuture<T> result) {
        workers.await(result);
        return result.join();
    }

    CompletableFuture<Void> failure() {
        return workers.failure();
    }

    private void watch(String from) {
        String version = from;
        while (!closed) {
            try (BufferedReader events = new BufferedReader(
                    new InputStreamReader(client.watchMetadata(BareClient.NODES, version), StandardCharsets.UTF_8))) {
                for (String line = events.readLine(); line != null && !closed; line = events.readLine()) {
                    JsonNode metadata = BareClient.parse(line).at("/object/metadata");
                    version = metadata.required("resourceVersion").asText();
                    if (metadata.path("labels").has("node-role.kubernetes.io/worker")) {
                        act(Seen.of(metadata));
                    }
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private void act(Seen node) {
        observer.accept(node);
        Map<String, String> next = next(node);
        if (!next.isEmpty() && !next.equals(lastWritten.put(node.name(), next))) {
            boolean updates = next.getOrDefault(DESIRED_DRAIN, "").startsWith(UNCORDON_PREFIX);
            workers.startAfter(updates ? updateTime.apply(node.name()) : Duration.ZERO, () -> {
                client.patch(
                        BareClient.NODES + "/" + node.name(),
                        "{\"metadata\":{\"annotations\":" + annotations(next) + "}}");
                writes.incrementAndGet();
            });
        }
    }

    private static Map<String, String> next(Seen node) {
        String drain = DRAIN_PREFIX + node.desired();
        String uncordon = UNCORDON_PREFIX + node.desired();
        if (node.finished()) {
            return Map.of();
        }
        if (node.requested().equals(uncordon)) {
            return node.granted().equals(uncordon) ? Map.of(CURRENT_CONFIG, node.desired(), STATE, DONE) : Map.of();
        }
        if (node.requested().equals(drain)) {
            return node.granted().equals(drain) ? Map.of(DESIRED_DRAIN, uncordon) : Map.of();
        }
        return Map.of(STATE, WORKING, DESIRED_DRAIN, drain);
    }

    @Override
    public void close() {
        closed = true;
        workers.close();
    }
}
