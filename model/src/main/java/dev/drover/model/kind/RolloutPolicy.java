package dev.drover.model.kind;

import dev.drover.model.change.Disruption;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/**
 * How fast, and when, pools may change. An empty field is one that this policy does not set.
 *
 * @param pools empty for all pools
 * @param maxUnavailable across all those pools
 * @param topologyKey the node label of which only one value may be out of service at a time
 * @param calendarBinds the least disruption that windows and freezes hold
 */
public record RolloutPolicy(
        String name,
        List<String> pools,
        Optional<MaxUnavailable> maxUnavailable,
        Optional<Duration> settle,
        Optional<RateLimit> rateLimit,
        Optional<Duration> flappingWithin,
        Optional<Duration> progressDeadline,
        Optional<Drift> drift,
        List<Window> windows,
        List<Freeze> freezes,
        List<String> after,
        boolean manualApproval,
        Optional<Canary> canary,
        List<HealthCheck> healthChecks,
        List<String> requireStatuses,
        Forbid forbid,
        Optional<Duration> confirmWithin,
        Verify verify,
        Optional<String> topologyKey,
        Drain drain,
        List<Hook> hooks,
        RebootSignals rebootWhen,
        Optional<Disruption> calendarBinds,
        Optional<Duration> promotionDelay) {

    public static final String KIND = "RolloutPolicy";

    public boolean appliesTo(String pool) {
        return pools.isEmpty() || pools.contains(pool);
    }

    public RolloutPolicy onlyFreezes() {
        return new RolloutPolicy(
                name,
                pools,
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                List.of(),
                freezes,
                List.of(),
                false,
                Optional.empty(),
                List.of(),
                List.of(),
                Forbid.NOTHING,
                Optional.empty(),
                Verify.UNSET,
                Optional.empty(),
                Drain.UNSET,
                List.of(),
                RebootSignals.NONE,
                calendarBinds.filter(least -> !freezes.isEmpty()),
                Optional.empty());
    }

    public enum Drift {
        REPORT,
        REPAIR
    }

    public record RateLimit(int rollouts, Duration per) {
        public static final RateLimit DEFAULT = new RateLimit(4, Duration.ofHours(6));
    }

    public record Window(Schedule start, Duration duration, ZoneId timeZone) {}

    public record Freeze(Instant from, Instant until, String reason) {}

    /** With a ramp, the pool has one more slot for each node that has verified the change. */
    public record Canary(int nodes, Duration soak, boolean ramp) {}

    public record Verify(Optional<Duration> stableFor, List<String> ignoreUnits) {
        public static final Verify UNSET = new Verify(Optional.empty(), List.of());
    }

    /**
     * How a node is emptied.
     *
     * @param gracePeriod a cap on each pod's own
     * @param force whether pods that have no controller are evicted
     * @param waitFor pods that are never evicted
     */
    public record Drain(
            Optional<Duration> timeout,
            Optional<Duration> gracePeriod,
            Optional<Boolean> force,
            Optional<LabelSelector> waitFor) {
        public static final Drain UNSET =
                new Drain(Optional.empty(), Optional.empty(), Optional.empty(), Optional.empty());
    }

    public record HealthCheck(String name, URI url, String query, Optional<SecretRef> secretRef) {}

    public record Forbid(List<String> paths, List<String> kernelArguments) {
        public static final Forbid NOTHING = new Forbid(List.of(), List.of());
    }
}
