package dev.drover.daemon.systemd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.drover.daemon.command.Script;
import dev.drover.daemon.directory.DirectoryHost;
import dev.drover.daemon.host.Accounts;
import dev.drover.daemon.host.Host;
import dev.drover.daemon.host.HostDisk;
import dev.drover.daemon.host.Unavailable;
import dev.drover.daemon.host.Units;
import dev.drover.model.effect.Content;
import dev.drover.model.effect.Owner;
import dev.drover.model.effect.PathEntry;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The commands that a real host is given. None is run. */
class SystemdHostTest {
    private final Script script = new Script();

    @TempDir
    private Path root;

    private HostDisk disk;
    private Units units;

    @BeforeEach
    void makeDisk() {
        disk = new DirectoryHost(root, () -> {}).disk();
        units = new Systemctl(script, disk, () -> Duration.ofSeconds(100).toNanos());
    }

    private void put(String path, String text) throws IOException {
        disk.write(new PathEntry.File(path, Content.of(text), 0644, Owner.ROOT));
    }

    @ParameterizedTest
    @CsvSource({
        "enabled,0,ENABLED",
        "disabled,1,DISABLED",
        "enabled-runtime,0,DISABLED",
        "static,0,STATIC",
        "masked,1,MASKED",
        "not-found,4,MISSING"
    })
    void readsEnablement(String state, int status, Units.Enablement expected) throws IOException {
        script.on("is-enabled", status, state + "\n", "");

        assertThat(units.enablement("x.service")).isEqualTo(expected);
    }

    @Test
    void anAliasAndAnIndirectUnitAreAsTheUnitsBehindThem() throws IOException {
        put("/usr/lib/systemd/system/a.service", "[Install]\nAlso=a.socket \\\n b.socket\n");
        disk.write(new PathEntry.Link(
                "/etc/systemd/system/alias.service", "/usr/lib/systemd/system/a.service", false, Owner.ROOT));
        script.on("alias.service", "alias")
                .on("a.service", "indirect")
                .on("a.socket", "enabled")
                .on("b.socket", "disabled")
                .on("b.socket", "enabled");

        assertThat(units.enablement("a.service")).isEqualTo(Units.Enablement.PARTLY_ENABLED);
        assertThat(units.enablement("alias.service")).isEqualTo(Units.Enablement.ENABLED);
    }

    @Test
    void aMissingUnitIsNotConfusedWithAMissingBus() throws IOException {
        script.on("is-enabled", 1, "", "Failed to get unit file state for x.service: No such file or directory")
                .on("is-enabled", 1, "", "Failed to connect to bus: No such file or directory");

        assertThat(units.enablement("x.service")).isEqualTo(Units.Enablement.MISSING);
        assertThatThrownBy(() -> units.enablement("x.service")).isInstanceOf(Unavailable.class);
    }

    @ParameterizedTest
    @CsvSource({
        "ActiveState=failed,FAILED",
        "ActiveState=inactive,FINE",
        "ActiveState=inactive ConditionTimestampMonotonic=5 ConditionResult=yes,STOPPED",
        "ActiveState=inactive ConditionTimestampMonotonic=5 ConditionResult=no WantedBy=up.target,FINE",
        "ActiveState=inactive WantedBy=up.target,NOT_STARTED",
        "ActiveState=inactive WantedBy=down.target,FINE",
        "ActiveState=inactive Job=12,STARTING",
        "ActiveState=activating SubState=auto-restart,STARTING",
        "ActiveState=active SubState=running ActiveEnterTimestampMonotonic=99000000,STARTING",
        "ActiveState=active SubState=running ActiveEnterTimestampMonotonic=90000000,FINE",
        "ActiveState=active SubState=running NRestarts=2 ActiveEnterTimestampMonotonic=90000000,STARTING",
        "ActiveState=active SubState=running NRestarts=2 ActiveEnterTimestampMonotonic=40000000,FINE",
        "ActiveState=failed LoadState=not-found,FINE"
    })
    void readsHealth(String properties, Units.Health expected) throws IOException {
        script.on("-- up.target", "ActiveState=active")
                .on("-- down.target", "ActiveState=inactive")
                .on("show", properties.replace(' ', '\n'));

        assertThat(units.statuses(List.of("x.service"), Duration.ZERO).get(0).health())
                .isEqualTo(expected);
    }

    @Test
    void actionsSuitTheStateOfTheUnit() throws IOException {
        script.on("-- gone.service", "LoadState=not-found\nActiveState=active")
                .on("-- never.service", "LoadState=not-found\nActiveState=inactive")
                .on("-- up.service", "LoadState=loaded\nActiveState=active");

        for (String unit : List.of("gone.service", "never.service", "up.service")) {
            units.restart(unit);
        }
        units.reload("never.service");
        units.reload("up.service");

        assertThat(script.lines())
                .filteredOn(line -> !line.contains("show"))
                .containsExactly(
                        "systemctl stop -- gone.service",
                        "systemctl reset-failed -- up.service",
                        "systemctl restart -- up.service",
                        "systemctl reload -- up.service");
    }

