package dev.drover.tests.benchmark;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Follows every change of every node, and notes when each was cordoned and for how long. */
final class CordonWitness implements AutoCloseable {
    /** One that still stands has lasted until now. */
    record Span(String node, Instant from, Instant until) {
        Duration length() {
            return Duration.between(from, until);
        }

        boolean holds(Instant time) {
            return !time.isBefore(from) && time.isBefore(until);
        }
    }

    private final Map<String, Instant> standing = new LinkedHashMap<>();
    private final List<Span> lifted = new ArrayList<>();
    private final SharedIndexInformer<Node> nodes;

    CordonWitness(KubernetesClient client) {
        nodes = client.nodes().inform(new ResourceEventHandler<Node>() {
            @Override
            public void onAdd(Node node) {
                note(
                        node.getMetadata().getName(),
                        Boolean.TRUE.equals(node.getSpec().getUnschedulable()));
            }

            @Override
            public void onUpdate(Node before, Node node) {
                onAdd(node);
            }

            @Override
            public void onDelete(Node node, boolean finalStateUnknown) {
                note(node.getMetadata().getName(), false);
            }
        });
    }

    /** In the order in which they began. */
    synchronized List<Span> spans() {
        Instant now = Instant.now();
        return Stream.concat(
                        lifted.stream(),
                        standing.entrySet().stream().map(cordon -> new Span(cordon.getKey(), cordon.getValue(), now)))
                .sorted(Comparator.comparing(Span::from))
                .toList();
    }

    long mostAtOnce() {
        List<Span> spans = spans();
        return spans.stream()
                .mapToLong(span ->
                        spans.stream().filter(other -> other.holds(span.from())).count())
                .max()
                .orElse(0);
    }

    private synchronized void note(String node, boolean cordoned) {
        if (cordoned) {
            standing.putIfAbsent(node, Instant.now());
        } else if (standing.containsKey(node)) {
            lifted.add(new Span(node, standing.remove(node), Instant.now()));
        }
    }

    @Override
    public void close() {
        nodes.close();
    }
}
