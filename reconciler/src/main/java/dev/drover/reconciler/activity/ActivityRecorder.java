package dev.drover.reconciler.activity;

import dev.drover.kube.ApiException;
import dev.drover.kube.RetryLog;
import dev.drover.model.EngineKind;
import dev.drover.reconciler.source.RepeatingJob;
import dev.drover.reconciler.state.ClusterState;
import dev.drover.reconciler.state.Pause;
import dev.drover.reconciler.state.PauseNote;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * The leader's side of the log. It is shown the state that each pass decides from, and stores what has happened on a thread of
 * its own, in batches. So no rollout waits for it, and a large one costs far less than a write for each node.
 */
public final class ActivityRecorder implements AutoCloseable {
    private static final Duration PACE = Duration.ofSeconds(1);
    /** How long nodes that were updated wait for others to share their write. */
    private static final Duration NODE_BATCH = Duration.ofSeconds(10);

    private static final Duration IDLE = Duration.ofHours(1);

    /** While the log cannot be written, the oldest give way. */
    private static final int MOST_PENDING = 20_000;

    private final RepeatingJob job = new RepeatingJob("activity", Clock.systemUTC(), this::store);
    private final RetryLog retries = new RetryLog("write the activity log");
    private final Map<String, Activity> pending = new LinkedHashMap<>();
    private final ActivityStore store;
    private final ActivityDetector detector;
    private final BooleanSupplier mayWrite;
    private final Clock clock;
    private volatile Optional<ClusterState> latest = Optional.empty();
    private volatile Optional<String> problem = Optional.empty();
    private Instant notBefore = Instant.EPOCH;
    private Optional<Instant> batchDue = Optional.empty();

    private ActivityRecorder(ActivityStore store, EngineKind engine, BooleanSupplier mayWrite, Clock clock) {
        this.store = store;
        this.detector = new ActivityDetector(engine);
        this.mayWrite = mayWrite;
        this.clock = clock;
    }

    /** The clock is the one that rollouts go by. */
    public static ActivityRecorder start(
            ActivityStore store, EngineKind engine, BooleanSupplier mayWrite, Clock clock) {
        ActivityRecorder recorder = new ActivityRecorder(store, engine, mayWrite, clock);
        recorder.job.start();
        return recorder;
    }

    /** To be called by one thread, before each pass. */
    public void observe(ClusterState cluster) {
        List<Activity> noticed = detector.next(cluster, clock.instant().truncatedTo(ChronoUnit.MILLIS));
        synchronized (pending) {
            noticed.forEach(entry -> pending.putIfAbsent(entry.key(), entry));
            while (pending.size() > MOST_PENDING) {
                pending.remove(pending.keySet().iterator().next());
            }
        }
        latest = Optional.of(cluster);
        if (!noticed.isEmpty()) {
            job.wake();
        }
    }

    /** Why the API server does not let the log be kept, as when Drover's Role is an older release's. */
    public Optional<String> problem() {
        return store.log().isPresent() ? problem : store.problem();
    }

    private Instant store() {
        Optional<ClusterState> cluster = latest;
        Optional<ActivityLog> log = store.log();
        if (Instant.now().isBefore(notBefore) || cluster.isEmpty() || log.isEmpty()) {
            return Collections.max(List.of(notBefore, Instant.now().plus(PACE)));
        }
        try {
            notBefore = Instant.now().plus(PACE);
            append(log.get(), cluster.get());
            cluster.get().pools().stream()
                    .filter(pool -> mayWrite.getAsBoolean()
                            && Pause.of(pool) != Pause.ADMINISTRATOR
                            && !pool.object()
                                    .meta()
                                    .annotation(PauseNote.ANNOTATION)
                                    .isEmpty())
                    .forEach(store::removePauseNote);
            retries.over();
            problem = Optional.empty();
            return batchDue.orElse(Instant.now().plus(IDLE));
        } catch (ApiException e) {
            boolean stale = e.conflict() || e.notFound();
            problem = stale || e.inDoubt() || e.throttled() ? Optional.empty() : Optional.of(e.text());
            notBefore = Instant.now().plus(stale ? PACE : Collections.max(List.of(PACE, retries.failed(e))));
            return notBefore;
        }
    }

    private void append(ActivityLog log, ClusterState cluster) {
        Map<String, Activity> batch;
        synchronized (pending) {
            batch = new LinkedHashMap<>(pending);
        }
        List<Activity> news = Duplicates.remove(batch.values(), log);
        Instant due = batchDue.orElse(Instant.now().plus(NODE_BATCH));
        if (!news.isEmpty()
                && news.stream().allMatch(entry -> entry.type() == Activity.Type.NODE_UPDATED)
                && Instant.now().isBefore(due)) {
            batchDue = Optional.of(due);
            return;
        }
        List<ActivityPage> pages = log.appending(news, Instant.now());
        write(pages);
        batchDue = Optional.empty();
        synchronized (pending) {
            pending.keySet().removeAll(batch.keySet());
        }
        if (pages.stream().anyMatch(page -> page.resourceVersion().isEmpty())) {
            write(LogRetention.thinned(log, cluster, clock.instant()));
        }
    }

    private void write(List<ActivityPage> pages) {
        for (ActivityPage page : pages) {
            if (mayWrite.getAsBoolean()) {
                store.write(page);
            }
        }
    }

    @Override
    public void close() {
        job.stop(Duration.ofMillis(200));
    }
}