    @Test
    void aChangedUnitIsReadAgainBeforeItsRestart() throws IOException {
        script.on("show", "LoadState=loaded\nNeedDaemonReload=yes");

        units.restart("x.service");

        assertThat(script.lines()).containsSubsequence("systemctl daemon-reload", "systemctl restart -- x.service");
    }

    @Test
    void aTemplateCanBeEnabledOnlyIfItNamesAnInstance() throws IOException {
        script.on("is-enabled", 1, "disabled", "");
        put("/usr/lib/systemd/system/a@.service", "[Install]\nWantedBy=multi-user.target");
        put("/usr/lib/systemd/system/b@.service", "[Install]\nDefaultInstance=1");

        assertThat(units.enablement("a@.service")).isEqualTo(Units.Enablement.STATIC);
        assertThat(units.enablement("b@.service")).isEqualTo(Units.Enablement.DISABLED);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            authorizedkeysfile .ssh/authorized_keys %h/keys2           | /home/a/.ssh/authorized_keys /home/a/keys2
            authorizedkeysfile /etc/ssh/all /etc/ssh/%u.%U.%%          | /etc/ssh/a.7.%
            authorizedkeysfile .ssh/authorized_keys.d/*                | /home/a/.ssh/authorized_keys.d/ignition
            authorizedkeyscommand /usr/libexec/ssh-key-dir %u          | /home/a/.ssh/authorized_keys.d/ignition
            authorizedkeysfile none                                    | ''
            """)
    void sshdIsAskedWhereItLooksAndAgainWhenItsConfigChanges(String setting, String files) throws IOException {
        put("/usr/sbin/sshd", "");
        script.on("sshd -T -C user=a,", "port 22\n" + setting + "\n");
        Accounts.User user = new Accounts.User("a", new Owner("7", "7"), "/home/a");
        Host host = host();

        assertThat(String.join(" ", host.authorizedKeysFiles(user))).isEqualTo(files);
        host.authorizedKeysFiles(user);
        put("/etc/ssh/sshd_config.d/new.conf", "x");
        host.authorizedKeysFiles(user);

        assertThat(script.lines()).hasSize(2);
    }

    @Test
    void anInhibitorHoldsTheRebootAndAnOldSystemdDoesWithoutTheCheck() throws IOException {
        script.on("--check-inhibitors", 1, "", "Operation inhibited by \"backup\"")
                .on("--check-inhibitors", 1, "", "systemctl: unrecognized option '--check-inhibitors=yes'");

        assertThatThrownBy(() -> host().reboot("why")).hasMessageContaining("inhibited by \"backup\"");
        assertThat(script.lines()).doesNotContain("systemctl reboot");
        host().reboot("why");
        assertThat(script.lines()).endsWith("systemctl reboot");
    }

    @Test
    void theReasonReachesTheHostsLogBeforeTheReboot() throws IOException {
        host().reboot("Rebooting to apply a");

        assertThat(script.lines())
                .containsExactly(
                        "systemd-cat --identifier=drover --priority=notice",
                        "journalctl --sync",
                        "systemctl reboot --check-inhibitors=yes");
        assertThat(script.commands().get(0).input().text()).isEqualTo("Rebooting to apply a\n");
    }

    @Test
    void aPasswordHashIsInNoArgumentAndCannotNameAnotherUser() throws IOException {
        host().setPasswordHash("core", Content.of("$6$hash"));
        assertThatThrownBy(() -> host().setPasswordHash("core", Content.of("x\nroot:y")))
                .hasMessageNotContaining("root:y");

        assertThat(script.lines()).containsExactly("chpasswd --encrypted");
        assertThat(script.commands().get(0).input().text()).isEqualTo("core:$6$hash\n");
    }

    @Test
    void labelsAreRestoredOnlyWhereSelinuxRuns() throws IOException {
        Host host = host();
        host.relabel(List.of("/etc/before"));
        host.disk().write(new PathEntry.File("/sys/fs/selinux/enforce", Content.of("1"), 0644, Owner.ROOT));
        host.relabel(List.of("/etc/a", "/etc/b"));

        assertThat(script.lines()).containsExactly("restorecon -i -- /etc/a /etc/b");
    }

    @Test
    void aPlainDirectoryIsNoRealHost() {
        assertThatThrownBy(() -> SystemdHost.open(root))
                .hasMessageContaining("is not the root of a system that runs systemd");
    }

    private Host host() throws IOException {
        return new SystemdHost(disk, script);
    }

    @Test
    void needsRestartingAsksForARebootOnlyInItsOwnWords() throws IOException {
        SystemdHost host = new SystemdHost(disk, script);
        assertThat(host.needsRestarting()).isFalse();
        put("/usr/bin/dnf", "");
        script.on("needs-restarting -r", 0, "Reboot should not be necessary.", "")
                .on("needs-restarting -r", 1, "  * kernel\n\nReboot is required to fully utilize these updates.", "")
                .on("needs-restarting -r", 1, "", "No such command: needs-restarting.");

        assertThat(host.needsRestarting()).isFalse();
        assertThat(host.needsRestarting()).isTrue();
        assertThatThrownBy(host::needsRestarting).hasMessageContaining("No such command");
    }
}
