package dev.drover.tests.simulation;

import static dev.drover.model.node.NodeAnnotations.DEGRADED;
import static dev.drover.model.node.NodeAnnotations.DESIRED_DRAIN;
import static dev.drover.model.node.NodeAnnotations.STATE;
import static dev.drover.tests.simulation.Script.UNLIMITED;
import static dev.drover.tests.simulation.Tree.file;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.model.config.Pool;
import dev.drover.model.node.NodeAnnotations;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** What a failure holds, and what must still be able to mend it. */
class FailedPoolTest {
    private static final String MASTER = Pool.NODE_ROLE_PREFIX + "master";
    private static final String FROZEN =
            Script.policy("freezes: [{from: '2026-01-01T00:00:00Z', until: '2026-03-03T00:00:00Z'}]");

    private final Script script = new Script();

    @Test
    void theDefaultDeadlineLeavesRoomForTheTrial() {
        String patient = Script.policy("confirmWithin: 40m");
        script.node("a").push(patient, file("w", "1")).finish().push(patient, file("w", "2"));

        assertThat(script.after(Duration.ofMinutes(79)).status()).startsWith("pending");
        assertThat(script.after(Duration.ofMinutes(2)).status()).contains("did not finish within 1h20m");
    }

    @Test
    void aNodeThatComesBackAfterItsDeadlineStillGivesTheCause() {
        script.node("a").push(UNLIMITED, file("w", "1")).finish().push(UNLIMITED, file("w", "bad"));
        assertThat(script.after(Duration.ofMinutes(31)).status()).contains("did not finish");

        script.annotate(
                "a", NodeAnnotations.STATE, NodeAnnotations.DEGRADED, NodeAnnotations.REASON, "the guard undid it");

        assertThat(script.status()).startsWith("failure").contains("the guard undid it");
    }

    @Test
    void aFixReachesAFailedNodeThatFillsTheSharedLimitWhileTheControlPlaneWaits() {
        String one = Script.policy("maxUnavailable: 1");
        script.node("m", MASTER, "").node("a").node("b");
        script.push(one, master("1"), file("w", "1")).finish().push(one, master("1"), file("w", "bad"));
        script.fail("a").fromHere().push(one, master("2"), file("w", "fixed"));
        assertThat(script.starts).containsExactly("a");
        script.annotate("a", DESIRED_DRAIN, "uncordon-2");

        assertThat(script.finish().status()).startsWith("success");
    }

    @Test
    void aFailureHoldsAPoolWhoseRolloutCarriesTheSameCommitUnderALaterOne() {
        String settling = UNLIMITED.replace("settle: 0s", "settle: 30s");
        script.node("m", MASTER, "")
                .node("a")
                .push(UNLIMITED, master("1"), file("w", "1"))
                .finish();
        script.push(settling, master("bad"), file("w", "bad")).after(Duration.ofMinutes(1));
        script.fail("m").fromHere();
        assertThat(script.updating()).doesNotContain("a");

        script.push(settling, master("bad"), file("w", "bad"), file("other", "1"))
                .after(Duration.ofMinutes(1));
        assertThat(script.starts).isEmpty();
    }

    @Test
    void aFailedNodeThatSomeoneHasCordonedIsNotRebooted() {
        String restart = Tree.disruption("/etc/w", "type: Restart, restart: {serviceName: app.service}");
        script.node("a").node("b").push(UNLIMITED, restart, file("w", "1")).finish();
        script.push(UNLIMITED, restart, file("w", "bad"))
                .annotate("a", STATE, DEGRADED)
                .cordon("a");

        script.fromHere().push(UNLIMITED, restart, file("w", "1"), file("x", "1"));
        assertThat(script.starts).doesNotContain("a");
    }

    @Test
    void anUpgradeThatRenamesAConfigRetriesNoFailedRollout() {
        script.node("a")
                .node("b")
                .push(UNLIMITED, directory(true), file("w", "1"))
                .finish();
        script.push(UNLIMITED, directory(true), file("w", "bad"));
        script.fail("a").fromHere();

        script.upgrade(UNLIMITED, directory(false), file("w", "bad"));
        assertThat(script.starts).isEmpty();
    }

    @Test
    void aRevertOfAFailureIsStillOneAfterAnUpgradeThatRenamesItsConfig() {
        script.node("a")
                .node("b")
                .push(UNLIMITED, directory(true), file("w", "1"))
                .finish();
        script.push(UNLIMITED, directory(true), file("w", "bad")).answer();
        script.fail("b").push(FROZEN, directory(true), file("w", "bad"));
        script.upgrade(FROZEN, directory(false), file("w", "bad")).fromHere();

        script.push(FROZEN, directory(false), file("w", "1"));
        assertThat(script.starts).contains("b");
    }

    private static String master(String text) {
        return Tree.config("m", "master", "/etc/m", text, "");
    }

    /** 0.1.0 named a directory with no mode as today's version names one that states the defaults. */
    private static String directory(boolean asReleased) {
        return file("d", "1")
                .replace(
                        "storage: {",
                        "storage: {directories: [{path: /etc/d.d"
                                + (asReleased ? ", mode: 493, user: {id: 0}, group: {id: 0}" : "") + "}], ");
    }
}
