package dev.drover.tests.install;

import static dev.drover.tests.install.SingleHost.file;
import static dev.drover.tests.install.SingleHost.files;
import static dev.drover.tests.install.SingleHost.ignition;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.model.node.NodeAnnotations;
import dev.drover.sandbox.node.SimulatedNode;
import dev.drover.tests.faults.Alarms;
import dev.drover.tests.harness.Kind;
import dev.drover.tests.harness.OnCluster;
import dev.drover.tests.harness.World;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** {@code mvn verify -Phosts}: the guard and the verification, on a real host that goes first in a pool of two. */
@OnCluster
class GuardHostsIT {
    private static final String SHORT_TRIAL = "confirmWithin: 10s, verify: {stableFor: 1s}";
    private static final String NETWORK_FILE = "/etc/systemd/network/lo.network";
    private static final String RESTARTS_NETWORK =
            "files: [{path: /etc/systemd/network, actions: [{type: Restart, restart: {serviceName: systemd-networkd.service}}]}]";
    private static final String AWKWARD = "/srv/t/-a b\"$(touch x)`y`\\n*;ü";
    /** It runs before the daemon does, so it shows the guard's work alone. */
    private static final String INVENTORY = """
            cd /; find srv/t etc/systemd -printf '%p %y %m %u:%g %l\\n' | grep -v drover-guard | sort
            find srv/t etc/systemd -type f ! -name 'drover-guard*' -exec sha256sum {} + | sort -k2
            getfattr -d -m - -e hex srv/t/tool
            """;

    private World world;
    private SingleHost host;
    private SimulatedNode second;

    @BeforeEach
    void boot(World given) throws IOException {
        world = given;
        host = new SingleHost(world);
        second = world.addNodes("worker-1").get(0);
        // A node with a zone goes before one without.
        world.kubectl("label", "node", "worker-0", "topology.kubernetes.io/zone=a");
        host.sh("systemctl enable --now systemd-networkd.service; systemctl mask systemd-networkd-wait-online.service");
    }

    @AfterEach
    void showLog() {
        System.out.println(host.container().daemonLog());
    }

    @Test
    void aNetworkFileThatCutsTheNodeOffIsUndoneWithARestartThoughTheGuardAndTheDaemonAreKilled() {
        host.join(RESTARTS_NETWORK);
        String good = ignition(files(network("up")));
        host.apply(good);
        host.safeguards(SHORT_TRIAL);

        String cause = failsAndIsReverted(ignition(files(network("always-down"))), good, () -> {
            World.await("the cut").until(() -> !host.sh("ip -o link show lo").contains(",UP"));
            host.sh("systemctl kill --signal=KILL drover-guard drover-daemon");
        });

        assertThat(cause).contains("the guard undid it", NETWORK_FILE);
        assertThat(host.container().reboots()).isZero();
    }

    @Test
    void withNoDaemonAPowerCutAndANoexecVarTheGuardPutsEveryKindOfEntryBack() {
        host.container().write("usr/local/bin/inventory", INVENTORY);
        host.container()
                .write(
                        "etc/systemd/system/drover-daemon.service.d/inventory.conf",
                        "[Service]\nExecStartPre=/bin/sh -c 'sh /usr/local/bin/inventory >/run/inventory'\n");
        host.container().write("etc/fstab", "/var /var none bind,noexec 0 0\n");
        host.sh("""
                mkdir /srv/t; cd /srv/t; echo old >tool; echo mine >private; install -d -m 2750 -o daemon shared
                chown daemon tool; setfacl -m u:nobody:rx tool; setcap cap_net_raw+ep tool; ln -s tool link
                """);
        host.container().cutPower();
        assertThat(host.sh("findmnt -no OPTIONS /var")).contains("noexec");
        host.join("files: [{path: /srv, actions: [{type: None}]}]");
        String good = ignition(files(file(AWKWARD, "old"), file("/srv/t/it''s/gone", "old")));
        host.apply(good);
        host.safeguards(SHORT_TRIAL);
        String before = host.sh(INVENTORY);

        String bad = ignition("""
                storage: {files: [%s, %s, %s, %s, {path: /srv/t/private, mode: 0600, overwrite: false}],
                  directories: [{path: /srv/t/shared, mode: 0700, user: {id: 0}}], links: [{path: /srv/t/link, target: other, overwrite: true}]},
                systemd: {units: [{name: drover-daemon.service, mask: true}, {name: ssh.service, enabled: false},
                  {name: new.service, enabled: true, contents: "[Service]\\nExecStart=/bin/sleep infinity\\n[Install]\\nWantedBy=basic.target"}]}""".formatted(
                        network("always-down"),
                        file(AWKWARD, "new"),
                        file("/srv/t/tool", "new"),
                        file("/srv/t/new/deep/file", "new")));
        String cause = failsAndIsReverted(bad, good, () -> {
            World.await("the reboot").until(() -> host.container().reboots() == 1);
            host.container().awaitBoot();
            host.container().cutPower();
        });

        assertThat(cause).contains("the guard undid it");
        assertThat(host.sh("cat /run/inventory").lines())
                .containsExactlyElementsOf(before.lines().toList());
        assertThat(host.container().reboots()).isEqualTo(2);
    }

