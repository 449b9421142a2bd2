package dev.drover.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.model.change.Change;
import dev.drover.model.change.Disruption;
import dev.drover.model.effect.Content;
import dev.drover.model.effect.NodeConfig;
import dev.drover.model.effect.Owner;
import dev.drover.model.effect.PathEntry;
import dev.drover.model.kind.PoolRollout;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rules that a policy has to ask for, and what skips which. */
class GateTest {
    private static final String NIGHTS = "windows: [{start: '0 22 * * 1-4', duration: 6h, timeZone: Europe/Berlin}]";
    private static final String FROZEN =
            "freezes: [{from: '2026-03-01T00:00:00Z', until: '2026-03-04T12:00:00Z', reason: audit}]";
    private static final String ALERTS = "healthChecks: [{name: alerts, url: 'http://prometheus:9090', query: ALERTS}]";
    private static final String CANARY = "canary: {nodes: 2, soak: 10m}";
    private static final String NO_SETTLE = "settle: 0s";

    @Test
    void aWindowOpensAndClosesInItsTimeZone() {
        Scene scene = new Scene(NO_SETTLE, NIGHTS).ask("B");

        assertThat(scene.verdict()).isEqualTo("Window 9h");
        assertThat(scene.after("9h").verdict()).isEqualTo("admit");
        assertThat(scene.admit().after("5h59m").nodeVerdict(1)).isEqualTo("admit");
        assertThat(scene.after("1m").nodeVerdict(1)).isEqualTo("Window 18h");
    }

    @Test
    void theCalendarBindsOnlyWhatDrains() {
        Scene scene = new Scene(NO_SETTLE, NIGHTS, FROZEN).ask("B");

        assertThat(scene.verdict()).isEqualTo("Freeze 48h");
        assertThat(scene.disrupting(Disruption.RESTART).verdict()).isEqualTo("admit");
        assertThat(scene.admit().nodeVerdict(0)).isEqualTo("admit");
    }

    @Test
    void aHealthCheckHoldsUntilItHasAnsweredWell() {
        Scene scene = new Scene(NO_SETTLE, ALERTS).ask("B").admit();

        assertThat(scene.nodeVerdict(1)).isEqualTo("Checking");
        assertThat(scene.healthy(false).nodeVerdict(1)).isEqualTo("HealthCheck");
        assertThat(scene.healthy(true).nodeVerdict(1)).isEqualTo("admit");
    }

    @Test
    void theNodeAfterTheCanariesWaitsForTheirSoak() {
        Scene scene = new Scene(CANARY).ask("B").admit();

        assertThat(scene.nodeVerdict(1)).isEqualTo("admit");
        assertThat(scene.soaking(1).nodeVerdict(2)).isEqualTo("Canary");
        assertThat(scene.soaking(2).after("4m").nodeVerdict(2)).isEqualTo("Canary 6m");
        assertThat(scene.after("6m").nodeVerdict(2)).isEqualTo("admit");
    }

    @Test
    void afterWaitsForAnUnfinishedPoolButARevertDoesNot() {
        Scene scene = new Scene(NO_SETTLE, "after: [infra]")
                .rollOut("B")
                .beside(new Situation.OtherPool("infra", true, Optional.empty(), List.of(), false));

        assertThat(scene.ask("C").verdict()).isEqualTo("After");
        assertThat(scene.ask("A").verdict()).isEqualTo("admit");
    }

    @Test
    void policiesThatFormACycleTogetherHoldThePool() {
        Scene scene = new Scene("pools: [worker], after: [infra]", "pools: [infra], after: [worker]");

        assertThat(scene.ask("B").override().verdict()).isEqualTo("InvalidObject");
    }

    @Test
    void aCommitThatFailedElsewhereDoesNotStartButMayFinish() {
        Scene scene = new Scene(NO_SETTLE)
                .beside(new Situation.OtherPool("master", true, Optional.of("c1"), List.of(), false))
                .ask("B");

        assertThat(scene.verdict()).isEqualTo("FailedPool");
        assertThat(scene.admit().nodeVerdict(0)).isEqualTo("FailedPool");
        assertThat(scene.nodeVerdict(1)).isEqualTo("admit");
    }

    @Test
    void aRevertKeepsToTheCalendarUnlessItsRolloutFailed() {
        assertThat(new Scene(FROZEN).rollOut("B").ask("A").verdict()).isEqualTo("Freeze 48h");

        Scene rescue = new Scene(FROZEN, NIGHTS, ALERTS, CANARY).fail("B").ask("A");
        assertThat(rescue.verdict()).isEqualTo("admit");
        assertThat(rescue.admit().nodeVerdict(2)).isEqualTo("admit");
        assertThat(rescue.paused().nodeVerdict(2)).isEqualTo("Paused");
    }

    @Test
    void approvalAndRequiredStatusesKeepTheCommitOut() {
        Scene scene = new Scene("approval: Manual", "requireStatuses: [drover/staging]").ask("B");

        assertThat(scene.brief(scene.gate().commit(scene.proposal(), scene.situation())))
                .isEqualTo("Approval");
        assertThat(scene.approve().brief(scene.gate().commit(scene.proposal(), scene.situation())))
                .isEqualTo("RequiredStatus");
    }

