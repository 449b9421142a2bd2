package dev.drover.reconciler.state;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.drover.model.change.Disruption;
import dev.drover.model.kind.CommitReport;
import dev.drover.model.kind.ConfigRepository;
import dev.drover.model.kind.PoolRollout;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Records to JSON and back. What is read keeps the record's promise: only a {@code @Nullable} component is null. */
public final class Records {
    private static final JsonMapper MAPPER = JsonMapper.builder()
            .addModule(new JavaTimeModule())
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .disable(MapperFeature.AUTO_DETECT_IS_GETTERS)
            .defaultPropertyInclusion(
                    JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.NON_NULL))
            .build();

    /** What stands for a missing value. A rollout that has lost its status, as in a restored backup, starts nothing. */
    private static final Map<Class<?>, Object> MISSING = Map.of(
            String.class, "",
            List.class, List.of(),
            Instant.class, Instant.EPOCH,
            PoolRollout.Phase.class, PoolRollout.Phase.SUPERSEDED,
            Disruption.class, Disruption.REBOOT,
            CommitReport.State.class, CommitReport.State.PENDING,
            ConfigRepository.Mode.class, ConfigRepository.Mode.APPLY,
            ConfigRepository.ForgeKind.class, ConfigRepository.ForgeKind.NOTES);

    private Records() {}

    public static JsonNode write(Object value) {
        return MAPPER.valueToTree(value);
    }

    /** Throws {@link IllegalArgumentException} if a field holds what its type cannot. */
    public static <T extends Record> T read(JsonNode json, Class<T> type) {
        return MAPPER.convertValue(completed(json, type), type);
    }

    /** Reads JSON that was stored as text, as in an annotation. Empty if it is none, or does not fit the type. */
    public static <T extends Record> Optional<T> parse(String text, Class<T> type) {
        try {
            return Optional.of(MAPPER.readTree(text)).filter(JsonNode::isObject).map(json -> read(json, type));
        } catch (JsonProcessingException | IllegalArgumentException unreadable) {
            return Optional.empty();
        }
    }

    private static JsonNode completed(JsonNode json, Type type) {
        if (type instanceof ParameterizedType list) {
            ArrayNode items = MAPPER.createArrayNode();
            json.forEach(item -> items.add(completed(item, list.getActualTypeArguments()[0])));
            return items;
        }
        if (!(type instanceof Class<?> shape && shape.isRecord())) {
            return isAbsent(json) && MISSING.containsKey(type) ? write(MISSING.get(type)) : json;
        }
        ObjectNode fields = MAPPER.createObjectNode();
        for (RecordComponent component : shape.getRecordComponents()) {
            String key = keyOf(component);
            JsonNode field = json.path(key);
            if (!isAbsent(field) || !mayBeLeftOut(component)) {
                fields.set(key, completed(field, component.getGenericType()));
            }
        }
        return fields;
    }

    private static String keyOf(RecordComponent component) {
        JsonProperty renamed = component.getAccessor().getAnnotation(JsonProperty.class);
        return renamed == null ? component.getName() : renamed.value();
    }

    private static boolean mayBeLeftOut(RecordComponent component) {
        return component.getType().isPrimitive() || component.getAnnotatedType().isAnnotationPresent(Nullable.class);
    }

    private static boolean isAbsent(JsonNode json) {
        return json.isMissingNode() || json.isNull();
    }
}
