package dev.drover.reconciler.notify;

import dev.drover.kube.ApiException;
import dev.drover.kube.KubeApi;
import dev.drover.kube.RetryLog;
import dev.drover.model.kind.ConfigRepository;
import dev.drover.model.kind.ConfigRepository.Receiver;
import dev.drover.model.text.Text;
import dev.drover.reconciler.activity.ActivityLog;
import dev.drover.reconciler.activity.ActivityStore;
import dev.drover.reconciler.kube.client.ClusterSecrets;
import dev.drover.reconciler.source.RepeatingJob;
import dev.drover.reconciler.source.access.SecretStore;
import dev.drover.reconciler.state.Outcome;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/** Keeps a {@link Delivery} running for each receiver. Each has a thread of its own, so a dead one delays nothing else. */
public final class Notifier implements AutoCloseable {
    private static final Clock REAL_TIME = Clock.systemUTC();
    private static final Duration IDLE = Duration.ofHours(1);
    private static final Duration WAIT_TO_STOP = Duration.ofMillis(200);

    private record Running(Delivery delivery, RepeatingJob job) {}

    private final RepeatingJob supervisor = new RepeatingJob("notifier", REAL_TIME, this::supervise);
    private final RetryLog retries = new RetryLog("read how far the receivers of notifications have got");
    private final Map<String, Running> running = new ConcurrentHashMap<>();
    private final Map<String, Instant> firstSeen = new ConcurrentHashMap<>();
    private final ActivityStore activity;
    private final Delivery.Context context;
    private final Clock clock;
    private final Runnable onChange;
    private volatile Optional<ConfigRepository.Spec> spec = Optional.empty();
    private boolean started;

    /**
     * Does nothing until it has been shown the repository.
     *
     * @param clock the one that the log's entries go by
     * @param onChange runs when {@link #outcome} may have changed, and must not block
     */
    public Notifier(KubeApi api, ActivityStore activity, BooleanSupplier mayAct, Clock clock, Runnable onChange) {
        this.activity = activity;
        this.context = new Delivery.Context(new ClusterSecrets(api), new StoredCursors(api), mayAct, REAL_TIME);
        this.clock = clock;
        this.onChange = onChange;
    }

    /** To be called by one thread, before each pass: a new receiver hears of all that this pass brings about. */
    public void observe(Optional<ConfigRepository> repository) {
        Optional<ConfigRepository.Spec> latest = repository.map(ConfigRepository::spec);
        if (started && latest.equals(spec)) {
            return;
        }
        Set<String> ids = latest.stream()
                .flatMap(found -> found.receivers().stream())
                .map(Receiver::id)
                .collect(Collectors.toSet());
        firstSeen.keySet().retainAll(ids);
        ids.forEach(id -> firstSeen.putIfAbsent(id, clock.instant().truncatedTo(ChronoUnit.SECONDS)));
        spec = latest;
        if (!started) {
            started = true;
            activity.onChange(this::wakeDeliveries);
            supervisor.start();
        }
        supervisor.wake();
    }

    /** The first fault; or that there is none, once every receiver has been looked at. */
    public Optional<Outcome> outcome(Optional<String> logProblem) {
        List<Optional<Outcome>> all = receivers().stream()
                .map(receiver -> Optional.ofNullable(running.get(receiver.id()))
                        .flatMap(found -> found.delivery().outcome()))
                .toList();
        return logProblem
                .map(problem -> new Outcome(
                        false,
                        "NoActivityLog",
                        "cannot keep the activity log in the ConfigMaps of " + SecretStore.NAMESPACE + ": "
                                + Text.oneLine(problem, 500)))
                .or(() -> all.stream()
                        .flatMap(Optional::stream)
                        .filter(outcome -> !outcome.ok())
                        .findFirst())
                .or(() -> Optional.of(new Outcome(true, "Sent", "no receiver has a fault"))
                        .filter(unused -> all.stream().allMatch(Optional::isPresent)));
    }

    private List<Receiver> receivers() {
        return spec.map(ConfigRepository.Spec::receivers).orElse(List.of());
    }

    private Instant supervise() {
        List<Receiver> receivers = receivers();
        Set<String> ids = receivers.stream().map(Receiver::id).collect(Collectors.toSet());
        Set.copyOf(running.keySet()).stream()
                .filter(id -> !ids.contains(id))
                .forEach(id -> running.remove(id).job().stop(WAIT_TO_STOP));
        try {
            Map<String, Cursor> stored = context.cursors().load();
            stored.keySet().stream()
                    .filter(id -> !ids.contains(id) && context.mayAct().getAsBoolean())
                    .forEach(context.cursors()::remove);
            for (Receiver receiver : receivers) {
                Cursor fresh = new Cursor(firstSeen.getOrDefault(receiver.id(), clock.instant()), 0);
                start(receiver, stored.getOrDefault(receiver.id(), fresh));
            }
            retries.over();
            wakeDeliveries();
            return REAL_TIME.instant().plus(IDLE);
        } catch (ApiException e) {
            onChange.run();
            return REAL_TIME.instant().plus(retries.failed(e));
        }
    }

    private void start(Receiver receiver, Cursor cursor) {
        if (!running.containsKey(receiver.id()) && !Thread.currentThread().isInterrupted()) {
            Delivery delivery = new Delivery(receiver, cursor, context);
            RepeatingJob job =
                    new RepeatingJob("notify-" + receiver.id(), REAL_TIME, () -> deliver(receiver.id(), delivery));
            running.put(receiver.id(), new Running(delivery, job));
            job.start();
        }
    }

    private Instant deliver(String id, Delivery delivery) {
        Optional<Outcome> before = delivery.outcome();
        Optional<Instant> again = spec.flatMap(current -> current.receivers().stream()
                .filter(receiver -> receiver.id().equals(id))
                .findFirst()
                .map(receiver -> delivery.pass(receiver, current, activity.log().orElse(ActivityLog.EMPTY))));
        if (!delivery.outcome().equals(before)) {
            onChange.run();
        }
        return again.orElse(REAL_TIME.instant().plus(IDLE));
    }

    private void wakeDeliveries() {
        running.values().forEach(one -> one.job().wake());
    }

    @Override
    public void close() {
        activity.onChange(() -> {});
        supervisor.stop(WAIT_TO_STOP);
        running.values().forEach(one -> one.job().stop(WAIT_TO_STOP));
    }
}
