package dev.drover.reconciler.forge.client;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.drover.reconciler.source.access.AccessException;
import dev.drover.reconciler.source.access.AccessException.Reason;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** JSON as all three forges write it. */
final class ForgeJson {
    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .defaultPropertyInclusion(JsonInclude.Value.ALL_NON_NULL)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    private ForgeJson() {}

    static String write(Object value) {
        return MAPPER.valueToTree(value).toString();
    }

    static <T> T read(String text, Class<T> type) throws AccessException {
        try {
            return Optional.ofNullable(MAPPER.readValue(text, type)).orElseThrow(ForgeJson::unexpected);
        } catch (JsonProcessingException e) {
            throw unexpected();
        }
    }

    static Optional<Instant> time(@Nullable String text) {
        try {
            return Optional.ofNullable(text).map(OffsetDateTime::parse).map(OffsetDateTime::toInstant);
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }

    /** A time that is not known meets no limit. */
    static boolean isNoLater(Optional<Instant> time, Optional<Instant> limit) {
        return limit.isEmpty()
                || time.filter(known -> !known.isAfter(limit.get())).isPresent();
    }

    /** What an error reply says. A proxy's HTML page says nothing that is worth a condition. */
    static String complaint(String text) {
        try {
            JsonNode reply = MAPPER.readTree(text);
            return Stream.of("message", "error", "errors")
                    .filter(reply::hasNonNull)
                    .map(reply::get)
                    .map(part -> part.isTextual() ? part.asText() : part.toString())
                    .collect(Collectors.joining(" "))
                    .strip();
        } catch (JsonProcessingException e) {
            return "";
        }
    }

    private static AccessException unexpected() {
        return new AccessException(
                Reason.REFUSED,
                "the forge's reply is not the JSON that its API defines; check spec.forge.kind and apiUrl");
    }
}
