package dev.drover.daemon.packages;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.drover.daemon.command.HostCommand;
import dev.drover.daemon.command.ProcessRunner;
import dev.drover.daemon.command.Script;
import dev.drover.daemon.directory.DirectoryHost;
import dev.drover.daemon.host.HostDisk;
import dev.drover.daemon.host.KernelCommandLine;
import dev.drover.daemon.host.OperatingSystem;
import dev.drover.daemon.host.OsChange;
import dev.drover.daemon.host.RunningKernel;
import dev.drover.daemon.host.Unavailable;
import dev.drover.daemon.host.Unsatisfiable;
import dev.drover.model.change.KernelArguments;
import dev.drover.model.effect.Content;
import dev.drover.model.effect.Owner;
import dev.drover.model.effect.PathEntry;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The commands that package hosts are given. None is run. */
class PackageSystemTest {
    private static final String APT = "apt-get install --yes --quiet --no-install-recommends --no-remove ";

    private final Script script = new Script();
    private HostDisk disk;

    @BeforeEach
    void makeDisk(@TempDir Path root) {
        disk = new DirectoryHost(root, () -> {}).disk();
    }

    @Test
    void aptRefreshesItsListsOnlyIfTheDownloadFailsAndInstallsOffline() throws IOException {
        script.on("dpkg-query", "present installed\nhalf half-configured\n")
                .on("--simulate", "Conf half (1)\n")
                .on("--download-only", 100, "", "E: 404")
                .on("--download-only", "");
        OsChange change = packages(List.of("half", "present"), List.of());

        debian().fetch(change);
        debian().apply(change);

        assertThat(script.work())
                .containsExactly(
                        APT + "--download-only -- half",
                        "apt-get update --quiet",
                        APT + "--download-only -- half",
                        APT + "--no-download -- half");
    }

    @Test
    void aSwapDownloadsDespiteTheOldPackageButTheInstallRemovesNothing() throws IOException {
        script.on("dpkg-query", "chrony installed\n")
                .on("--simulate", "Remv chrony [1]\nInst ntpsec (1)\nConf ntpsec (1)\n");
        OsChange swap = packages(List.of("ntpsec"), List.of("chrony"));

        debian().fetch(swap);
        debian().apply(swap);

        assertThat(script.work())
                .containsExactly(
                        "apt-get install --yes --quiet --no-install-recommends --download-only -- ntpsec",
                        "dpkg --remove -- chrony",
                        APT + "--no-download -- ntpsec");
    }

    @Test
    void anInstallThatWouldRemoveAPackageUnannouncedIsNotTried() {
        script.on("--simulate", "Remv theirs [1]\nConf tool (1)\n");

        assertThatThrownBy(() -> debian().fetch(packages(List.of("tool"), List.of())))
                .isInstanceOf(Unsatisfiable.class)
                .hasMessage("installing tool would remove theirs");
    }

    @Test
    void aNameIsUnknownOnlyOnceEverySourceHasAnswered() throws IOException {
        script.on("--simulate", 100, "", "E: Unable to locate package tool")
                .on("update", 100, "", "E: 503")
                .on("update", "");

        assertThatThrownBy(() -> debian().resolve(List.of("tool"))).isInstanceOf(Unavailable.class);
        assertThat(debian().resolve(List.of("tool")).unknown()).containsExactly("tool");
    }

    @Test
    void onlyTheDependenciesThatDroverBroughtGoWithAPackage() throws IOException {
        String before = "orphan installed\n";
        script.on("dpkg-query", before)
                .on("dpkg-query", before)
                .on("dpkg-query", before + "tool installed\nlib installed\nshared installed\n")
                .on("autoremove", "Remv orphan [1]\nRemv lib:amd64 [2]\n");
        debian().apply(packages(List.of("tool"), List.of()));

        debian().apply(packages(List.of(), List.of("tool", "never-installed")));

        assertThat(script.work()).endsWith("dpkg --remove -- tool", "dpkg --remove -- lib");
    }

    @Test
    void anInstallThatAPowerCutInterruptedIsFinishedFirst() throws IOException {
        script.on("--no-download", 100, "", "E: dpkg was interrupted").on("--no-download", "");

        debian().apply(packages(List.of("tool"), List.of()));

        assertThat(script.work())
                .endsWith("dpkg --force-confdef --force-confold --configure --pending", APT + "--no-download -- tool");
    }

    @Test
    void aHeldLockIsNoFailure() {
        script.on("--no-download", 100, "", "E: Could not get lock /var/lib/dpkg/lock-frontend");

        assertThatThrownBy(() -> debian().apply(packages(List.of("tool"), List.of())))
                .isInstanceOf(Unavailable.class);
    }

    @Test
    void aPackageThatOthersNeedIsNotRemoved() throws IOException {
        script.on("--query", "old\n").on("--test", 1, "", "old is needed by (installed) theirs");

        assertThat(with("/usr/bin/dnf").obstacles(packages(List.of(), List.of("old"))))
                .singleElement()
                .asString()
                .contains("cannot remove old", "needed by (installed) theirs");
    }

