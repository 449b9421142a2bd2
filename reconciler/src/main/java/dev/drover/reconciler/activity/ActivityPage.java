package dev.drover.reconciler.activity;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.yaml.Json;
import dev.drover.reconciler.state.Records;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of the log, stored as the ConfigMap {@code drover-activity-NUMBER}. Its key {@value #KEY} holds JSON, in which
 * entries refer to their causes by position.
 *
 * @param resourceVersion empty until it is stored
 */
public record ActivityPage(long number, String resourceVersion, List<Activity> entries) {
    /** The newest page is written again for each batch, so pages stay small. */
    static final int CAPACITY = 200;

    private static final String KEY = "v1.json";
    private static final String PREFIX = "drover-activity-";
    private static final Pattern NAME = Pattern.compile(PREFIX + "([1-9]\\d{0,17})");

    private record Stored(List<Cause> causes, List<StoredEntry> entries) {}

    private record StoredEntry(
            long sequence,
            Instant at,
            Activity.Type type,
            String pool,
            String node,
            @Nullable Integer cause,
            String occasion,
            String by,
            String message,
            String advice,
            String config,
            @Nullable Instant startedAt) {}

    /** Empty for any other ConfigMap. A damaged page has no entries, and keeps its place. */
    public static Optional<ActivityPage> decode(JsonNode configMap) {
        Matcher name = NAME.matcher(configMap.at("/metadata/name").asText());
        if (!name.matches()) {
            return Optional.empty();
        }
        List<Activity> entries = Records.parse(configMap.path("data").path(KEY).asText(), Stored.class)
                .map(stored -> stored.entries().stream()
                        .map(entry -> restored(entry, stored.causes()))
                        .toList())
                .orElse(List.of());
        return Optional.of(new ActivityPage(
                Long.parseLong(name.group(1)),
                configMap.at("/metadata/resourceVersion").asText(),
                entries));
    }

    String name() {
        return PREFIX + number;
    }

    ActivityPage with(List<Activity> newEntries) {
        return new ActivityPage(number, resourceVersion, newEntries);
    }

    public ObjectNode encode() {
        List<Cause> causes = entries.stream()
                .flatMap(entry -> Stream.ofNullable(entry.cause()))
                .distinct()
                .toList();
        JsonNode json = Records.write(new Stored(
                causes, entries.stream().map(entry -> stored(entry, causes)).toList()));
        json.path("entries")
                .forEach(entry ->
                        ((ObjectNode) entry).removeIf(value -> value.asText().isEmpty()));
        ObjectNode configMap = Json.object().put("apiVersion", "v1").put("kind", "ConfigMap");
        configMap.putObject("metadata").put("name", name()).put("resourceVersion", resourceVersion);
        configMap.putObject("data").put(KEY, json.toString());
        return configMap;
    }

    private static StoredEntry stored(Activity entry, List<Cause> causes) {
        return new StoredEntry(
                entry.sequence(),
                entry.at(),
                entry.type(),
                entry.pool(),
                entry.node(),
                entry.cause() == null ? null : causes.indexOf(entry.cause()),
                entry.occasion(),
                entry.by(),
                entry.message(),
                entry.advice(),
                entry.config(),
                entry.startedAt());
    }

    /** Every replica holds the whole log, in which the same few names stand thousands of times. */
    private static Activity restored(StoredEntry entry, List<Cause> causes) {
        Integer position = entry.cause();
        return new Activity(
                entry.sequence(),
                entry.at(),
                entry.type(),
                entry.pool().intern(),
                entry.node().intern(),
                position == null || position < 0 || position >= causes.size() ? null : causes.get(position),
                entry.occasion().intern(),
                entry.by().intern(),
                entry.message().intern(),
                entry.advice().intern(),
                entry.config().intern(),
                entry.startedAt());
    }
}
