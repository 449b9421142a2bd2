package dev.drover.reconciler.forge;

import dev.drover.model.kind.ConfigRepository;
import dev.drover.reconciler.effect.Task;
import dev.drover.reconciler.forge.client.Forges;
import dev.drover.reconciler.forge.review.ReviewPlanner;
import dev.drover.reconciler.forge.review.Reviewer;
import dev.drover.reconciler.source.RepeatingJob;
import dev.drover.reconciler.source.Source;
import dev.drover.reconciler.source.git.Mirror;
import dev.drover.reconciler.state.ClusterState;
import dev.drover.reconciler.state.Reporting;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Everything that Drover does on a forge. Statuses and reviews each have a thread of their own, and reviews a
 * process too; so a slow forge or a hostile pull request delays neither the other nor a rollout.
 */
public final class ForgeService implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ForgeService.class);

    /** A forge's limits and tokens follow real time, whatever the policy's clock says. */
    private static final Clock REAL_TIME = Clock.systemUTC();

    private static final Duration WAIT_TO_STOP = Duration.ofMillis(200);

    private final Source source;
    private final Supplier<Optional<ClusterState>> cluster;
    private final Runnable onChange;
    private final Mirror notes;
    private final StatusReporter reporter;
    private final ReviewPlanner planner;
    private final Reviewer reviewer;
    private final RequiredStatuses requiredStatuses;
    private final RepeatingJob statuses = new RepeatingJob("statuses", REAL_TIME, this::report);
    private final RepeatingJob reviews = new RepeatingJob("reviews", REAL_TIME, this::review);
    private final AtomicReference<Reporting> announced = new AtomicReference<>(Reporting.UNKNOWN);
    private final AtomicBoolean synced = new AtomicBoolean();
    private Optional<ConfigRepository> seen = Optional.empty();

    /**
     * Does nothing until the source has synced once.
     *
     * @param cluster empty once this replica no longer leads, so that it cannot post over its successor
     * @param planner is closed with this service
     * @param clock the policy's, for plans and for the delay of a promotion
     * @param onChange runs when {@link #reporting} has changed, and must not block
     */
    public ForgeService(
            Source source,
            Supplier<Optional<ClusterState>> cluster,
            ReviewPlanner planner,
            Path folder,
            Clock clock,
            Runnable onChange)
            throws IOException {
        this.source = source;
        this.cluster = cluster;
        this.onChange = onChange;
        notes = Mirror.open(folder.resolve("notes.git"));
        Forges forges = new Forges(source.secrets(), notes, REAL_TIME);
        reporter = new StatusReporter(forges, REAL_TIME);
        this.planner = planner;
        reviewer = new Reviewer(forges, source.secrets(), planner, REAL_TIME, clock);
        requiredStatuses = new RequiredStatuses(forges, source.revisions(), clock);
        // A sync follows each poll, webhook and rotated Secret.
        source.onSynced(() -> {
            if (!synced.getAndSet(true)) {
                statuses.start();
                reviews.start();
            }
            statuses.wake();
            reviews.wake();
        });
    }

    /** Cheap enough to be told at every pass of the rollout. */
    public synchronized void observe(Optional<ConfigRepository> repository) {
        if (!repository.equals(seen)) {
            seen = repository;
            statuses.wake();
        }
    }

    public Reporting reporting() {
        Reporting posted = reporter.reporting();
        return new Reporting(
                posted.outcome()
                        .map(outcome ->
                                outcome.ok() ? reviewer.persistentFailure().orElse(outcome) : outcome),
                posted.delivered());
    }

    public Task.Result check(Task.RequiredStatus task) {
        return cluster.get()
                .flatMap(ClusterState::repository)
                .map(repository -> requiredStatuses.check(repository.spec(), task))
                .orElse(new Task.Result(false, "there is no ConfigRepository"));
    }

    private Instant report() {
        return announce(cluster.get().flatMap(ClusterState::repository).map(reporter::pass));
    }

    private Instant review() {
        return announce(cluster.get()
                .flatMap(state -> state.repository()
                        .map(repository -> reviewer.pass(repository.spec(), source.state(state.repository()), state))));
    }

    private Instant announce(Optional<Instant> again) {
        Reporting now = reporting();
        Reporting before = announced.getAndSet(now);
        if (!now.equals(before)) {
            onChange.run();
        }
        now.outcome()
                .filter(outcome -> !outcome.ok() && !now.outcome().equals(before.outcome()))
                .ifPresent(outcome -> LOG.warn("{}", outcome.message()));
        return again.orElse(REAL_TIME.instant().plus(Duration.ofHours(1)));
    }

    @Override
    public void close() {
        statuses.stop(WAIT_TO_STOP);
        reviews.stop(WAIT_TO_STOP);
        planner.close();
        notes.close();
    }
}
