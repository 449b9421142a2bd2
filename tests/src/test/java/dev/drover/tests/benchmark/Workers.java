package dev.drover.tests.benchmark;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Runs requests with the concurrency that the reconciler allows itself, and keeps the first failure. */
final class Workers implements AutoCloseable {
    private final ExecutorService threads = Executors.newFixedThreadPool(16);
    private final CompletableFuture<Void> failure = new CompletableFuture<>();

    CompletableFuture<Void> start(Runnable work) {
        return startAfter(Duration.ZERO, work);
    }

    CompletableFuture<Void> startAfter(Duration delay, Runnable work) {
        Executor executor = delay.isZero()
                ? threads
                : CompletableFuture.delayedExecutor(delay.toNanos(), TimeUnit.NANOSECONDS, threads);
        return CompletableFuture.runAsync(work, executor).whenComplete((done, error) -> {
            if (error != null) {
                failure.completeExceptionally(error);
            }
        });
    }

    <T> void forEach(List<T> items, Consumer<T> work) {
        items.stream().map(item -> start(() -> work.accept(item))).toList().forEach(CompletableFuture::join);
    }

    CompletableFuture<Void> failure() {
        return failure;
    }

    /** Waits for it, unless some work fails first. */
    void await(CompletableFuture<?> result) {
        CompletableFuture.anyOf(result, failure).orTimeout(2, TimeUnit.HOURS).join();
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
