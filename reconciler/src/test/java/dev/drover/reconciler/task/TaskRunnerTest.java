package dev.drover.reconciler.task;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.drover.kube.Backoff;
import dev.drover.kube.Signal;
import dev.drover.reconciler.effect.Task;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.Test;

class TaskRunnerTest {
    private static final Task.WorkloadCheck TASK = new Task.WorkloadCheck("worker-0", "uid");
    private static final Task.Result PASSED = new Task.Result(true, "");
    private static final Backoff QUICKLY = new Backoff(Duration.ofMillis(1), Duration.ofMillis(10));

    private final AtomicInteger rounds = new AtomicInteger();
    private final AtomicLong nanoTime = new AtomicLong();

    private TaskRunner running(TaskHandler<Task.Result> handler) {
        TaskRunner runner = new TaskRunner(() -> {}, task -> handler, nanoTime::get);
        runner.keepRunning(Set.of(TASK));
        return runner;
    }

    @Test
    void repeatsATaskThroughErrorsUntilItPassesAndForgetsItWhenNoLongerAskedFor() {
        try (TaskRunner runner = running(TaskHandler.query(TASK, QUICKLY, () -> {
            if (rounds.incrementAndGet() < 3) {
                throw new IllegalStateException("no answer");
            }
            return PASSED;
        }))) {
            await().until(() -> runner.results().find(TASK).equals(Optional.of(PASSED)));

            runner.keepRunning(Set.of());

            assertThat(runner.results().find(TASK)).isEmpty();
        }
    }

    @Test
    void aRoundUnderWayLearnsThatItIsNoLongerWanted() throws Exception {
        CompletableFuture<BooleanSupplier> underWay = new CompletableFuture<>();
        try (TaskRunner runner = running(new TaskHandler<>(
                TASK,
                wanted -> {
                    underWay.complete(wanted);
                    return TaskHandler.failed("blocked");
                },
                TaskHandler::failed,
                TaskHandler.Lane.DRAINS,
                QUICKLY,
                Task.Result::passed,
                result -> Optional.empty()))) {
            BooleanSupplier wanted = underWay.get(1, TimeUnit.MINUTES);
            assertThat(wanted.getAsBoolean()).isTrue();

            runner.keepRunning(Set.of());

            assertThat(wanted.getAsBoolean()).isFalse();
        }
    }

    @Test
    void aPassRunsOutWhileTheNextQueryHangs() {
        try (TaskRunner runner = running(TaskHandler.query(TASK, QUICKLY, () -> {
                    if (rounds.incrementAndGet() > 1) {
                        Signal.pause(Duration.ofHours(1));
                    }
                    return PASSED;
                })
                .expiring(Task.Result::passed, Duration.ofSeconds(25)))) {
            await().until(() -> runner.results().find(TASK).equals(Optional.of(PASSED)));

            nanoTime.addAndGet(Duration.ofSeconds(30).toNanos());

            assertThat(runner.results().find(TASK)).isEmpty();
        }
    }
}
