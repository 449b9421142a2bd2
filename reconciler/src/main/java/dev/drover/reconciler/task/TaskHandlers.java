package dev.drover.reconciler.task;

import dev.drover.kube.Backoff;
import dev.drover.kube.KubeApi;
import dev.drover.model.config.Repository;
import dev.drover.reconciler.effect.DrainProgress;
import dev.drover.reconciler.effect.HookProgress;
import dev.drover.reconciler.effect.Task;
import dev.drover.reconciler.kube.cache.ClusterCache;
import dev.drover.reconciler.kube.client.ClusterSecrets;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** Says for each kind of task who does the work, and how often. */
public final class TaskHandlers implements Task.Visitor<TaskHandler<?>> {
    /** It grows slowly, since a node that is empty and not yet seen to be holds a slot for nothing. */
    private static final Backoff DRAIN_INTERVAL = new Backoff(Duration.ofMillis(100), Duration.ofSeconds(5), 1.25);

    private static final Backoff QUERY_INTERVAL = new Backoff(Duration.ofMillis(500), Duration.ofSeconds(10));
    private static final Backoff PODS_INTERVAL = new Backoff(Duration.ofSeconds(2), Duration.ofSeconds(10));
    private static final Backoff PROMPT_INTERVAL = new Backoff(Duration.ofMillis(100), Duration.ofSeconds(2));
    private static final Backoff FORECAST_INTERVAL = new Backoff(Duration.ofSeconds(5), Duration.ofMinutes(1));
    private static final Backoff GIT_INTERVAL = new Backoff(Duration.ofSeconds(1), Duration.ofSeconds(30));

    /** After this, a passed check of health or of workloads is no reason to start a node. */
    private static final Duration CHECK_SHELF_LIFE = Duration.ofSeconds(25);

    private final KubeApi api;
    private final ClusterCache cache;
    private final Clock clock;
    private final WorkloadProbe workloads;
    private final HealthProbe health;
    private final BooleanSupplier mayWrite;
    private final Function<Task.RequiredStatus, Task.Result> statuses;
    private final Function<Task.ReadCommit, Optional<Repository>> commits;

    public TaskHandlers(
            KubeApi api,
            ClusterCache cache,
            Clock clock,
            BooleanSupplier mayWrite,
            Function<Task.RequiredStatus, Task.Result> statuses,
            Function<Task.ReadCommit, Optional<Repository>> commits) {
        this.api = api;
        this.cache = cache;
        this.clock = clock;
        this.workloads = new WorkloadProbe(api);
        this.health = new HealthProbe(new ClusterSecrets(api));
        this.mayWrite = mayWrite;
        this.statuses = statuses;
        this.commits = commits;
    }

    @Override
    public TaskHandler<?> drain(Task.Drain task) {
        Drainer drainer = new Drainer(api, task, () -> cache.stores().node(task.node()), clock);
        return new TaskHandler<>(
                task,
                wanted -> drainer.round(whileLeading(wanted)),
                drainer::waiting,
                TaskHandler.Lane.DRAINS,
                DRAIN_INTERVAL,
                result -> result.state() == DrainProgress.State.EMPTY,
                result -> Optional.empty());
    }

    @Override
    public TaskHandler<?> runHook(Task.RunHook task) {
        return new TaskHandler<>(
                task,
                wanted -> new HookJobs(api, clock).round(task, whileLeading(wanted)),
                why -> new HookProgress(HookProgress.State.RUNNING, why),
                TaskHandler.Lane.DRAINS,
                PROMPT_INTERVAL,
                result -> result.state() != HookProgress.State.RUNNING,
                result -> Optional.empty());
    }

    @Override
    public TaskHandler<?> readPods(Task.ReadPods task) {
        return TaskHandler.reading(task, PODS_INTERVAL, () -> workloads.pods(task.node(), task.rules()));
    }

    @Override
    public TaskHandler<?> readBudgets(Task.ReadBudgets task) {
        return TaskHandler.reading(task, PROMPT_INTERVAL, workloads::budgets);
    }

    @Override
    public TaskHandler<?> readKuredLocks(Task.ReadKuredLocks task) {
        return TaskHandler.reading(task, PROMPT_INTERVAL, () -> KuredLocks.read(api, clock.instant()));
    }

    @Override
    public TaskHandler<?> findBlockedNodes(Task.FindBlockedNodes task) {
        return TaskHandler.reading(task, FORECAST_INTERVAL, () -> workloads.blockedNodes(task.onlyForGood()));
    }

    private BooleanSupplier whileLeading(BooleanSupplier wanted) {
        return () -> wanted.getAsBoolean() && mayWrite.getAsBoolean();
    }

    @Override
    public TaskHandler<?> workloadCheck(Task.WorkloadCheck task) {
        return TaskHandler.query(task, QUERY_INTERVAL, () -> workloads.checkForWorkload(task.node()))
                .expiring(Task.Result::passed, CHECK_SHELF_LIFE);
    }

    @Override
    public TaskHandler<?> healthQuery(Task.HealthQuery task) {
        return TaskHandler.query(task, QUERY_INTERVAL, () -> health.ask(task.check()))
                .expiring(Task.Result::passed, CHECK_SHELF_LIFE);
    }

    @Override
    public TaskHandler<?> requiredStatus(Task.RequiredStatus task) {
        return TaskHandler.query(task, GIT_INTERVAL, () -> statuses.apply(task));
    }

    @Override
    public TaskHandler<?> objectMatch(Task.ObjectMatch task) {
        return TaskHandler.query(task, QUERY_INTERVAL, () -> ObjectProbe.ask(api, task.object()));
    }

    @Override
    public TaskHandler<?> readCommit(Task.ReadCommit task) {
        return new TaskHandler<>(
                task,
                wanted -> commits.apply(task),
                why -> Optional.empty(),
                TaskHandler.Lane.QUERIES,
                GIT_INTERVAL,
                Optional::isPresent,
                result -> Optional.empty());
    }
}
