package dev.drover.reconciler.task;

import dev.drover.kube.Backoff;
import dev.drover.reconciler.effect.Reading;
import dev.drover.reconciler.effect.Task;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * How one task is carried out.
 *
 * @param round one try; a long one asks whether it is still wanted before each thing that it does
 * @param onError the result of a round that threw, from what went wrong
 * @param interval between rounds
 * @param isFinal whether a result makes further rounds needless
 * @param shelfLife how long a result may be acted on, if that is limited
 */
public record TaskHandler<R>(
        Task<R> task,
        Function<BooleanSupplier, R> round,
        Function<String, R> onError,
        Lane lane,
        Backoff interval,
        Predicate<R> isFinal,
        Function<R, Optional<Duration>> shelfLife) {
    /** Each has threads of its own, so that a Prometheus that hangs holds up no drain. */
    enum Lane {
        DRAINS,
        WORKLOADS,
        QUERIES
    }

    /** A question that is asked for as long as a pass wants it. An error does not pass. */
    static TaskHandler<Task.Result> query(Task<Task.Result> task, Backoff interval, Supplier<Task.Result> ask) {
        return new TaskHandler<>(
                task,
                wanted -> ask.get(),
                TaskHandler::failed,
                Lane.QUERIES,
                interval,
                result -> false,
                result -> Optional.empty());
    }

    /** Something about the cluster's workloads that is read for as long as a pass wants it. */
    static <T> TaskHandler<Reading<T>> reading(Task<Reading<T>> task, Backoff interval, Supplier<T> read) {
        return new TaskHandler<>(
                task,
                wanted -> Reading.of(read.get()),
                Reading::failed,
                Lane.WORKLOADS,
                interval,
                result -> false,
                result -> Optional.empty());
    }

    static Task.Result failed(String why) {
        return new Task.Result(false, why);
    }

    /** The same, with some results forgotten after a while. */
    TaskHandler<R> expiring(Predicate<R> which, Duration after) {
        return new TaskHandler<>(
                task,
                round,
                onError,
                lane,
                interval,
                isFinal,
                result -> Optional.of(after).filter(unused -> which.test(result)));
    }
}