    @Test
    void anOverrideLiftsHealthChecksAndCanariesOnlyByNameAndNeverAPause() {
        Scene scene = new Scene(FROZEN, NIGHTS, ALERTS, CANARY, "approval: Manual")
                .rollOut("B", "A", "C", "D")
                .ask("B")
                .override();

        assertThat(scene.healthy(false).verdict()).isEqualTo("HealthCheck");
        assertThat(scene.healthy(true).verdict()).isEqualTo("admit");
        assertThat(scene.admit().nodeVerdict(2)).isEqualTo("Canary");
        assertThat(scene.healthy(false)
                        .override("freezes", "windows", "canary", "healthChecks")
                        .nodeVerdict(2))
                .isEqualTo("admit");
        assertThat(scene.paused().nodeVerdict(2)).isEqualTo("Paused");
    }

    @Test
    void anOverrideThatNamesRulesLiftsNoOther() {
        Scene scene = new Scene(NO_SETTLE, FROZEN, "approval: Manual").ask("B");

        assertThat(scene.override("freezes").verdict()).isEqualTo("Approval");
        assertThat(scene.override("approval").verdict()).startsWith("Freeze");
    }

    @Test
    void goingBackToTheLastGoodConfigAfterAFailedRevertIsARescue() {
        Scene scene = new Scene(FROZEN).rollOut("B").fail("A").ask("B");

        assertThat(scene.verdict()).isEqualTo("admit");
        assertThat(scene.admit().nodeVerdict(0)).isEqualTo("admit");
        assertThat(scene.end(PoolRollout.Phase.SUCCEEDED).ask("A").verdict()).isNotEqualTo("admit");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
        /etc/shadow,         '',                    true
        /etc/shadow.bak,     '',                    false
        /etc/sudoers.d/ops,  '',                    true
        /opt/a.key,          '',                    true
        /opt/deep/a.key,     '',                    false
        /etc/ok,             quiet selinux=0,       true
        /etc/ok,             selinux="0",           true
        /etc/ok,             selinux=1,             false
        /etc/ok,             mitigations=off,       true
        """)
    void forbidDeniesWhatAChangeAddsButNotItsRemoval(String path, String arguments, boolean denied) {
        Gate gate = new Scene(
                        "forbid: {paths: [/etc/shadow, /etc/sudoers.d, '/opt/*.key'], kernelArguments: [selinux=0, mitigations]}")
                .gate();
        NodeConfig none = NodeConfig.EMPTY;
        NodeConfig config = new NodeConfig(
                new TreeMap<>(Map.of(path, new PathEntry.File(path, Content.EMPTY, 0644, Owner.ROOT))),
                none.units(),
                none.accounts(),
                List.of(arguments),
                none.extensions(),
                none.os(),
                none.installOnly());

        assertThat(gate.deny(Change.between(none, config), List.of()) instanceof Verdict.Deny)
                .isEqualTo(denied);
        assertThat(gate.deny(Change.between(config, none), List.of()).admits()).isTrue();
    }

    @Test
    void aDenialDoesNotQuoteTheSecretOfAForbiddenArgument() {
        Gate gate = new Scene("forbid: {kernelArguments: [rd.iscsi.password]}").gate();
        NodeConfig none = NodeConfig.EMPTY;
        NodeConfig config = new NodeConfig(
                none.paths(),
                none.units(),
                none.accounts(),
                List.of("rd.iscsi.password=hunter2"),
                none.extensions(),
                none.os(),
                none.installOnly());

        assertThat(gate.deny(Change.between(none, config), List.of()).summary(Instant.EPOCH))
                .contains("rd.iscsi.password=<hidden>")
                .doesNotContain("hunter2");
    }

    @ParameterizedTest
    @CsvSource({
        "false,true,false,true,false",
        "true,false,false,true,false",
        "false,true,true,false,false",
        "false,false,true,false,true"
    })
    void theControlPlaneGoesFirstAndAlone(
            boolean masterDisrupting,
            boolean masterWants,
            boolean workerDisrupting,
            boolean masterMay,
            boolean workerMay) {
        ControlPlaneRule.Activity master = new ControlPlaneRule.Activity("master", true, masterDisrupting, masterWants);
        ControlPlaneRule.Activity worker = new ControlPlaneRule.Activity("worker", false, workerDisrupting, true);

        assertThat(ControlPlaneRule.judge(master, List.of(master, worker)).admits())
                .isEqualTo(masterMay);
        assertThat(ControlPlaneRule.judge(worker, List.of(master, worker)).admits())
                .isEqualTo(workerMay);
    }

    @Test
    void aHoldSaysWhichRuleUntilWhenAndHowToLiftIt() {
        Scene scene = new Scene().after("30m").rollOut("B", "A").ask("B");

        Verdict.Hold hold = (Verdict.Hold) scene.gate().admit(scene.proposal(), scene.situation());

        assertThat(hold.summary(scene.now())).startsWith("held: flapping, until 14:30 UTC");
        assertThat(hold.advice()).contains("drover override worker");
    }
}
