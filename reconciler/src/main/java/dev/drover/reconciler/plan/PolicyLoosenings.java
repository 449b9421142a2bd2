package dev.drover.reconciler.plan;

import dev.drover.model.config.Pool;
import dev.drover.model.config.Repository;
import dev.drover.model.kind.Durations;
import dev.drover.model.kind.MaxUnavailable;
import dev.drover.model.kind.RolloutPolicy;
import dev.drover.model.node.Safeguards;
import dev.drover.model.text.Text;
import dev.drover.policy.PoolPolicy;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The ways in which a change relaxes the rules of one pool. Rules are compared by effect, so moving one is none. */
final class PolicyLoosenings {
    private final PoolPolicy before;
    private final PoolPolicy after;
    private final List<String> found = new ArrayList<>();

    private PolicyLoosenings(PoolPolicy before, PoolPolicy after) {
        this.before = before;
        this.after = after;
    }

    /** Each once, with the pools that it concerns. */
    static List<String> between(Repository base, Repository proposed, Instant now) {
        Set<String> pools = ObjectChanges.poolNames(base, proposed);
        Stream.concat(base.policies().stream(), proposed.policies().stream())
                .forEach(policy -> pools.addAll(policy.pools()));
        Map<String, Pool> poolsBefore = base.poolsWithImplied();
        Map<String, Pool> poolsAfter = proposed.poolsWithImplied();
        Map<String, List<String>> poolsByLoosening = new LinkedHashMap<>();
        for (String pool : pools) {
            PolicyLoosenings loosenings = new PolicyLoosenings(
                    PoolPolicy.of(pool, base.policies()), PoolPolicy.of(pool, proposed.policies()));
            loosenings.compareLimits();
            loosenings.compareHolds(now);
            loosenings.compareNodeRules();
            if (poolsBefore.containsKey(pool) && poolsAfter.containsKey(pool)) {
                loosenings.pool(poolsBefore.get(pool), poolsAfter.get(pool));
            }
            loosenings.found.forEach(loosening -> poolsByLoosening
                    .computeIfAbsent(loosening, key -> new ArrayList<>())
                    .add(pool));
        }
        return poolsByLoosening.entrySet().stream()
                .map(entry -> entry.getKey() + " ("
                        + (entry.getValue().size() == pools.size() ? "all pools" : String.join(", ", entry.getValue()))
                        + ")")
                .toList();
    }

    private void compareLimits() {
        relaxed(
                all(policy -> policy.maxUnavailable().stream()),
                (old, now) -> !isRaised(old, now),
                old -> "the maxUnavailable of " + old + " across pools is raised or removed");
        shorter("settle", before.settle(), after.settle());
        shorter("flapping.within", before.flappingWithin(), after.flappingWithin());
        relaxed(
                PoolPolicy::rateLimits,
                (old, now) -> now.rollouts() <= old.rollouts() && now.per().compareTo(old.per()) >= 0,
                old -> "the rate limit of " + old.rollouts() + " per " + Durations.format(old.per())
                        + " is raised or removed");
        relaxed(
                policy -> policy.progressDeadline().stream().toList(),
                (old, now) -> now.compareTo(old) <= 0,
                old -> "the progressDeadline of " + Durations.format(old) + " is raised or removed");
        relaxed(
                PoolPolicy::canaries,
                (old, now) -> now.nodes() <= old.nodes() && now.soak().compareTo(old.soak()) >= 0,
                old -> "the canary of " + Text.count(old.nodes(), "node") + " for " + Durations.format(old.soak())
                        + " is weakened or removed");
        if (before.repairsDrift() && !after.repairsDrift()) {
            found.add("drift is no longer repaired");
        }
    }

