package dev.drover.reconciler.source;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.kube.ClusterKind;
import dev.drover.kube.KubeApi;
import dev.drover.model.kind.ConfigRepository;
import dev.drover.model.kind.Durations;
import dev.drover.model.kind.SecretRef;
import dev.drover.reconciler.kube.cache.WatchedObjects;
import dev.drover.reconciler.source.access.AccessException;
import dev.drover.reconciler.source.access.Retry;
import dev.drover.reconciler.source.access.Secret;
import dev.drover.reconciler.source.access.SecretStore;
import dev.drover.reconciler.state.Decoder;
import dev.drover.reconciler.state.Outcome;
import dev.drover.reconciler.state.SourceState;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides when to sync: at each interval, when the spec or a Secret changes, and when a webhook has annotated the ConfigRepository. */
final class SyncLoop implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SyncLoop.class);

    /** Intervals follow real time, whatever the policy's clock says. */
    private static final Clock REAL_TIME = Clock.systemUTC();

    private static final Duration SHORTEST_INTERVAL = Duration.ofMillis(100);

    /** The CRD allows centuries, which do not fit into a count of nanoseconds. */
    private static final Duration LONGEST_INTERVAL = Duration.ofDays(365);

    private static final Duration IDLE = Duration.ofHours(1);

    /** How long a first list may fail before that is reported, so that a hiccup at a leader's start changes no condition. */
    private static final Duration TIME_TO_LIST = Retry.LONGEST;

    /** Whoever deletes the mirror's folder next should not meet a sync that is still writing there. */
    private static final Duration WAIT_TO_STOP = Duration.ofSeconds(1);

    /** A ConfigRepository, and the parts of it whose change is a reason to sync. Progress in its status is none. */
    private record Observed(ConfigRepository repository, String uid, List<Optional<String>> triggers) {
        static Observed decode(JsonNode json) {
            ConfigRepository repository = Decoder.repository(json);
            Optional<ConfigRepository.Applied> applied =
                    Optional.ofNullable(repository.status().applied());
            return new Observed(
                    repository,
                    json.path("metadata").path("uid").asText(),
                    List.of(
                            applied.map(ConfigRepository.Applied::commit),
                            applied.map(ConfigRepository.Applied::path),
                            RepositoryAnnotations.of(json, ReplayGuard.VERIFIED_COMMIT),
                            RepositoryAnnotations.of(json, RepositoryAnnotations.SYNC_REQUESTED_AT)));
        }

        boolean asksTheSameAs(Observed other) {
            return uid.equals(other.uid)
                    && triggers.equals(other.triggers)
                    && repository.spec().equals(other.repository.spec());
        }
    }

    /** All that a fetch depends on. */
    private record FetchInputs(String url, String branch, Optional<Secret> secret) {}

    private final RepeatingJob job = new RepeatingJob("source", REAL_TIME, this::step);
    private final Instant reportListsFrom = REAL_TIME.instant().plus(TIME_TO_LIST);
    private final WatchedObjects<Observed> repositories;
    private final WatchedSecrets secrets;
    private final Follower follower;
    private final Runnable onSynced;
    private String followedUid = "";
    private Retry retry = Retry.NONE;
    private volatile Optional<Outcome> fault = Optional.empty();

    SyncLoop(KubeApi api, RevisionReader revisions, Clock policyClock, Runnable onSynced) {
        this.onSynced = onSynced;
        repositories =
                new WatchedObjects<>(api, ClusterKind.REPOSITORY, Observed::decode, Observed::asksTheSameAs, job::wake);
        // A rotation does not wait for Git to answer.
        secrets = WatchedSecrets.of(api, () -> {
            job.wake();
            onSynced.run();
        });
        follower = new Follower(revisions, secrets, new RepositoryAnnotations(api), policyClock);
    }

    void start() {
        repositories.start();
        secrets.watch().start();
        job.start();
    }

    SecretStore secrets() {
        return secrets;
    }

    /** While nothing can be followed, the cause stands in for the outcome of the last fetch. */
    SourceState state(Optional<ConfigRepository> repository) {
        SourceState known = repository.map(follower::state).orElse(SourceState.UNKNOWN);
        return new SourceState(fault.or(known::fetch), known.head(), known.applied(), known.push(), secrets.forNodes());
    }

    /** Returns when to run again although nothing has changed. */
    private Instant step() {
        boolean listed = repositories.listedOnce() && secrets.watch().listedOnce();
        if (!listed && REAL_TIME.instant().isBefore(reportListsFrom)) {
            return reportListsFrom;
        }
        if (!repositories.listedOnce()) {
            return failed(new AccessException(
                    AccessException.Reason.LOCAL_FAULT,
                    repositories.problem().orElse("cannot list the ConfigRepository")));
        }
        Optional<Observed> observed = repositories.get(ConfigRepository.NAME);
        String uid = observed.map(Observed::uid).orElse("");
        if (!uid.equals(followedUid)) {
            follower.forget();
            followedUid = uid;
        }
        try {
            return observed.map(Observed::repository)
                    .map(this::sync)
                    .orElseGet(() -> REAL_TIME.instant().plus(IDLE));
        } catch (CancellationException outdated) {
            return REAL_TIME.instant().plus(SHORTEST_INTERVAL);
        } catch (RuntimeException | StackOverflowError e) {
            if (fault.isEmpty()) {
                LOG.error("cannot follow the ConfigRepository, and will try again", e);
            }
            return failed(AccessException.local("follow the ConfigRepository", e));
        }
    }

    private Instant sync(ConfigRepository repository) {
        Optional<FetchInputs> inputs = Optional.of(fetchInputs(repository));
        boolean succeeded = follower.sync(
                repository,
                new FetchRunner(() -> !repositories
                        .get(ConfigRepository.NAME)
                        .map(now -> fetchInputs(now.repository()))
                        .equals(inputs)));
        fault = Optional.empty();
        onSynced.run();
        Instant now = REAL_TIME.instant();
        retry = succeeded ? Retry.NONE : retry.after(now);
        Duration interval =
                Collections.min(List.of(Durations.parse(repository.spec().interval()), LONGEST_INTERVAL));
        Instant next = now.plus(Collections.max(List.of(interval, SHORTEST_INTERVAL)));
        return succeeded ? next : Collections.min(List.of(next, retry.until()));
    }

    private Instant failed(AccessException cause) {
        fault = Optional.of(cause.outcome());
        onSynced.run();
        retry = retry.after(REAL_TIME.instant());
        return retry.until();
    }

    private FetchInputs fetchInputs(ConfigRepository repository) {
        ConfigRepository.Spec spec = repository.spec();
        return new FetchInputs(
                spec.url(),
                spec.branch(),
                Optional.ofNullable(spec.secretRef()).map(SecretRef::name).flatMap(secrets::credentials));
    }

    @Override
    public void close() {
        repositories.close();
        secrets.watch().close();
        job.stop(WAIT_TO_STOP);
    }
}
