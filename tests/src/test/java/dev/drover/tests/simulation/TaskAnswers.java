package dev.drover.tests.simulation;

import dev.drover.model.config.Repository;
import dev.drover.reconciler.effect.Reading;
import dev.drover.reconciler.effect.Task;
import dev.drover.reconciler.effect.TaskResults;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Answers every task at once, from what is true in the simulated world. */
record TaskAnswers(Pods pods, Set<String> withWorkload, boolean healthy, Function<String, Optional<Repository>> commits)
        implements Task.Visitor<TaskResults.Entry<?>> {
    TaskResults to(Set<Task<?>> tasks) {
        return TaskResults.of(tasks.stream()
                .<TaskResults.Entry<?>>map(task -> task.accept(this))
                .toList());
    }

    @Override
    public TaskResults.Entry<?> drain(Task.Drain task) {
        return new TaskResults.Entry<>(task, pods.drain(task));
    }

    @Override
    public TaskResults.Entry<?> readPods(Task.ReadPods task) {
        return new TaskResults.Entry<>(task, Reading.of(pods.read(task.node(), task.rules())));
    }

    @Override
    public TaskResults.Entry<?> readBudgets(Task.ReadBudgets task) {
        return new TaskResults.Entry<>(task, Reading.of(pods.budgets()));
    }

    @Override
    public TaskResults.Entry<?> readKuredLocks(Task.ReadKuredLocks task) {
        return new TaskResults.Entry<>(task, Reading.of(Set.copyOf(pods.lockedByKured)));
    }

    @Override
    public TaskResults.Entry<?> findBlockedNodes(Task.FindBlockedNodes task) {
        return new TaskResults.Entry<>(task, Reading.of(pods.blockedNodes(task.onlyForGood())));
    }

    @Override
    public TaskResults.Entry<?> runHook(Task.RunHook task) {
        return new TaskResults.Entry<>(task, pods.run(task));
    }

    @Override
    public TaskResults.Entry<?> workloadCheck(Task.WorkloadCheck task) {
        return answer(task, !withWorkload.contains(task.node()));
    }

    @Override
    public TaskResults.Entry<?> healthQuery(Task.HealthQuery task) {
        return answer(task, healthy);
    }

    @Override
    public TaskResults.Entry<?> requiredStatus(Task.RequiredStatus task) {
        return answer(task, healthy);
    }

    @Override
    public TaskResults.Entry<?> objectMatch(Task.ObjectMatch task) {
        return answer(task, healthy);
    }

    @Override
    public TaskResults.Entry<?> readCommit(Task.ReadCommit task) {
        return new TaskResults.Entry<>(task, commits.apply(task.sha()));
    }

    private static TaskResults.Entry<?> answer(Task<Task.Result> task, boolean passed) {
        return new TaskResults.Entry<>(task, new Task.Result(passed, "in the way"));
    }
}
