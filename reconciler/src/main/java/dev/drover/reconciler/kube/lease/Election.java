package dev.drover.reconciler.kube.lease;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.kube.ApiException;
import dev.drover.kube.KubeApi;
import dev.drover.kube.LeaseOutages;
import dev.drover.kube.RetryLog;
import dev.drover.kube.Signal;
import dev.drover.kube.Threads;
import dev.drover.model.node.Outage;
import dev.drover.model.text.Text;
import dev.drover.reconciler.source.access.SecretStore;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Leader election on a Lease. It does not rest on two machines' clocks agreeing: a standby takes the Lease once it has itself seen it
 * unchanged for its whole duration, and the leader's {@link LeaderTerm} runs out well before that.
 */
public final class Election implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Election.class);
    private static final String NAME = "drover";
    private static final String LEASES = "apis/coordination.k8s.io/v1/namespaces/" + SecretStore.NAMESPACE + "/leases";
    private static final Duration LEASE = Duration.ofSeconds(15);
    private static final Duration TERM = Duration.ofSeconds(12);
    private static final Duration RENEW_EVERY = Duration.ofSeconds(2);
    private static final Duration LOOK_EVERY = Duration.ofMillis(250);
    private static final Duration RELEASE_WITHIN = Duration.ofSeconds(3);
    private static final DateTimeFormatter MICRO_TIME = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ss.SSSSSSX", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private final Thread thread = Threads.daemon("lease", this::run);
    private final RetryLog retries = new RetryLog("use the Lease " + SecretStore.NAMESPACE + "/" + NAME);
    private final Signal elected = new Signal();
    private final Signal closing = new Signal();
    private final KubeApi api;
    private final String identity;
    private volatile LeaderTerm term = new LeaderTerm(System::nanoTime, System.nanoTime(), List.of());
    private long seenVersion;
    private long seenAt;

    private Election(KubeApi api, String identity) {
        this.api = api;
        this.identity = identity;
    }

    /** No two running replicas may share an identity. One that finds its own on the Lease leads at once. */
    public static Election join(KubeApi api, String identity) {
        Election election = new Election(api, identity);
        election.thread.start();
        return election;
    }

    public LeaderTerm awaitTerm() throws InterruptedException {
        while (!term.valid()) {
            elected.await(LEASE);
        }
        return term;
    }

    private void run() {
        try {
            Duration delay = Duration.ZERO;
            while (!closing.await(delay)) {
                try {
                    delay = contend();
                    retries.over();
                } catch (RuntimeException e) {
                    delay = Collections.min(List.of(retries.failed(e), term.valid() ? RENEW_EVERY : LEASE));
                }
            }
            release();
        } catch (InterruptedException gaveUpOnTheRelease) {
            Thread.currentThread().interrupt();
        }
    }

    /** Takes or renews the Lease if it may. Returns when to do so again. */
    private Duration contend() {
        Optional<ObjectNode> found = api.get(LeaseOutages.LEASE);
        if (found.isPresent() && isAnothers(found.get())) {
            term.end();
            return LOOK_EVERY;
        }
        if (found.isEmpty() && seenVersion != 0 && !term.valid() && !unchangedFor(-1, LEASE)) {
            return LOOK_EVERY; // it was deleted, perhaps under a leader that has not noticed yet
        }
        ObjectNode lease = found.orElseGet(JsonNodeFactory.instance::objectNode);
        boolean held = holder(lease).equals(identity);
        long validUntil = System.nanoTime() + TERM.toNanos();
        List<Outage> outages = LeaseOutages.noteRenewal(lease, Instant.now());
        try {
            api.send(
                    found.isPresent()
                            ? KubeApi.Request.json("PUT", LeaseOutages.LEASE, claimed(lease, held))
                            : KubeApi.Request.json("POST", LEASES, claimed(lease, held)));
        } catch (ApiException e) {
            if (e.conflict()) {
                return LOOK_EVERY;
            }
            throw e;
        }
        if (held && term.valid()) {
            term.extend(validUntil, outages);
        } else {
            term.end();
            term = new LeaderTerm(System::nanoTime, validUntil, outages);
            elected.raise();
        }
        return RENEW_EVERY;
    }

    private boolean isAnothers(ObjectNode lease) {
        String holder = holder(lease);
        if (holder.isEmpty() || holder.equals(identity)) {
            return false;
        }
        if (seenVersion == 0) {
            LOG.info("standing by: {} leads", Text.oneLine(holder, 200));
        }
        return !unchangedFor(
                lease.path("metadata").path("resourceVersion").asLong(),
                Duration.ofSeconds(
                        lease.path("spec").path("leaseDurationSeconds").asLong(LEASE.toSeconds())));
    }

    private boolean unchangedFor(long version, Duration time) {
        if (version != seenVersion) {
            seenVersion = version;
            seenAt = System.nanoTime();
        }
        return System.nanoTime() - seenAt >= time.toNanos();
    }

    private static String holder(ObjectNode lease) {
        return lease.path("spec").path("holderIdentity").asText();
    }

    private ObjectNode claimed(ObjectNode lease, boolean held) {
        String now = MICRO_TIME.format(Instant.now());
        lease.withObjectProperty("metadata").put("name", NAME);
        ObjectNode spec = lease.withObjectProperty("spec")
                .put("holderIdentity", identity)
                .put("leaseDurationSeconds", LEASE.toSeconds())
                .put("renewTime", now);
        if (!held) {
            spec.put("acquireTime", now)
                    .put("leaseTransitions", spec.path("leaseTransitions").asInt() + 1);
        }
        return lease;
    }

    private void release() {
        term.end();
        try {
            api.get(LeaseOutages.LEASE)
                    .filter(lease -> holder(lease).equals(identity))
                    .ifPresent(lease -> {
                        lease.withObjectProperty("spec").put("holderIdentity", "");
                        api.send(KubeApi.Request.json("PUT", LeaseOutages.LEASE, lease));
                    });
        } catch (ApiException e) {
            LOG.warn("cannot release the Lease, so the next leader has to wait for it to run out: {}", e.text());
        }
    }

    /** Ends the term, and releases the Lease so that a standby need not wait. */
    @Override
    public void close() {
        closing.raise();
        boolean interrupted = Thread.interrupted();
        try {
            thread.join(RELEASE_WITHIN.toMillis());
        } catch (InterruptedException e) {
            interrupted = true;
        }
        thread.interrupt();
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
