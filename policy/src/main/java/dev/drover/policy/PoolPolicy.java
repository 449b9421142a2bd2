package dev.drover.policy;

import dev.drover.model.change.Disruption;
import dev.drover.model.kind.Hook;
import dev.drover.model.kind.RebootSignals;
import dev.drover.model.kind.RolloutPolicy;
import dev.drover.model.node.Safeguards;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;

/**
 * The policies that match one pool. Each is evaluated by itself, so a field yields every value that is set; a default
 * stands in only when there is none, and a zero duration switches a value off.
 */
public record PoolPolicy(String pool, List<RolloutPolicy> matching) {
    private static final Duration DEFAULT_SETTLE = Duration.ofSeconds(30);
    private static final Duration DEFAULT_FLAPPING = Duration.ofHours(2);
    private static final Duration DEFAULT_DEADLINE = Duration.ofMinutes(30);

    public static PoolPolicy of(String pool, Collection<RolloutPolicy> policies) {
        return new PoolPolicy(
                pool, policies.stream().filter(policy -> policy.appliesTo(pool)).toList());
    }

    public Duration settle() {
        return Collections.max(values(RolloutPolicy::settle, DEFAULT_SETTLE));
    }

    public Duration flappingWithin() {
        return Collections.max(values(RolloutPolicy::flappingWithin, DEFAULT_FLAPPING));
    }

    public List<RolloutPolicy.RateLimit> rateLimits() {
        return values(RolloutPolicy::rateLimit, RolloutPolicy.RateLimit.DEFAULT).stream()
                .filter(limit -> !limit.per().isZero())
                .toList();
    }

    /** How long one node may take; empty when there is no limit. */
    public Optional<Duration> progressDeadline() {
        // By default it leaves room for a whole trial, and as much again for the drain and the boot.
        Duration byDefault = Collections.max(
                List.of(DEFAULT_DEADLINE, safeguards().confirmWithin().multipliedBy(2)));
        return shortest(values(RolloutPolicy::progressDeadline, byDefault));
    }

    /** The shortest trial, the longest watch of services, and every unit that a policy ignores. */
    public Safeguards safeguards() {
        Safeguards defaults = Safeguards.DEFAULT;
        return new Safeguards(
                shortest(values(RolloutPolicy::confirmWithin, defaults.confirmWithin()))
                        .orElse(Duration.ZERO),
                Collections.max(values(policy -> policy.verify().stableFor(), defaults.stableFor())),
                all(policy -> policy.verify().ignoreUnits()));
    }

    /** Where policies disagree on {@code force}, the pod is spared. */
    public DrainRules drainRules() {
        return new DrainRules(
                shortest(values(policy -> policy.drain().gracePeriod(), Duration.ZERO)),
                !values(policy -> policy.drain().force(), false).contains(false),
                all(policy -> policy.drain().waitFor().stream().toList()));
    }

    public Optional<Duration> drainTimeout() {
        return shortest(values(policy -> policy.drain().timeout(), Duration.ZERO));
    }

    public List<String> topologyKeys() {
        return all(policy -> policy.topologyKey().stream().toList());
    }

    /** In the order in which they run. */
    public List<Hook> hooks() {
        return all(RolloutPolicy::hooks).stream()
                .sorted(Comparator.comparing(Hook::when))
                .toList();
    }

    public RebootSignals rebootSignals() {
        return matching.stream().map(RolloutPolicy::rebootWhen).reduce(RebootSignals.NONE, RebootSignals::plus);
    }

    /** The least disruption that windows and freezes hold. */
    public Disruption calendarBinds() {
        return Collections.min(values(RolloutPolicy::calendarBinds, Disruption.DRAIN));
    }

    /** How long this required status must have been green. */
    public Duration promotionDelay(String context) {
        return matching.stream()
                .filter(policy -> policy.requireStatuses().contains(context))
                .flatMap(policy -> policy.promotionDelay().stream())
                .max(Comparator.naturalOrder())
                .orElse(Duration.ZERO);
    }

    /** How many nodes go first, if the pool's slots grow from there. */
    public OptionalInt rampFrom() {
        return matching.stream()
                .flatMap(policy -> policy.canary().stream())
                .filter(RolloutPolicy.Canary::ramp)
                .mapToInt(RolloutPolicy.Canary::nodes)
                .min();
    }

    /** Where policies disagree, Drover only reports. */
    public boolean repairsDrift() {
        return !values(RolloutPolicy::drift, RolloutPolicy.Drift.REPORT).contains(RolloutPolicy.Drift.REPORT);
    }

    public List<RolloutPolicy.Canary> canaries() {
        return matching.stream()
                .flatMap(policy -> policy.canary().stream())
                .filter(canary -> !canary.soak().isZero())
                .toList();
    }

    public List<RolloutPolicy.HealthCheck> healthChecks() {
        return all(RolloutPolicy::healthChecks);
    }

    public List<String> requiredStatuses() {
        return all(RolloutPolicy::requireStatuses);
    }

    List<RolloutPolicy.Freeze> freezes() {
        return all(RolloutPolicy::freezes);
    }

    /** A pool never waits for itself. */
    List<String> after() {
        return all(RolloutPolicy::after).stream()
                .filter(other -> !other.equals(pool))
                .toList();
    }

    private <T> List<T> values(Function<RolloutPolicy, Optional<T>> field, T fallback) {
        List<T> set = matching.stream()
                .flatMap(policy -> field.apply(policy).stream())
                .toList();
        return set.isEmpty() ? List.of(fallback) : set;
    }

    private <T> List<T> all(Function<RolloutPolicy, List<T>> field) {
        return matching.stream()
                .flatMap(policy -> field.apply(policy).stream())
                .distinct()
                .toList();
    }

    private static Optional<Duration> shortest(List<Duration> limits) {
        return limits.stream().filter(limit -> !limit.isZero()).min(Comparator.naturalOrder());
    }
}