    @Test
    void aBootThatEndsInEmergencyModeIsUndone() {
        host.container()
                .write(
                        "etc/systemd/system/emergency.service.d/wait.conf",
                        "[Service]\nExecStart=\nExecStart=/bin/sleep infinity\nStandardInput=null\n");
        host.join("");
        host.safeguards(SHORT_TRIAL);

        String cause = failsAndIsReverted(
                ignition(files(file("/etc/fstab", "/nowhere /mnt ext4 defaults 0 0\n"))),
                ignition("storage: {}"),
                () -> World.await("emergency mode")
                        .ignoreExceptions()
                        .until(() ->
                                host.sh("systemctl is-active emergency.target").equals("active")));

        assertThat(cause).contains("the guard undid it");
        assertThat(host.container().reboots()).isEqualTo(2);
    }

    @Test
    void aChangeThatBreaksAServiceIsUndone() {
        host.container().write("etc/systemd/system/app.service", """
                [Service]
                ExecStart=/bin/sh -c 'if [ -e /etc/app.conf ]; then sleep 20; exit 1; fi; exec sleep infinity'
                [Install]
                WantedBy=multi-user.target
                """);
        host.container().write("etc/systemd/system/loop.service", """
                [Service]
                ExecStart=/bin/sh -c '[ ! -e /etc/loop.conf ] && exec sleep infinity'
                Restart=always
                RestartSec=3
                [Install]
                WantedBy=multi-user.target
                """);
        host.container().write("etc/systemd/system/bad.service", "[Service]\nType=oneshot\nExecStart=/bin/false\n");
        host.sh("systemctl enable --now app loop");
        host.join("");
        String good = ignition("storage: {}");

        assertThat(failsAndIsReverted(
                        ignition(files(file("/etc/ssh/sshd_config.d/x.conf", "PermitRotLogin no\n"))), good, () -> {}))
                .contains("sshd rejects its configuration", "PermitRotLogin");
        assertThat(host.container().reboots()).isZero();
        assertThat(failsAndIsReverted(ignition(files(file("/etc/loop.conf", "x"))), good, () -> {}))
                .contains("unit loop.service keeps crashing");
        String needy = """
                systemd: {units: [
                  {name: needy.service, enabled: true, contents: "[Unit]\\nRequires=bad.service\\nAfter=bad.service\\n[Service]\\nExecStart=/bin/sleep infinity\\n[Install]\\nWantedBy=multi-user.target"}]}""";
        assertThat(failsAndIsReverted(ignition(needy), good, () -> {})).contains("unit needy.service did not start");
        host.safeguards("verify: {stableFor: 30s}");
        assertThat(failsAndIsReverted(ignition(files(file("/etc/app.conf", "x"))), good, () -> {}))
                .contains("unit app.service failed");
        assertThat(host.sh("systemctl is-active app loop ssh")).isEqualTo("active\nactive\nactive");
    }

    @Test
    void aServiceThatWasFailingOrLeavesWithItsPackageFailsNothing() {
        host.sh("""
                printf '[Service]\\nExecStart=/bin/false\\n[Install]\\nWantedBy=multi-user.target\\n' >/etc/systemd/system/broken.service
                sed 's/^ExecStart.*/&\\nRestart=always\\nRestartSec=3/' /etc/systemd/system/broken.service >/etc/systemd/system/looping.service
                systemctl enable --now broken looping
                mkdir -p /tmp/p/DEBIAN /tmp/p/usr/lib/systemd/system; cd /tmp/p
                sed 's,/bin/false,/bin/sleep infinity,' /etc/systemd/system/looping.service >usr/lib/systemd/system/agent.service
                printf 'Package: agent\\nVersion: 1\\nArchitecture: all\\nMaintainer: none\\nDescription: none\\n' >DEBIAN/control
                printf '#!/bin/sh\\nsystemctl enable agent\\n' >DEBIAN/postinst; chmod +x DEBIAN/postinst
                cd /srv/packages; dpkg-deb --build /tmp/p agent.deb
                { dpkg-deb --field agent.deb; printf 'Filename: ./agent.deb\\nSize: %s\\nSHA256: %s\\n\\n' $(stat -c %s agent.deb) $(sha256sum <agent.deb | cut -c-64); } >>Packages
                """);
        host.join("");

        host.apply("extensions: [agent]");
        assertThat(host.sh("systemctl is-active agent")).isEqualTo("active");
        host.apply(ignition(files(file("/etc/motd", "x"))));

        assertThat(host.sh("systemctl is-active agent broken || true")).isEqualTo("inactive\nfailed");
        assertThat(host.container().reboots()).isEqualTo(2);
    }

