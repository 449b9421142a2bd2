package dev.drover.tests.install;

import static org.awaitility.Awaitility.await;

import dev.drover.sandbox.cluster.Access;
import dev.drover.sandbox.process.Disk;
import dev.drover.sandbox.process.Server;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * A Debian host in QEMU, with GRUB, containerd and a kubelet, and with Drover's image loaded. It can reach the API
 * server and the forge, and nothing else. It is emulated, so it needs no KVM.
 */
final class Guest implements AutoCloseable {
    static final String NAME = "vm-0";
    static final String FORGE_URL = "http://10.0.2.101:3000";

    private static final Duration BOOT = Duration.ofMinutes(15);

    private final Path work;
    private final int sshPort = Server.freePort();
    private final PowerSupply power;

    /** Boots it. Inside, the Service's address leads to the API server, and {@link #FORGE_URL} to the forge. */
    Guest(Path work, Path kubelet, Access access, String serviceIp, URI forge) {
        this.work = work;
        Path built = Project.cached("vm-disk", Project.cached("base-root"));
        Shell.run(
                "qemu-img",
                "create",
                "-f",
                "qcow2",
                "-F",
                "raw",
                "-b",
                built.resolve("disk.raw"),
                work.resolve("root.qcow2"));
        makeSeedDisk(built, kubelet, access, serviceIp);
        String network = String.join(
                ",",
                "user,id=net,restrict=on,ipv6=off",
                "hostfwd=tcp:127.0.0.1:" + sshPort + "-10.0.2.15:22",
                "guestfwd=tcp:10.0.2.100:6443-cmd:socat - TCP:127.0.0.1:"
                        + access.server().getPort(),
                "guestfwd=tcp:10.0.2.101:3000-cmd:socat - TCP:127.0.0.1:" + forge.getPort());
        // With -no-reboot QEMU ends at a reboot, which is how they are counted.
        power = new PowerSupply(
                Shell.logged(
                                work.resolve("qemu.log"),
                                "qemu-system-x86_64",
                                List.of("-accel", "tcg", "-cpu", "qemu64", "-m", 2048),
                                List.of("-nodefaults", "-display", "none", "-no-reboot", "-device", "virtio-rng-pci"),
                                List.of("-chardev", "file,id=log,path=console.log,append=on", "-serial", "chardev:log"),
                                List.of("-drive", "file=root.qcow2,if=virtio,cache=unsafe"),
                                List.of("-drive", "file=seed.raw,if=virtio,format=raw,cache=unsafe"),
                                List.of("-netdev", network, "-device", "virtio-net-pci,netdev=net,romfile="))
                        .directory(work.toFile()),
                0);
    }

    private void makeSeedDisk(Path built, Path kubelet, Access access, String serviceIp) {
        Path seed = Disk.folder(work.resolve("seed"));
        Shell.run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", work.resolve("key"));
        Shell.run("cp", work.resolve("key.pub"), seed.resolve("authorized_keys"));
        Shell.run("cp", kubelet, seed.resolve("kubelet"));

        Shell.run(
                Project.MACHINES.resolve("import-images.sh"),
                built,
                seed.resolve("containerd"),
                Project.RELEASE.resolve("base-image.tar"),
                Project.RELEASE.resolve("jib-image.tar"));
        Disk.write(seed.resolve("service.env"), "SERVICE_IP=" + serviceIp + "\n");
        access.through(URI.create("https://" + serviceIp)).writeKubeconfig(seed.resolve("kubeconfig"));
        Shell.run("mke2fs", "-q", "-t", "ext4", "-L", "seed", "-d", seed, work.resolve("seed.raw"), "4G");
    }

    void awaitBoot() {
        await("the guest answers")
                .atMost(BOOT)
                .pollInterval(Duration.ofSeconds(3))
                .failFast("QEMU has ended; see " + work.resolve("qemu.log"), power::hasFailed)
                .ignoreExceptions()
                .until(() -> sh("hostname").equals(NAME));
    }

    /** Runs a script inside, and returns its output. */
    String sh(String script) {
        return Shell.run(
                "ssh",
                "-F",
                "/dev/null",
                "-i",
                work.resolve("key"),
                "-p",
                sshPort,
                "-oBatchMode=yes",
                "-oConnectTimeout=60",
                "-oStrictHostKeyChecking=no",
                "-oUserKnownHostsFile=/dev/null",
                "root@127.0.0.1",
                script);
    }

    void cutPower() {
        power.cycle(power.process().toHandle());
    }

    /** What it has written to its serial console, over all boots. */
    String console() {
        return Shell.run("cat", "-v", work.resolve("console.log"));
    }

    int reboots() {
        return power.reboots();
    }

    @Override
    public void close() {
        power.close();
    }
}
