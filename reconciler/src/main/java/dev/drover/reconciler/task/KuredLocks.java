package dev.drover.reconciler.task;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.drover.kube.KubeApi;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Reads the lock that kured keeps in an annotation of its DaemonSet, whatever that is called. */
final class KuredLocks {
    private static final String ANNOTATION = "weave.works/kured-node-lock";
    private static final ObjectMapper MAPPER = new ObjectMapper();

    private KuredLocks() {}

    static Set<String> read(KubeApi api, Instant now) {
        Set<String> nodes = new TreeSet<>();
        api.listMetadata(
                "apis/apps/v1/daemonsets",
                daemonSet -> nodes.addAll(holders(
                        daemonSet.at("/metadata/annotations").path(ANNOTATION).asText(), now)));
        return nodes;
    }

    /** With a concurrency above one, the annotation holds a list of locks. */
    static List<String> holders(String annotation, Instant now) {
        try {
            JsonNode value = MAPPER.readTree(annotation);
            return (value.has("locks") ? value.path("locks").valueStream() : Stream.of(value))
                    .filter(lock -> lock.hasNonNull("nodeID") && !hasExpired(lock, now))
                    .map(lock -> lock.path("nodeID").asText())
                    .toList();
        } catch (JsonProcessingException | DateTimeParseException notKureds) {
            return List.of();
        }
    }

    private static boolean hasExpired(JsonNode lock, Instant now) {
        long nanos = lock.path("TTL").asLong();
        return nanos > 0
                && !now.isBefore(Instant.parse(lock.path("created").asText()).plusNanos(nanos));
    }
}
