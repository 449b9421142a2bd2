package dev.drover.tests.simulation;

import dev.drover.model.EngineKind;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;

/**
 * The cluster and the policy of one run. Times are in minutes, but settle's.
 *
 * @param acrossPools the policy's own maxUnavailable, or 0
 * @param dayTwo whether the cluster has workloads and hooks, and people reboot, skip and expedite
 */
record Rules(
        EngineKind engine,
        int masters,
        int settleSeconds,
        int rollouts,
        int per,
        int flapping,
        boolean window,
        int soak,
        boolean afterInfra,
        boolean manual,
        boolean healthCheck,
        int maxUnavailable,
        int acrossPools,
        boolean dayTwo) {
    static final Duration DEADLINE = Duration.ofMinutes(30);

    static Rules random(Chance chance) {
        EngineKind engine = chance.percent(25) ? EngineKind.OPENSHIFT : EngineKind.BUILTIN;
        return new Rules(
                engine,
                chance.oneOf(List.of(1, 2, 3)),
                chance.oneOf(List.of(0, 30)),
                1 + chance.below(4),
                chance.oneOf(List.of(0, 45, 360)),
                chance.oneOf(List.of(0, 20, 120)),
                chance.percent(25),
                chance.percent(25) ? 5 : 0,
                chance.percent(25),
                chance.percent(20),
                chance.percent(20),
                1 + chance.below(2),
                engine == EngineKind.BUILTIN && chance.percent(20) ? 1 + chance.below(2) : 0,
                engine == EngineKind.BUILTIN && chance.percent(40));
    }

    boolean builtin() {
        return engine == EngineKind.BUILTIN;
    }

    /** The first forty minutes of each hour. */
    boolean isOpen(Instant time) {
        return !window || time.atZone(ZoneOffset.UTC).getMinute() < 40;
    }

    String yaml(boolean frozen) {
        return """
            apiVersion: drover.dev/v1
            kind: RolloutPolicy
            metadata: {name: rules}
            spec:
              settle: %ds
              rateLimit: {rollouts: %d, per: %dm}
              flapping: {within: %dm}
            """.formatted(settleSeconds, rollouts, per, flapping)
                + line(frozen, "freezes: [{from: '2020-01-01T00:00:00Z', until: '2099-01-01T00:00:00Z'}]")
                + line(window, "windows: [{start: '0 * * * *', duration: 40m}]")
                + line(soak > 0, "canary: {nodes: 1, soak: " + soak + "m}")
                + line(dayTwo, "rebootWhen: {files: [" + DayTwo.SENTINEL + "]}")
                + line(
                        dayTwo,
                        "hooks: [{name: 'off', when: BeforeDrain, cronJob: a}, {name: backup, when: AfterDrain, cronJob: b}, {name: 'on', when: AfterUpdate, cronJob: c}]")
                + line(afterInfra, "after: [infra]")
                + line(manual, "approval: Manual")
                + line(healthCheck, "healthChecks: [{name: alerts, url: 'http://prometheus', query: ALERTS}]")
                + line(acrossPools > 0, "maxUnavailable: " + acrossPools);
    }

    private static String line(boolean wanted, String field) {
        return wanted ? "  " + field + "\n" : "";
    }
}