    @Test
    void dnfDownloadsFirstAndInstallsOffline() throws IOException {
        script.on("--query", "old\n").on("--assumeno", 1, """
                Installing:
                 krb5-workstation
                           x86_64  1.21-1  base  500 k
                 libkadm5  x86_64  1.21-1  base   80 k
                     replacing  old.x86_64 1-1
                Transaction Summary
                """, "Operation aborted.");
        OperatingSystem os = with("/usr/bin/dnf");
        OsChange change = packages(os.packagesOf("kerberos"), List.of("old"));

        assertThat(os.resolve(change.install()).displaced()).containsExactly("old");
        os.fetch(change);
        os.apply(change);

        assertThat(script.work().stream().map(line -> line.replaceAll(" --setopt\\S+", "")))
                .endsWith(
                        "dnf --assumeyes install --allowerasing --downloadonly krb5-workstation libkadm5",
                        "rpm --erase --allmatches -- old",
                        "dnf --assumeyes install --cacheonly krb5-workstation libkadm5");
    }

    @Test
    void grubbyKeepsTheHostsOtherValuesOfAKey() throws IOException {
        script.on(
                "--info", "index=0\nkernel=\"/boot/vmlinuz\"\nargs=\"ro console=tty0 old=1 quiet\"\nroot=\"UUID=1\"\n");

        with("/usr/sbin/grubby")
                .apply(arguments(
                        List.of("console=ttyS0", "hugepages=4", "hugepages=4"),
                        List.of("old=1", "console=ttyS0", "hugepages=4")));

        assertThat(script.commands().get(1).arguments())
                .containsExactly(
                        "grubby",
                        "--update-kernel=ALL",
                        "--remove-args=console hugepages old",
                        "--args=console=tty0 console=ttyS0 hugepages=4 hugepages=4");
    }

    @Test
    void theGrubDropInSurvivesTheShellThatSourcesIt() throws IOException {
        List<String> words = List.of("quiet", "memmap=4G$0x100", "dyndbg=\"file a.c +p\"", "x=`id`;y");
        debian().apply(arguments(words, words));

        String sourced = ProcessRunner.here()
                .run(HostCommand.quick("sh")
                        .reading(Content.of("GRUB_CMDLINE_LINUX_DEFAULT=own\n" + disk.text(GrubDropIn.FILE)
                                + "printf %s \"$GRUB_CMDLINE_LINUX_DEFAULT\"")));
        assertThat(sourced).isEqualTo("own quiet 'memmap=4G$0x100' 'dyndbg=file a.c +p' 'x=`id`;y'");
        assertThat(new KernelCommandLine(words, words)
                        .isIn(KernelArguments.words(
                                List.of("ro quiet memmap=4G$0x100 \"dyndbg=file a.c +p\" x=`id`;y"))))
                .isTrue();

        debian().apply(arguments(List.of(), words));
        assertThat(disk.exists(GrubDropIn.FILE)).isFalse();
        assertThat(script.work()).containsExactly("update-grub", "update-grub");
    }

    @ParameterizedTest
    @CsvSource({
        "'',ext2,false,true",
        "'',xfs,false,true",
        "lvm,ext2,false,false",
        "'',btrfs,false,false",
        "'',ext2,true,false"
    })
    void argumentsAreBootedOnceOnlyWhereGrubCanClearItsFlag(
            String abstraction, String fs, boolean ownHook, boolean expected) throws IOException {
        OperatingSystem os = debian();
        disk.write(
                new PathEntry.File("/boot/grub/grub.cfg", Content.of("load_env\nsource custom.cfg"), 0600, Owner.ROOT));
        with(ownHook ? "/boot/grub/custom.cfg" : "/boot/other");
        script.on("--target=abstraction", abstraction + "\n").on("--target=fs", fs + "\n");

        assertThat(os.canBootOnce()).isEqualTo(expected);
    }

    @Test
    void bootingOnceLeavesThePermanentArgumentsAlone() throws IOException {
        debian().apply(arguments(List.of("old"), List.of("old")));
        String permanent = disk.text(GrubDropIn.FILE);

        debian().bootOnce(new KernelCommandLine(List.of("new"), List.of("old", "new")));

        assertThat(disk.text(GrubDropIn.FILE)).isEqualTo(permanent);
        assertThat(script.work()).containsExactly("update-grub", "grub-mkconfig --output=/boot/grub/drover-trial.cfg");
    }

    @Test
    void whatAHostHasNoToolForIsRefused() throws IOException {
        OsChange all = new OsChange(
                List.of("vim-"),
                List.of(),
                Optional.of(new KernelCommandLine(List.of("a=(b)"), List.of())),
                Optional.of("image"),
                Optional.of("realtime"));

        assertThat(String.join("\n", with().obstacles(all)))
                .contains(
                        "\"vim-\" is not",
                        "osImageURL needs",
                        "kernelType needs",
                        "extensions need",
                        "kernel arguments need");
        assertThat(with("/usr/sbin/grubby").obstacles(all))
                .contains("the host's boot loader cannot be given the kernel argument a");
    }

    private OperatingSystem debian() throws IOException {
        return with("/usr/bin/apt-get", "/etc/debian_version", "/usr/sbin/update-grub", "/boot/grub/grub.cfg");
    }

    private OperatingSystem with(String... files) throws IOException {
        for (String file : files) {
            disk.write(new PathEntry.File(file, Content.EMPTY, 0644, Owner.ROOT));
        }
        return PackageSystem.detect(disk, script, new RunningKernel(disk));
    }

    private static OsChange packages(List<String> install, List<String> remove) {
        return new OsChange(install, remove, Optional.empty(), Optional.empty(), Optional.empty());
    }

    private static OsChange arguments(List<String> wanted, List<String> added) {
        return new OsChange(
                List.of(),
                List.of(),
                Optional.of(new KernelCommandLine(wanted, added)),
                Optional.empty(),
                Optional.empty());
    }
}
