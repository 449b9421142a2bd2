package dev.drover.daemon.update;

import static dev.drover.daemon.update.Configs.config;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.daemon.directory.Faults;
import dev.drover.model.change.Disruption;
import dev.drover.model.node.NodeAnnotations;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Reboots with no change of config. */
class RebootTest {
    private static final String SENTINEL = "/run/reboot-required";
    private static final String LASTING = "/var/lib/reboot-required";

    private final Rig node = new Rig();

    @BeforeEach
    void runAConfig() {
        node.cluster.set(Map.of(NodeAnnotations.REBOOT_WHEN, SENTINEL + "," + LASTING));
        node.roll("a", config());
    }

    private Rig askForReboot() {
        node.cluster.set(Map.of(NodeAnnotations.REBOOT, "the hosts ask for it", NodeAnnotations.STATE, "Working"));
        return node.roll("a", config());
    }

    private Rig raise(String signal) throws IOException {
        node.put(signal, "");
        return node.settle();
    }

    private String said(String annotation) {
        return node.cluster.now().get(annotation);
    }

    @Test
    void aSentinelIsReportedAndGoneBeforeTheNodeIsDone() throws IOException {
        raise(SENTINEL);
        assertThat(said(NodeAnnotations.REBOOT_REQUIRED)).isEqualTo(SENTINEL);
        assertThat(node.host.reboots()).isZero();
        int before = node.cluster.history.size();

        askForReboot();

        assertThat(node.host.log()).contains("reboot: Rebooting: the host asks for it through " + SENTINEL);
        assertThat(node.state()).isEqualTo("Done");
        assertThat(node.cluster.history.stream().skip(before))
                .filteredOn(seen -> seen.get(NodeAnnotations.DESIRED_DRAIN).startsWith(NodeAnnotations.UNCORDON_PREFIX))
                .isNotEmpty()
                .allMatch(seen ->
                        seen.is(NodeAnnotations.REBOOT_REQUIRED, "") && seen.is(NodeAnnotations.REBOOTED, "t2"));
    }

    @Test
    void aHostThatNoLongerAsksIsNeitherDrainedNorRebooted() throws IOException {
        raise(SENTINEL).boot();

        assertThat(askForReboot().host.reboots()).isOne();
        assertThat(node.cluster.everSaid(NodeAnnotations.DESIRED_DRAIN)).isEmpty();
    }

    @Test
    void aSentinelThatSurvivesIsReportedAndCausesNoSecondRebootUntilItHasGone() throws IOException {
        raise(LASTING);
        askForReboot().restart();

        assertThat(askForReboot().host.reboots()).isOne();
        assertThat(said(NodeAnnotations.REBOOT_REQUIRED)).isEmpty();
        assertThat(said(NodeAnnotations.REBOOT_IGNORED)).isEqualTo(LASTING + " still asks for a reboot after one");
        assertThat(node.cluster.events)
                .filteredOn(event -> event.reason().equals("RebootSignalIgnored"))
                .hasSize(1);

        node.host.disk().remove(LASTING);
        node.settle();
        raise(LASTING);
        assertThat(said(NodeAnnotations.REBOOT_REQUIRED)).isEqualTo(LASTING);
    }

    @Test
    void oneThatComesBackAfterEveryBootGetsThreeRebootsADay() throws IOException {
        for (int times = 0; times < 5; times++) {
            raise(SENTINEL);
            askForReboot();
        }
        assertThat(node.host.reboots()).isEqualTo(3);
        assertThat(said(NodeAnnotations.REBOOT_IGNORED)).contains("after 3 within a day");

        node.after(Duration.ofDays(1));
        assertThat(said(NodeAnnotations.REBOOT_REQUIRED)).isEqualTo(SENTINEL);
    }

    @Test
    void aServiceThatDoesNotComeBackFailsTheNodeWithNoSecondReboot() throws IOException {
        node.putUnit("app.service", "WantedBy=multi-user.target");
        node.host.units().setEnabled("app.service", true);
        node.host.faults().inject(Faults.unit("app.service"), 1);
        raise(SENTINEL);

        assertThat(askForReboot().reason()).isEqualTo("on rebooting, unit app.service failed; its config is unchanged");
        assertThat(node.host.reboots()).isOne();
    }

    @Test
    void aRequestThatAnEarlierRebootHasMetCausesNone() {
        for (String attempt : List.of("2000", "3000")) {
            node.cluster.target("a", Disruption.REBOOT);
            node.cluster.set(Map.of(
                    NodeAnnotations.ATTEMPT,
                    attempt,
                    NodeAnnotations.STATE,
                    "Working",
                    NodeAnnotations.REBOOT,
                    "ada asked",
                    NodeAnnotations.REBOOT_UNLESS_SINCE,
                    "1000",
                    NodeAnnotations.REBOOTED,
                    ""));
            node.run();
            node.cluster.set(Map.of(NodeAnnotations.LAST_APPLIED_DRAIN, said(NodeAnnotations.DESIRED_DRAIN)));
            node.settle();
        }

        assertThat(node.host.reboots()).isOne();
        assertThat(said(NodeAnnotations.REBOOTED)).isEqualTo("2000");
    }
}
