package dev.drover.daemon.update;

import static dev.drover.daemon.update.Configs.config;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.daemon.directory.Faults;
import dev.drover.daemon.host.OsChange;
import dev.drover.model.change.Action;
import dev.drover.model.change.Disruption;
import dev.drover.model.change.DisruptionPolicy;
import dev.drover.model.effect.Content;
import dev.drover.model.effect.Owner;
import dev.drover.model.effect.PathEntry;
import dev.drover.model.kind.KubeEvent;
import dev.drover.model.node.NodeAnnotations;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** What updates do to a host. */
class UpdateTest {
    private final Rig node = new Rig();

    @Test
    void anUpdateDownloadsThenDrainsThenRebootsOnceAndIsDoneOnlyAfterTheUncordon() throws IOException {
        node.target(
                "a", config().file("/etc/motd", "hello").extensions("usbguard").arguments("quiet"), Disruption.REBOOT);

        node.run();
        assertThat(node.host.log()).containsExactly("boot", "fetch usbguard");
        assertThat(node.cluster.now().get(NodeAnnotations.DESIRED_DRAIN)).isEqualTo("drain-a-t1");
        assertThat(node.host.disk().exists("/etc/motd")).isFalse();

        node.cluster.acknowledge();
        node.run();
        node.run();
        assertThat(node.host.log())
                .endsWith(
                        "install usbguard",
                        "reboot: Rebooting to apply a: /etc/motd, kernel arguments, package usbguard");
        assertThat(node.cluster.events).extracting(KubeEvent::reason).containsExactly("Reboot");

        node.boot();
        node.run();
        assertThat(node.state()).isEqualTo("Working");
        assertThat(node.cluster.now().get(NodeAnnotations.DESIRED_DRAIN)).isEqualTo("uncordon-a-t1");

        node.settle();
        assertThat(node.cluster.now().looksFinished()).isTrue();
        assertThat(node.cluster.now().get(NodeAnnotations.POST_CONFIG_ACTION)).isEmpty();
        assertThat(node.text("/proc/cmdline")).isEqualTo("root=LABEL=root rw quiet\n");
    }

    @Test
    void removingAConfigBringsBackExactlyWhatWasThere() throws IOException {
        node.host.disk().write(new PathEntry.File("/etc/motd", Content.of("original"), 04750, new Owner("7", "8")));
        node.host.disk().write(new PathEntry.Link("/etc/resolv.conf", "../run/resolv.conf", false, Owner.ROOT));
        node.put("/home/core/.ssh/authorized_keys.d/ignition", "ssh-ed25519 INSTALLER");
        node.host
                .os()
                .apply(new OsChange(
                        List.of("sysstat"), List.of(), Optional.empty(), Optional.empty(), Optional.empty()));
        List<String> before = node.snapshot();

        node.roll(
                "a",
                config().file("/etc/motd", "new")
                        .file("/etc/resolv.conf", "dns")
                        .file("/opt/a/b/c", "deep")
                        .entry(new PathEntry.Directory("/srv/data", 0500, new Owner("core", "core")))
                        .entry(new PathEntry.Link("/etc/hard", "/etc/motd", true, Owner.ROOT))
                        .service("x.service", "/bin/x")
                        .mask("y.service", true)
                        .dropIn("z.service", "10.conf", "[Service]\n")
                        .user("core", "$6$hash", "ssh-ed25519 GIT")
                        .extensions("sysstat", "usbguard")
                        .arguments("rw", "a=1")
                        .os("registry.example/os:2", "realtime"));
        assertThat(node.state()).isEqualTo("Done");
        assertThat(node.text("/home/core/.ssh/authorized_keys.d/ignition"))
                .contains("ssh-ed25519 GIT\n")
                .endsWith("\nssh-ed25519 INSTALLER");
        assertThat(node.text("/etc/shadow")).contains("core:$6$hash:");
        assertThat(node.host.disk().read("/srv/data"))
                .contains(new PathEntry.Directory("/srv/data", 0500, new Owner("1000", "1000")));
        assertThat(node.host.log()).contains("start x.service");
        assertThat(node.host.os().kernel().type()).isEqualTo("realtime");

        node.roll(
                "b",
                config().file("/etc/motd", "newer")
                        .entry(new PathEntry.Link("/etc/hard", "/etc/motd", true, Owner.ROOT)));
        assertThat(node.text("/etc/hard")).isEqualTo("newer");

        node.roll("empty", config());
        assertThat(node.state()).isEqualTo("Done");
        assertThat(node.snapshot()).isEqualTo(before);
    }

    @Test
    void anOriginalThatIsBackIsTheHostsOwnAgain() throws IOException {
        node.put("/etc/motd", "first");
        node.roll("a", config().file("/etc/motd", "managed")).roll("empty", config());
        node.put("/etc/motd", "edited by hand");

        node.roll("a", config().file("/etc/motd", "managed")).roll("empty", config());

        assertThat(node.text("/etc/motd")).isEqualTo("edited by hand");
    }

    @Test
    void unmaskingTakesAwayAMaskButNoUnitFile() throws IOException {
        node.put("/etc/systemd/system/own.service", "[Service]");
        node.host
                .disk()
                .write(new PathEntry.Link("/etc/systemd/system/masked.service", "/dev/null", false, Owner.ROOT));

        node.roll("a", config().mask("own.service", true))
                .roll("b", config().mask("own.service", false).mask("masked.service", false));

        assertThat(node.host.disk().list("/etc/systemd/system")).containsExactly("own.service");
        assertThat(node.text("/etc/systemd/system/own.service")).isEqualTo("[Service]");
    }

