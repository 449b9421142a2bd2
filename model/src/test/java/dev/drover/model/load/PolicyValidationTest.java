package dev.drover.model.load;

import static dev.drover.model.Samples.load;
import static dev.drover.model.Samples.problems;
import static dev.drover.model.Samples.valid;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.model.Checked;
import dev.drover.model.EngineKind;
import dev.drover.model.change.Disruption;
import dev.drover.model.config.Repository;
import dev.drover.model.kind.Hook;
import dev.drover.model.kind.LabelSelector;
import dev.drover.model.kind.RebootSignals;
import dev.drover.model.kind.RolloutPolicy;
import dev.drover.model.kind.Schedule;
import dev.drover.model.kind.SecretRef;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyValidationTest {
    private static String policy(String name, String spec) {
        return "{apiVersion: drover.dev/v1, kind: RolloutPolicy, metadata: {name: " + name + "}, spec: {" + spec + "}}";
    }

    private static Checked<Repository> onBuiltin(String text) {
        return Loader.load(new MemoryTree().file("0.yaml", text), "", EngineKind.BUILTIN);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        maxUnavailable: 2                                | limit across pools
        topology: {key: rack}                            | topology
        canary: {ramp: true}                             | canary.ramp
        drain: {force: true}                             | drain
        hooks: [{name: a, when: AfterDrain, cronJob: a}] | hooks
        confirmWithin: 5m                                | confirmWithin
        verify: {stableFor: 1m}                          | verify
        rebootWhen: {needsRestarting: true}              | rebootWhen
        """)
    void whatTheMcoCannotHonourIsRefusedByName(String spec, String name) {
        assertThat(onBuiltin(policy("p", spec)).problems()).isEmpty();
        assertThat(problems(load(policy("p", spec))))
                .singleElement()
                .asString()
                .startsWith("ERROR")
                .contains(name, "--engine builtin");
    }

    @Test
    void readsEveryField() {
        RolloutPolicy policy = valid(onBuiltin(policy("p", """
            pools: [worker], settle: 1m, rateLimit: {rollouts: 2}, flapping: {within: 0s}, progressDeadline: 1h, drift: Repair,
            windows: [{start: "0 22 * * 1-4", duration: 6h, timeZone: Europe/Berlin}], after: [master], approval: Manual,
            freezes: [{from: 2026-12-20T01:00:00+01:00, until: 2027-01-04T00:00:00Z, reason: holidays}], canary: {soak: 10m, ramp: true},
            healthChecks: [{name: alerts, url: "http://prometheus:9090", query: ALERTS, secretRef: {name: token}}],
            requireStatuses: [drover/staging], forbid: {paths: [/etc/shadow], kernelArguments: [selinux=0]},
            confirmWithin: 5m, verify: {stableFor: 1m, ignoreUnits: ["fwupd*.service"]}, topology: {key: rack},
            drain: {timeout: 10m, gracePeriod: 5m, force: true, waitFor: {matchLabels: {batch: long}}},
            hooks: [{name: noout, when: BeforeDrain, cronJob: ceph-noout}], calendarBinds: Restart, promotionDelay: 24h,
            rebootWhen: {files: [/run/reboot-required], needsRestarting: true}"""))).policies().get(0);

        assertThat(policy)
                .isEqualTo(new RolloutPolicy(
                        "p",
                        List.of("worker"),
                        Optional.empty(),
                        Optional.of(Duration.ofMinutes(1)),
                        Optional.of(new RolloutPolicy.RateLimit(2, Duration.ofHours(6))),
                        Optional.of(Duration.ZERO),
                        Optional.of(Duration.ofHours(1)),
                        Optional.of(RolloutPolicy.Drift.REPAIR),
                        List.of(new RolloutPolicy.Window(
                                Schedule.parse("0 22 * * 1-4"), Duration.ofHours(6), ZoneId.of("Europe/Berlin"))),
                        List.of(new RolloutPolicy.Freeze(
                                Instant.parse("2026-12-20T00:00:00Z"),
                                Instant.parse("2027-01-04T00:00:00Z"),
                                "holidays")),
                        List.of("master"),
                        true,
                        Optional.of(new RolloutPolicy.Canary(1, Duration.ofMinutes(10), true)),
                        List.of(new RolloutPolicy.HealthCheck(
                                "alerts",
                                URI.create("http://prometheus:9090"),
                                "ALERTS",
                                Optional.of(new SecretRef("token")))),
                        List.of("drover/staging"),
                        new RolloutPolicy.Forbid(List.of("/etc/shadow"), List.of("selinux=0")),
                        Optional.of(Duration.ofMinutes(5)),
                        new RolloutPolicy.Verify(Optional.of(Duration.ofMinutes(1)), List.of("fwupd*.service")),
                        Optional.of("rack"),
                        new RolloutPolicy.Drain(
                                Optional.of(Duration.ofMinutes(10)),
                                Optional.of(Duration.ofMinutes(5)),
                                Optional.of(true),
                                Optional.of(LabelSelector.of("batch", LabelSelector.Operator.IN, List.of("long")))),
                        List.of(new Hook("noout", Hook.Point.BEFORE_DRAIN, "ceph-noout", Duration.ofMinutes(10))),
                        new RebootSignals(List.of("/run/reboot-required"), true),
                        Optional.of(Disruption.RESTART),
                        Optional.of(Duration.ofHours(24))));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        window: []                                                            | did you mean windows?
        rateLimit: {rollout: 1}                                               | did you mean rollouts?
        approval: manual                                                      | did you mean Manual?
        approval: Manual, approval: Automatic                                 | repeated
        hooks: [{name: Noout, when: BeforeDrain, cronJob: a}]                 | is not a hook's name
        hooks: [{name: a, when: beforeDrain, cronJob: a}]                     | did you mean BeforeDrain?
        hooks: [{name: a, when: AfterDrain}]                                  | cronJob is missing
        drain: {waitFor: {}}                                                  | this selector is empty
        verify: {ignoreUnits: ['a.service, b.service']}                       | is not a unit's name
        rebootWhen: {files: [reboot-required]}                                | is not the absolute path
        promotionDelay: 24h                                                   | it has none
        topology: {}                                                          | this rule is empty
        settle: 30                                                            | needs its unit
        settle: 2d                                                            | not a duration
        forbid: {}                                                            | this rule is empty
        forbid: {paths: [etc/shadow]}                                         | would forbid nothing
        windows: {start: '0 22 * * *', duration: 1h}                          | must be a list
        windows: [{start: '0 25 * * *', duration: 1h}]                        | not a valid hour
        windows: [{start: '0 22 * * *'}]                                      | duration is missing
        windows: [{start: '0 22 * * *', duration: 0s}]                        | at any hour
        windows: [{start: '0 2 * * *', duration: 0h0m}, {start: '0 3 * * *', duration: '0'}] | at any hour
        windows: [{start: '0 2 * * *', duration: 1h, timeZone: Europe/Berln}] | did you mean Europe/Berlin?
        freezes: [{from: 2026-12-20, until: 2027-01-04T00:00:00Z}]            | a zone
        freezes: [{from: 2027-12-20T00:00:00Z, until: 2027-01-04T00:00:00Z}]  | ends before it begins
        healthChecks: [{name: a, query: up, url: 'http://u:s3cret@p'}]        | no credentials
        after: [master, worker]                                               | master after worker after master
        """)
    void aRuleThatCannotBeReadFailsTheRepository(String spec, String words) {
        assertThat(problems(onBuiltin(policy("p", spec))))
                .singleElement()
                .asString()
                .startsWith("ERROR")
                .contains(words)
                .doesNotContain("s3cret");
    }

    @Test
    void aRuleAtTheWrongDepthOrOfAMisspeltKindFailsToo() {
        assertThat(load(policy("p", "}, approval: {")).errorSummary()).contains("unknown key \"approval\"");
        assertThat(load(policy("p", "").replace("RolloutPolicy", "Policy")).errorSummary())
                .contains("unknown kind");
    }

    @Test
    void aCycleMaySpanPoliciesAndAPoolIgnoresItself() {
        assertThat(load(policy("p", "after: [master]")).problems()).isEmpty();
        assertThat(load(
                                policy("p", "pools: [a], after: [b]"),
                                policy("q", "pools: [b], after: [c]"),
                                policy("r", "pools: [c], after: [a]"))
                        .errorSummary())
                .contains("a after b after c after a");
    }

    @Test
    void warnsOfAPoolThatTheRepositoryDoesNotHave() {
        assertThat(problems(load(policy("p", "pools: [workers]"))))
                .singleElement()
                .asString()
                .startsWith("WARNING")
                .contains("did you mean worker?");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        files: [{path: /a, actions: [{type: None}, {type: Drain}]}]  | must be the only action
        files: [{path: /a, actions: [{type: Restart}]}]              | serviceName is missing
        files: [{path: /a, actions: [{type: Special}]}]              | unknown type
        files: [{path: /a}]                                          | actions is missing
        file: []                                                     | did you mean files?
        """)
    void refusesABadNodeDisruptionPolicy(String policy, String words) {
        assertThat(problems(load(
                        "{apiVersion: operator.openshift.io/v1, kind: MachineConfiguration, metadata: {name: cluster}, spec: {nodeDisruptionPolicy: {"
                                + policy + "}}}")))
                .singleElement()
                .asString()
                .startsWith("ERROR")
                .contains(words);
    }
}
