package dev.drover.reconciler.effect;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The newest result of each task that has one. */
public record TaskResults(Map<Task<?>, Entry<?>> entries) {
    public static final TaskResults NONE = of(List.of());

    public record Entry<R>(Task<R> task, R result) {}

    public static TaskResults of(List<? extends Entry<?>> entries) {
        return new TaskResults(entries.stream().collect(Collectors.toUnmodifiableMap(Entry::task, entry -> entry)));
    }

    /** What a task has read, unless it has not answered or has failed. */
    public <T> Optional<T> read(Task<Reading<T>> task) {
        return find(task).flatMap(Reading::value);
    }

    @SuppressWarnings("unchecked") // an entry pairs a task with a result of the task's own type
    public <R> Optional<R> find(Task<R> task) {
        return Optional.ofNullable((Entry<R>) entries.get(task)).map(Entry::result);
    }
}