    @Test
    void keysAreRevokedEvenAfterTheJournalWasLost() throws IOException {
        Configs keys = config().user("core", "*", "ssh-ed25519 LEAVER");
        node.roll("a", keys).host.disk().remove("/var/lib/drover/journal.json");
        node.restart();

        node.roll("a", keys).roll("empty", config());

        assertThat(node.host.disk().list("/home/core/.ssh/authorized_keys.d")).isEmpty();
    }

    @Test
    void aFileCanBecomeADirectoryAndBack() throws IOException {
        node.roll("file", config().file("/etc/x", "1")).roll("tree", config().file("/etc/x/y/z", "2"));
        assertThat(node.text("/etc/x/y/z")).isEqualTo("2");

        node.roll("file", config().file("/etc/x", "1"));
        assertThat(node.text("/etc/x")).isEqualTo("1");
    }

    @Test
    void aDirectoryThatOthersHaveFilledStays() throws IOException {
        node.roll("a", config().file("/etc/app/managed", "1"));
        node.put("/etc/app/theirs", "2");

        node.roll("empty", config());

        assertThat(node.state()).isEqualTo("Done");
        assertThat(node.host.disk().list("/etc/app")).containsExactly("theirs");
    }

    @Test
    void onlyWhatChangedIsWrittenAndARestartNeitherDrainsNorReboots() {
        node.roll(
                "a",
                config().file("/etc/chrony.conf", "1").file("/etc/motd", "same").arguments("quiet"));
        node.cluster.policy = new DisruptionPolicy(
                Map.of("/etc/chrony.conf", List.of(new Action.Restart("chronyd.service"))), Map.of(), List.of());
        node.writes.clear();

        node.target(
                "b",
                config().file("/etc/chrony.conf", "2").file("/etc/motd", "same").arguments("quiet"),
                Disruption.RESTART);
        node.settle();

        assertThat(node.cluster.now().looksFinished()).isTrue();
        assertThat(node.writes)
                .filteredOn(call -> !call.contains("/var/lib/drover"))
                .map(call -> call.replaceFirst(" Rollback.*", ""))
                .containsExactly("arm", "write /etc/chrony.conf", "restart chronyd.service", "disarm");
        assertThat(node.cluster.everSaid(NodeAnnotations.DESIRED_DRAIN)).containsExactly("drain-a-t1", "uncordon-a-t1");
    }

    @Test
    void aNodeThatMatchesIsAdoptedWithNoDrainAndNoReboot() throws IOException {
        Configs config = config().file("/etc/motd", "x")
                .service("x.service", "/bin/x")
                .extensions("usbguard")
                .arguments("a=1", "b");
        node.roll("a", config);
        node.host.disk().remove("/var/lib/drover/journal.json");
        node.restart();

        node.roll("renamed", config).roll("renamed-again", config);

        assertThat(node.cluster.now().looksFinished()).isTrue();
        assertThat(node.host.reboots()).isEqualTo(1);
        assertThat(node.cluster.everSaid(NodeAnnotations.DESIRED_DRAIN)).hasSize(2);
    }

    @Test
    void anArgumentThatTheKernelLacksAlreadyLeavesTheBootLoaderWithNoReboot() throws IOException {
        node.roll("a", config().arguments("a=1"));
        node.host.faults().inject(Faults.KERNEL_ARGUMENTS, 1);
        node.boot();
        node.writes.clear();

        node.target("b", config(), Disruption.NONE);

        assertThat(node.settle().cluster.now().looksFinished()).isTrue();
        assertThat(node.writes).noneMatch(call -> call.startsWith("reboot"));
        node.boot();
        assertThat(node.text("/proc/cmdline")).doesNotContain("a=1");
    }

    @Test
    void argumentsThatTheHostHasByItselfLeaveTheBootLoaderAlone() {
        node.roll("a", config().arguments("rw")).roll("b", config());

        assertThat(node.cluster.now().looksFinished()).isTrue();
        assertThat(node.writes).noneMatch(call -> call.startsWith("apply"));
    }

    @Test
    void theOrderOfKernelArgumentsCounts() throws IOException {
        node.roll("a", config().arguments("hugepagesz=1G hugepages=4", "hugepagesz=2M", "hugepages=4"));
        node.roll("b", config().arguments("hugepagesz=2M", "hugepagesz=1G", "hugepages=4"));

        assertThat(node.host.reboots()).isEqualTo(2);
        assertThat(node.text("/proc/cmdline"))
                .isEqualTo("root=LABEL=root rw hugepagesz=2M hugepagesz=1G hugepages=4\n");
    }

    @Test
    void whatTheHostCannotDoIsRefusedBeforeAnyDrain() throws IOException {
        node.put("/etc/app", "a file");
        node.put("/etc/conf.d/theirs", "x");
        List<String> before = node.snapshot();

        node.roll(
                "a",
                config().file("/etc/app/config", "x")
                        .file("/etc/conf.d", "x")
                        .file("/var/lib/drover/journal.json", "{}")
                        .user("alice", "*", "key")
                        .entry(new PathEntry.File("/etc/owned", Content.EMPTY, 0600, new Owner("nobody-here", "0"))));

        assertThat(node.state()).isEqualTo("Unreconcilable");
        assertThat(node.reason())
                .contains(
                        "/etc/app is a file on the host",
                        "/etc/conf.d is a directory",
                        "journal",
                        "no user alice",
                        "nobody-here");
        assertThat(node.cluster.everSaid(NodeAnnotations.DESIRED_DRAIN)).isEmpty();
        assertThat(node.snapshot()).isEqualTo(before);
    }
}
