package dev.drover.daemon.update;

import static dev.drover.daemon.update.Configs.config;
import static dev.drover.daemon.update.Configs.ignition;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.model.change.Action;
import dev.drover.model.change.DisruptionPolicy;
import dev.drover.model.effect.Content;
import dev.drover.model.effect.Owner;
import dev.drover.model.effect.PathEntry;
import dev.drover.model.effect.SecretReference;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A node is Done only when the change is in force, and refuses by name what cannot be. */
class InForceTest {
    private static final String WANTED = "WantedBy=multi-user.target";

    private final Rig node = new Rig();

    private static String units(String entries) {
        return ignition("systemd: {units: [" + entries + "]}");
    }

    private void onChange(String path, Action... actions) {
        node.cluster.policy = new DisruptionPolicy(Map.of(path, List.of(actions)), Map.of(), List.of());
    }

    private List<String> enabled() throws IOException {
        return node.host.disk().list("/etc/systemd/system/multi-user.target.wants");
    }

    private void assertRefused(String cause) {
        assertThat(node.state()).isEqualTo("Unreconcilable");
        assertThat(node.reason()).contains(cause);
        assertThat(node.writes).allMatch(call -> call.contains("/var/lib/drover"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"restart", "reload"})
    void anActionOnAUnitThatTheHostLacksIsRefused(String verb) {
        onChange(
                "/etc/chrony.conf",
                verb.equals("reload") ? new Action.Reload("chrony.service") : new Action.Restart("chrony.service"));

        node.roll("a", config().file("/etc/chrony.conf", "x"));

        assertRefused(verb + " chrony.service, which the host does not have");
    }

    @Test
    void aUnitThatTheUpdateBringsIsRestartedAndOneThatItRemovesIsStopped() {
        node.cluster.policy = new DisruptionPolicy(
                Map.of(), Map.of("x.service", List.of(new Action.Restart("x.service"))), List.of());

        node.roll("a", config().service("x.service", "/bin/x")).roll("empty", config());

        assertThat(node.state()).isEqualTo("Done");
        assertThat(node.host.log()).containsSubsequence("restart x.service", "stop x.service");
    }

    @ParameterizedTest
    @CsvSource({
        "/etc/kubernetes/credential-providers/a,kubelet.service,rke2-agent.service,restart rke2-agent.service",
        "/etc/kubernetes/credential-providers/a,kubelet.service,other.service,reboot",
        "/etc/containers/policy.json,crio.service,k3s.service,restart k3s.service",
        "/etc/containers/policy.json,crio.service,other.service,restart containerd.service",
        "/etc/containers/policy.json,other.service,k3s.service,reload crio.service"
    })
    void aDefaultActionFallsBackToTheHostsEquivalentOrAReboot(String path, String lacks, String has, String action)
            throws IOException {
        node.host.disk().remove("/usr/lib/systemd/system/" + lacks);
        node.putUnit(has, WANTED);

        node.roll("a", config().file(path, "x"));

        assertThat(node.host.log().get(1)).startsWith(action);
    }

    @ParameterizedTest
    @CsvSource({"k3s.service,k3s-agent.service", "k3s-agent.service,k3s.service", "containerd.service,k3s.service"})
    void aPolicysOwnRestartGoesToTheHostsEquivalent(String named, String has) throws IOException {
        node.host.disk().remove("/usr/lib/systemd/system/" + named);
        node.putUnit(has, WANTED);
        onChange("/etc/a", new Action.Restart(named));

        node.roll("a", config().file("/etc/a", "x"));

        assertThat(node.host.log()).containsExactly("boot", "restart " + has);
    }

    @Test
    void whatSshdQuotesOfAFileFromASecretIsHiddenEvenAfterARestart() {
        Content value = Content.ofSecret(
                new SecretReference("ssh", "config"),
                "salt",
                Content.of("Hunter2 yes\n").bytes());
        String path = "/etc/ssh/sshd_config.d/50.conf";
        node.sshdProblem = () -> Optional.of(path + ": line 1: Bad configuration option: hunter2")
                .filter(problem -> Files.exists(node.root.resolve(path.substring(1))));

        AtomicInteger kills = new AtomicInteger();
        node.afterWrite = call -> {
            if (call.equals("write " + path) && kills.compareAndSet(0, 1)) {
                throw new Rig.Killed();
            }
        };

        node.roll("a", config().entry(new PathEntry.File(path, value, 0644, Owner.ROOT)));

        assertThat(kills).hasValue(1);
        assertThat(node.reason())
                .contains(path, "Bad configuration option: <hidden>")
                .doesNotContain("hunter2");
    }

    @Test
    void aDefaultActionFallsBackFromAUnitThatTheHostHasMasked() throws IOException {
        node.host
                .disk()
                .write(new PathEntry.Link("/etc/systemd/system/kubelet.service", "/dev/null", false, Owner.ROOT));
        node.putUnit("k3s.service", WANTED);
        node.roll("a", config().file("/etc/kubernetes/credential-providers/a", "x"));

        assertThat(node.host.log()).containsExactly("boot", "restart k3s.service");
    }

    @Test
    void aRestartThatKillsTheDaemonIsMadeOnce() {
        onChange(
                "/etc/a",
                new Action.Reload("sshd.service"),
                new Action.Restart("containerd.service"),
                new Action.Restart("kubelet.service"));
        node.afterWrite = call -> {
            if (call.startsWith("restart")) {
                throw new Rig.Killed();
            }
        };

        assertThat(node.roll("a", config().file("/etc/a", "x")).state()).isEqualTo("Done");
        assertThat(node.host.log())
                .containsExactly(
                        "boot", "reload sshd.service", "restart containerd.service", "restart kubelet.service");
    }

    @Test
    void aRestartThatWasNotedButNeverAskedForIsStillMade() {
        onChange("/etc/a", new Action.Restart("kubelet.service"));
        AtomicInteger kills = new AtomicInteger(3);
        node.beforeWrite = call -> {
            if (call.startsWith("restart") && kills.getAndDecrement() > 0) {
                throw new Rig.Killed();
            }
        };

        assertThat(node.roll("a", config().file("/etc/a", "x")).host.log())
                .containsExactly("boot", "restart kubelet.service");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {name: chrony.service, enabled: true}  | cannot enable chrony.service: the host has no such unit
            {name: masked.service, enabled: true}  | cannot enable masked.service: it is masked
            {name: ssh.service, enabled: true}     | cannot enable ssh.service: it is an alias; name sshd.service
            """)
    void whatCannotBeEnabledIsRefusedByName(String unit, String cause) throws IOException {
        node.host
                .disk()
                .write(new PathEntry.Link("/etc/systemd/system/masked.service", "/dev/null", false, Owner.ROOT));
        node.host
                .disk()
                .write(new PathEntry.Link("/usr/lib/systemd/system/ssh.service", "sshd.service", false, Owner.ROOT));

        node.roll("a", units(unit));

        assertRefused(cause);
    }

    @Test
    void aUnitCanBeUnmaskedOrBroughtByAPackageAndEnabledInOneUpdate() throws IOException {
        node.host.disk().write(new PathEntry.Link("/etc/systemd/system/kdump.service", "/dev/null", false, Owner.ROOT));

        node.roll(
                "a",
                "extensions: [usbguard], "
                        + units(
                                "{name: kdump.service, mask: false, enabled: true}, {name: usbguard.service, enabled: true}"));

        assertThat(node.host.log()).contains("start kdump.service", "start usbguard.service");
    }

    @Test
    void aUnitThatThePackageDoesNotBringAfterAllFailsTheUpdateWithNoReboot() throws IOException {
        node.roll("a", "extensions: [usbguard], " + units("{name: usbgaurd.service, enabled: true}"));

        assertThat(node.reason()).contains("cannot enable usbgaurd.service: it is missing");
        assertThat(node.host.reboots()).isZero();
    }

    @Test
    void aUnitThatInstallsOnlyOthersEnablesThem() throws IOException {
        node.putUnit("app.service", "Also=app.socket");
        node.putUnit("app.socket", WANTED);

        node.roll("a", units("{name: app.service, enabled: true}"));
        assertThat(enabled()).containsExactly("app.socket");

        node.roll("empty", config());
        assertThat(enabled()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRevertLeavesAlsoUnitsAsTheyWere(boolean enable) throws IOException {
        node.putUnit("app.service", WANTED);
        node.putUnit("app.socket", WANTED);
        node.host.units().setEnabled(enable ? "app.socket" : "app.service", true);
        node.putUnit("app.service", WANTED + "\nAlso=app.socket");
        List<String> before = enabled();

        node.roll("a", units("{name: app.service, enabled: " + enable + "}"));
        assertThat(enabled()).hasSize(enable ? 2 : 0);

        node.roll("empty", config());
        assertThat(enabled()).isEqualTo(before);
    }

    @Test
    void anAlsoUnitOfAUnitThatStaysEnabledStaysToo() throws IOException {
        node.putUnit("a.service", WANTED + "\nAlso=shared.socket");
        node.putUnit("b.service", WANTED + "\nAlso=shared.socket");
        node.putUnit("shared.socket", WANTED);

        node.roll("a", units("{name: a.service, enabled: true}, {name: b.service, enabled: true}"));
        node.roll("b", units("{name: b.service, enabled: true}"));

        assertThat(enabled()).containsExactly("b.service", "shared.socket");
    }

    @Test
    void anAlsoUnitThatTheConfigDisablesIsDisabled() throws IOException {
        node.putUnit("app.service", WANTED + "\nAlso=app.socket");
        node.putUnit("app.socket", WANTED);

        node.roll("a", units("{name: app.service, enabled: true}, {name: app.socket, enabled: false}"));

        assertThat(node.state()).isEqualTo("Done");
        assertThat(enabled()).containsExactly("app.service");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            kernelArguments: {shouldExist: [nosmt]}                       | lacks the kernel argument nosmt
            kernelArguments: {shouldNotExist: [rw]}                       | has the kernel argument rw
            passwd: {groups: [{name: ops}]}                               | group ops differs
            passwd: {groups: [{name: core, gid: 7}]}                      | group core differs
            passwd: {users: [{name: core, shell: /bin/zsh}]}              | the shell of user core differs
            passwd: {users: [{name: core, groups: [root]}]}               | the membership in root of user core differs
            passwd: {users: [{name: core, shouldExist: false}]}           | the existence of user core differs
            storage: {filesystems: [{device: /dev/sdb, format: xfs}]}     | the filesystem on /dev/sdb differs
            storage: {disks: [{device: /dev/sdb, partitions: [{label: data}]}]} | partition data of /dev/sdb differs
            storage: {luks: [{name: data, device: /dev/sdb}]}             | luks volume data differs
            """)
    void whatOnlyAnInstallerCanDoIsRefusedInAFirstConfig(String section, String cause) throws IOException {
        node.roll("a", ignition(section));

        assertRefused(cause);
    }

    @Test
    void whatTheInstallerHasDoneIsAccepted() throws IOException {
        node.put("/dev/disk/by-partlabel/data", "");

        node.roll("a", ignition("""
                kernelArguments: {shouldExist: [rw], shouldNotExist: [nosmt]},
                storage: {disks: [{device: /dev/sdb, partitions: [{label: data}]}]},
                passwd: {groups: [{name: core, gid: 1000}, {name: ops, shouldExist: false}],
                  users: [{name: core, uid: 1000, shell: /bin/bash, primaryGroup: core}, {name: gone, shouldExist: false}]}"""));

        assertThat(node.reason()).isEmpty();
        assertThat(node.cluster.now().looksFinished()).isTrue();
    }

    @Test
    void packagesAreFetchedOnceTheirSourceKeyAndCaAreInPlace() {
        node.roll(
                "a",
                config().extensions("app")
                        .file(
                                "/etc/apt/sources.list.d/app.list",
                                "deb [signed-by=/opt/app.gpg] https://example.org/ ./")
                        .file("/opt/app.gpg", "key")
                        .file("/usr/local/share/ca-certificates/app.crt", "ca")
                        .file("/etc/app.conf", "x"));

        assertThat(node.writes.stream().map(call -> call.replaceFirst(" OsChange.*", "")))
                .containsOnlyOnce("fetch")
                .containsSubsequence(
                        "write /etc/apt/sources.list.d/app.list",
                        "write /opt/app.gpg",
                        "fetch",
                        "apply",
                        "write /etc/app.conf");
        assertThat(node.host.log()).containsSubsequence("update-trust", "fetch app");
    }

    /** A package host has the user at once, and an image host only after the boot. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anOwnerAndAUnitMayComeWithAPackage(boolean onlyAtBoot) throws IOException {
        node.imageHost = onlyAtBoot;
        node.afterWrite = call -> {
            if (call.startsWith(onlyAtBoot ? "reboot" : "apply")) {
                node.put("/usr/lib/passwd", "app:x:900:900::/:/bin/false\n");
                node.putUnit("app-agent.service", WANTED);
            }
        };
        String spec = "extensions: [app], " + ignition("""
                storage: {files: [{path: /etc/app.key, user: {name: app}, contents: {source: 'data:,x'}}]},
                systemd: {units: [{name: app-agent.service, enabled: true}]}""");

        assertThat(node.roll("a", spec).roll("renamed", spec).state()).isEqualTo("Done");

        assertThat(node.host.disk().read("/etc/app.key").orElseThrow().owner()).isEqualTo(new Owner("900", "0"));
        assertThat(enabled()).containsExactly("app-agent.service");
        assertThat(node.host.log()).anyMatch(line -> line.endsWith("start app-agent.service"));
        assertThat(node.host.reboots()).isEqualTo(1);
    }
}
