package dev.drover.model.parse;

import dev.drover.model.kind.Durations;
import dev.drover.model.yaml.Field;
import dev.drover.model.yaml.Json;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The shapes that many fields of a RolloutPolicy share. */
final class PolicyValues {
    private PolicyValues() {}

    static <T> Optional<T> optional(Field field, Function<Field, T> reader) {
        return field.isPresent() ? Optional.of(reader.apply(field)) : Optional.empty();
    }

    static <T> List<T> each(Field list, Function<Field, Optional<T>> reader) {
        return list.items().stream()
                .flatMap(item -> reader.apply(item).stream())
                .toList();
    }

    /** A mapping with these keys, of which it must have one. */
    static Field rule(Field field, String... keys) {
        if (field.json().isObject() && Json.withoutNulls(field.json()).isEmpty()) {
            field.error("this rule is empty", "set " + String.join(" or ", keys) + ", or remove it");
        }
        return field.only(keys);
    }

    static Optional<Duration> duration(Field field) {
        String fix = "use the units h, m and s, such as 0s or 48h";
        if (field.json().isNumber()) {
            field.error("a duration needs its unit", fix);
            return Optional.empty();
        }
        return field.parsed(Durations::parse, fix);
    }
}