    private void compareHolds(Instant time) {
        relaxed(
                all(policy -> Stream.of(openWindows(policy)).filter(windows -> !windows.isEmpty())),
                (old, now) -> now.stream().allMatch(window -> old.stream().anyMatch(wider -> contains(wider, window))),
                old -> "windows are widened, moved or removed");
        relaxed(
                all(policy -> policy.freezes().stream()
                        .filter(freeze -> freeze.until().isAfter(time))),
                (old, now) -> !now.from().isAfter(Collections.max(List.of(old.from(), time)))
                        && !now.until().isBefore(old.until()),
                old -> "the freeze until " + old.until() + " is shortened or removed");
        removed(
                all(policy -> Stream.of(policy.manualApproval()).filter(Boolean::booleanValue)),
                old -> "approval is no longer needed");
        removed(
                all(policy -> policy.after().stream().filter(other -> !other.equals(before.pool()))),
                old -> "the wait for pool " + old + " is removed");
        removed(PoolPolicy::healthChecks, old -> "the health check " + old.name() + " is changed or removed");
        before.requiredStatuses().stream()
                .filter(after.requiredStatuses()::contains)
                .forEach(status ->
                        shorter("promotionDelay", before.promotionDelay(status), after.promotionDelay(status)));
        if (after.calendarBinds().compareTo(before.calendarBinds()) > 0) {
            found.add("calendarBinds rises from " + before.calendarBinds() + " to " + after.calendarBinds());
        }
        removed(PoolPolicy::requiredStatuses, old -> "the status " + old + " is no longer required");
        removed(all(policy -> policy.forbid().paths().stream()), old -> "the path " + old + " is no longer forbidden");
        removed(
                all(policy -> policy.forbid().kernelArguments().stream()),
                old -> "the kernel argument " + old + " is no longer forbidden");
    }

    private void compareNodeRules() {
        Safeguards old = before.safeguards();
        Safeguards now = after.safeguards();
        if (!old.confirmWithin().isZero()
                && (now.confirmWithin().isZero() || now.confirmWithin().compareTo(old.confirmWithin()) > 0)) {
            found.add("the confirmWithin of " + Durations.format(old.confirmWithin()) + " is raised or switched off");
        }
        shorter("verify.stableFor", old.stableFor(), now.stableFor());
        now.ignoreUnits().stream()
                .filter(unit -> !old.ignoreUnits().contains(unit))
                .forEach(unit -> found.add("a failure of " + unit + " is ignored"));
        removed(PoolPolicy::topologyKeys, key -> "the topology of " + key + " is removed");
        removed(PoolPolicy::hooks, hook -> "the hook " + hook.name() + " is changed or removed");
        removed(policy -> policy.drainRules().waitFor(), selector -> "drain.waitFor is changed or removed");
        if (!before.drainRules().force() && after.drainRules().force()) {
            found.add("pods with no controller are evicted");
        }
        relaxed(
                policy -> policy.rampFrom().stream().boxed().toList(),
                (first, later) -> later <= first,
                first -> "the ramp is weakened or removed");
    }

    private void pool(Pool old, Pool now) {
        if (isRaised(old.maxUnavailable(), now.maxUnavailable())) {
            found.add("maxUnavailable goes from " + old.maxUnavailable() + " to " + now.maxUnavailable());
        }
        if (old.paused() && !now.paused()) {
            found.add("the pause is lifted");
        }
    }

    private static boolean isRaised(MaxUnavailable old, MaxUnavailable now) {
        return IntStream.of(10, 100, 10_000).anyMatch(nodes -> now.of(nodes) > old.of(nodes));
    }

    private static List<RolloutPolicy.Window> openWindows(RolloutPolicy policy) {
        return policy.windows().stream()
                .filter(window -> !window.duration().isZero())
                .toList();
    }

    private static boolean contains(RolloutPolicy.Window wider, RolloutPolicy.Window window) {
        return wider.start().equals(window.start())
                && wider.timeZone().normalized().equals(window.timeZone().normalized())
                && wider.duration().compareTo(window.duration()) >= 0;
    }

    private void shorter(String rule, Duration old, Duration now) {
        if (now.compareTo(old) < 0) {
            found.add(rule + " drops from " + Durations.format(old) + " to " + Durations.format(now));
        }
    }

    private <T> void removed(Function<PoolPolicy, List<T>> rules, Function<T, String> message) {
        relaxed(rules, Object::equals, message);
    }

    /** Reports each old rule that no new one is at least as strict as. */
    private <T> void relaxed(
            Function<PoolPolicy, List<T>> rules, BiPredicate<T, T> isKeptBy, Function<T, String> message) {
        List<T> now = rules.apply(after);
        rules.apply(before).stream()
                .filter(old -> now.stream().noneMatch(rule -> isKeptBy.test(old, rule)))
                .map(message)
                .distinct()
                .forEach(found::add);
    }

    private static <T> Function<PoolPolicy, List<T>> all(Function<RolloutPolicy, Stream<T>> field) {
        return policy -> policy.matching().stream().flatMap(field).toList();
    }
}
