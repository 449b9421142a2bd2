package dev.drover.reconciler.effect;

import java.util.Optional;

/** What a task has read, or why it could not. */
public record Reading<T>(Optional<T> value, String error) {
    public static <T> Reading<T> of(T value) {
        return new Reading<>(Optional.of(value), "");
    }

    public static <T> Reading<T> failed(String error) {
        return new Reading<>(Optional.empty(), error);
    }
}
