package dev.drover.reconciler.task;

import dev.drover.kube.Causes;
import dev.drover.kube.Threads;
import dev.drover.reconciler.effect.Task;
import dev.drover.reconciler.effect.TaskResults;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs each task again and again while passes ask for it, and keeps its newest result. */
public final class TaskRunner implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(TaskRunner.class);

    private static final int REST_PER_READ = 3;

    private record Answer<R>(R result, long askedAt) {}

    private final ScheduledExecutorService drains = Threads.pool("drain", 8);
    private final ScheduledExecutorService workloads = Threads.pool("workload", 4);
    private final ScheduledExecutorService queries = Threads.pool("query", 4);
    private final Map<Task<?>, Job<?>> jobs = new HashMap<>();
    private final Runnable onChange;
    private final Function<Task<?>, TaskHandler<?>> handlers;
    private final LongSupplier nanoTime;

    public TaskRunner(Runnable onChange, Function<Task<?>, TaskHandler<?>> handlers, LongSupplier nanoTime) {
        this.onChange = onChange;
        this.handlers = handlers;
        this.nanoTime = nanoTime;
    }

    /** Starts those that are new, and stops and forgets all others. */
    public void keepRunning(Set<Task<?>> tasks) {
        jobs.values().stream()
                .filter(job -> !tasks.contains(job.handler.task()))
                .forEach(Job::stop);
        jobs.keySet().retainAll(tasks);
        for (Task<?> task : tasks) {
            if (!jobs.containsKey(task)) {
                Job<?> job = new Job<>(handlers.apply(task));
                jobs.put(task, job);
                job.runIn(Duration.ZERO);
            }
        }
    }

    public TaskResults results() {
        return TaskResults.of(jobs.values().stream()
                .<TaskResults.Entry<?>>flatMap(job -> job.entry().stream())
                .toList());
    }

    @Override
    public void close() {
        keepRunning(Set.of());
        drains.shutdownNow();
        workloads.shutdownNow();
        queries.shutdownNow();
    }

    private final class Job<R> {
        private final TaskHandler<R> handler;
        private volatile boolean wanted = true;
        private volatile @Nullable Answer<R> answer;
        private volatile Future<?> next = CompletableFuture.completedFuture(null);
        private int rounds;

        Job(TaskHandler<R> handler) {
            this.handler = handler;
        }

        Optional<TaskResults.Entry<R>> entry() {
            return Optional.ofNullable(answer)
                    .filter(newest -> !hasExpired(newest))
                    .map(newest -> new TaskResults.Entry<>(handler.task(), newest.result()));
        }

        void stop() {
            wanted = false;
            next.cancel(false);
        }

        void runIn(Duration delay) {
            ScheduledExecutorService threads =
                    switch (handler.lane()) {
                        case DRAINS -> drains;
                        case WORKLOADS -> workloads;
                        case QUERIES -> queries;
                    };
            try {
                next = threads.schedule(this::round, delay.toMillis(), TimeUnit.MILLISECONDS);
            } catch (RejectedExecutionException closed) {
                wanted = false;
            }
        }

        private boolean hasExpired(Answer<R> newest) {
            return handler.shelfLife()
                    .apply(newest.result())
                    .filter(life -> nanoTime.getAsLong() - newest.askedAt() > life.toNanos())
                    .isPresent();
        }

        private void round() {
            if (!wanted) {
                return;
            }
            rounds++;
            long askedAt = nanoTime.getAsLong();
            R result;
            Duration delay = handler.interval().after(rounds);
            try {
                result = handler.round().apply(() -> wanted);
            } catch (RuntimeException e) {
                LOG.debug("{} failed", handler.task(), e);
                result = handler.onError().apply(Causes.describe(e));
                delay = handler.interval().after(rounds, e);
            }
            Optional<R> before = entry().map(TaskResults.Entry::result);
            answer = new Answer<>(result, askedAt);
            if (!before.equals(Optional.of(result))) {
                onChange.run();
            }
            if (!handler.isFinal().test(result)) {
                // A large cluster's lists are slow, and must not keep the API server busy without a break.
                Duration rest = handler.lane() == TaskHandler.Lane.WORKLOADS
                        ? Duration.ofNanos(nanoTime.getAsLong() - askedAt).multipliedBy(REST_PER_READ)
                        : Duration.ZERO;
                runIn(Collections.max(List.of(delay, rest)));
            }
        }
    }
}