    @Test
    void aShortOutageUndoesNothingAndALongOneCostsOneUndo() throws IOException {
        Alarms alarms = Alarms.in(world);
        host.join("");

        host.safeguards("confirmWithin: 5m, verify: {stableFor: 5s}");
        String first = rebootIntoAnOutage("one");
        awaitLogged("On trial, waiting for the API server");
        host.container().setApiServerAway(false);
        assertThat(host.awaitEnd(first)).startsWith("success");
        assertThat(host.container().reboots()).isOne();

        host.safeguards("confirmWithin: 15s, verify: {stableFor: 5s}");
        String next = rebootIntoAnOutage("two");
        awaitLogged("the node will try once more");
        assertThat(host.sh("cat /etc/motd")).isEqualTo("one");
        host.safeguards("confirmWithin: 5m, verify: {stableFor: 5s}");
        host.container().setApiServerAway(false);

        assertThat(host.awaitEnd(next)).startsWith("success");
        assertThat(host.container().reboots()).isEqualTo(4);
        assertThat(alarms.raised()).isEmpty();
        assertNothingIsLeft();
    }

    @Test
    void aSingleNodeWhoseOwnApiServerStartsDuringTheTrialConfirms() throws IOException {
        second.stopDaemon();
        world.kubectl("delete", "node", second.name());
        host.join("");
        host.container().runOwnApiServer(world.installation().admin().server().getPort());

        host.apply(ignition(files(file("/etc/motd", "x"))));

        assertThat(host.sh("systemctl is-active kube-apiserver api.socket || true"))
                .isEqualTo("active\ninactive");
        assertThat(host.container().reboots()).isOne();
        assertNothingIsLeft();
    }

    @Test
    void aGuardThatIsKilledOrLosesItsPowerInMidUndoFinishesIt() {
        // The guard's restart of the network takes long enough to be cut short.
        host.container().write("etc/systemd/system/systemd-networkd.service.d/slow.conf", """
                [Service]
                ExecStartPre=+/bin/sh -c '[ ! -e /var/lib/drover/guard/restored ] || [ -e /var/slowed ] || { touch /var/slowed; sleep 60; }'
                """);
        host.join(RESTARTS_NETWORK);
        String good = ignition(files(network("up")));
        host.apply(good);
        host.safeguards(SHORT_TRIAL);

        String cause = failsAndIsReverted(ignition(files(network("always-down"))), good, () -> {
            World.await("the undo")
                    .until(() -> Files.exists(host.container().root().resolve("var/slowed")));
            host.sh("systemctl kill --signal=KILL drover-guard");
            host.container().cutPower();
        });

        assertThat(cause).contains("the guard undid it");
        assertThat(host.container().reboots()).isZero();
    }

    private String rebootIntoAnOutage(String text) throws IOException {
        int reboots = host.container().reboots();
        String commit = host.start(ignition(files(file("/etc/motd", text))));
        World.await("the reboot").until(() -> host.container().reboots() > reboots);
        host.container().setApiServerAway(true);
        return commit;
    }

    private void awaitLogged(String text) {
        World.await(text)
                .pollInterval(Duration.ofSeconds(1))
                .atMost(Duration.ofMinutes(4))
                .ignoreExceptions()
                .until(() -> host.container().daemonLog().contains(text));
    }

    /** Returns the node's reason, which the commit's status must point to. */
    private String failsAndIsReverted(String bad, String good, Runnable meanwhile) {
        List<String> untouched = second.host().log();
        String commit = host.start(bad);
        meanwhile.run();
        String status = host.awaitEnd(commit);
        String cause = host.annotation(NodeAnnotations.REASON);
        System.out.println(status);
        assertThat(status).startsWith("failure").contains("worker-0");
        assertThat(cause).endsWith("the previous config is restored");
        int reboots = host.container().reboots();

        host.apply(good);

        assertThat(host.container().reboots()).isEqualTo(reboots);
        assertThat(second.host().log()).isEqualTo(untouched);
        assertNothingIsLeft();
        return cause;
    }

    private void assertNothingIsLeft() {
        assertThat(world.list(Kind.NODE))
                .noneMatch(node -> node.at("/spec/unschedulable").asBoolean());
        assertThat(
                        host.sh(
                                "find /etc /run /var/lib/drover -name 'drover-guard*' -o -name guard; pgrep -f 'guar[d][.]sh' || true"))
                .isEmpty();
    }

    private static String network(String policy) {
        return file(
                NETWORK_FILE,
                "[Match]\nName=lo\n[Link]\nActivationPolicy=" + policy
                        + "\n[Network]\nKeepConfiguration=yes\nAddress=127.0.0.1/8\n");
    }
}
