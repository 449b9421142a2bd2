package dev.drover.tests.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.drover.sandbox.cluster.Access;
import dev.drover.sandbox.process.Disk;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A Debian host under systemd-nspawn, with the daemon installed as docs/install.md says for running it outside a pod. */
final class Container implements AutoCloseable {
    private static final int REBOOTED = 133;
    private static final Duration BOOT = Duration.ofMinutes(2);

    private final String name;
    private final Path root;
    private final Path outside;
    private final Process apiSocket;
    private final List<Process> otherSockets = new ArrayList<>();
    private final PowerSupply power;

    /**
     * Boots it, with the daemon not yet enabled. Its only way out is to the API server, at the same loopback port.
     */
    Container(String name, Path work, Path release, Access daemon) throws IOException {
        int apiPort = daemon.server().getPort();
        this.name = name;
        this.root = work.resolve(name);
        Shell.run("cp", "-a", Project.cached("base-root").resolve("root"), root);
        Path java =
                Project.cached("java-runtime", System.getProperty("java.home")).resolve("java");
        // The kernel is this machine's, and a container has no business setting it up.
        for (String unit : List.of("systemd-sysctl", "systemd-binfmt", "systemd-modules-load", "console-getty")) {
            Files.createSymbolicLink(root.resolve("etc/systemd/system/" + unit + ".service"), Path.of("/dev/null"));
        }
        write("etc/hostname", name + "\n");
        write("etc/drover/daemon.env", "JAVA_HOME=/opt/java\n");
        daemon.writeKubeconfig(root.resolve("etc/drover/kubeconfig"));
        write(
                "etc/systemd/system/drover-daemon.service",
                Files.readString(release.resolve("deploy/systemd/drover-daemon.service")));
        write(
                "etc/systemd/system/api.socket",
                "[Socket]\nListenStream=127.0.0.1:" + apiPort + "\n[Install]\nWantedBy=sockets.target\n");
        write(
                "etc/systemd/system/api.service",
                "[Service]\nExecStart=/lib/systemd/systemd-socket-proxyd /outside/api\n");

        outside = Files.createDirectory(work.resolve(name + ".sockets"));
        Path log = work.resolve(name + ".log");
        apiSocket = Shell.logged(
                        log, "socat", "UNIX-LISTEN:" + outside.resolve("api") + ",fork", "TCP:127.0.0.1:" + apiPort)
                .start();
        power = new PowerSupply(
                Shell.logged(
                        log,
                        Project.MACHINES.resolve("run-container.sh"),
                        root,
                        "--machine=" + name,
                        "--bind-ro=" + java + ":/opt/java",
                        "--bind-ro=" + release + ":/opt/drover",
                        "--bind=" + outside + ":/outside"),
                REBOOTED);
    }

    /** Its root, as this machine sees it. */
    Path root() {
        return root;
    }

    void write(String path, String text) {
        Disk.write(root.resolve(path), text);
    }

    void awaitBoot() {
        await(name + " has booted")
                .atMost(BOOT)
                .failFast(() -> assertThat(power.hasFailed()).as(this::console).isFalse())
                .ignoreExceptions()
                .untilAsserted(() -> {
                    assertThat(sh("systemctl is-system-running || true")).isIn("running", "degraded");
                });
    }

    /** The daemon reboots the host that it finds itself on, so this first makes sure which one that is. */
    void enableDaemon() {
        awaitBoot();
        assertThat(sh("systemd-detect-virt --container")).isEqualTo("systemd-nspawn");
        assertThat(sh("cat /etc/hostname")).isEqualTo(name);
        assertThat(sh("readlink /proc/self/ns/pid")).isNotEqualTo(Shell.run("readlink", "/proc/self/ns/pid"));
        sh("systemctl enable --now api.socket drover-daemon.service");
    }

    /** From outside, so that nothing on the host is to blame. */
    void setApiServerAway(boolean away) throws IOException {
        Files.move(outside.resolve(away ? "api" : "away"), outside.resolve(away ? "away" : "api"));
        apiSocket.descendants().forEach(ProcessHandle::destroy);
    }

    /** From the next boot on, the host reaches only an API server of its own: a copy of the test's, on the same etcd. */
    void runOwnApiServer(int port) throws IOException {
        ProcessHandle.Info server = ProcessHandle.current()
                .descendants()
                .map(ProcessHandle::info)
                .filter(info -> info.command().orElse("").contains("kube-apiserver"))
                .filter(info -> info.commandLine().orElse("").contains("--secure-port=" + port))
                .findFirst()
                .orElseThrow();
        List<String> flags = List.of(server.arguments().orElseThrow());
        String etcd = URI.create(flag(flags, "--etcd-servers=")).getAuthority();
        Shell.run("cp", server.command().orElseThrow(), root.resolve("usr/local/bin/kube-apiserver"));
        Shell.run(
                "sh",
                "-c",
                "mkdir \"$1\" && cp \"$0\"/*.crt \"$0\"/*.key \"$0\"/*.csv \"$1\"",
                flag(flags, "--cert-dir="),
                root.resolve("etc/apiserver"));
        otherSockets.add(Shell.process("socat", "UNIX-LISTEN:" + outside.resolve("etcd") + ",fork", "TCP:" + etcd)
                .start());
        write(
                "etc/systemd/system/etcd.socket",
                "[Socket]\nListenStream=" + etcd + "\n[Install]\nWantedBy=sockets.target\n");
        write(
                "etc/systemd/system/etcd.service",
                "[Service]\nExecStart=/lib/systemd/systemd-socket-proxyd /outside/etcd\n");
        write("etc/systemd/system/kube-apiserver.service", """
                [Service]
                ExecStart=/usr/local/bin/kube-apiserver %s
                KillSignal=SIGKILL
                [Install]
                WantedBy=multi-user.target
                """.formatted(
                        String.join(" ", flags).replace(flag(flags, "--cert-dir="), "/etc/apiserver")));
        sh("systemctl disable api.socket; systemctl enable etcd.socket kube-apiserver.service");
    }

    private static String flag(List<String> flags, String prefix) {
        return flags.stream()
                .filter(flag -> flag.startsWith(prefix))
                .findFirst()
                .orElseThrow()
                .substring(prefix.length());
    }

    void cutPower() {
        power.cycle(init());
        awaitBoot();
    }

    private ProcessHandle init() {
        return power.process()
                .descendants()
                .filter(process -> process.info().command().orElse("").endsWith("/systemd"))
                .findFirst()
                .orElseThrow(() -> new AssertionError(name + " is not running: " + console()));
    }

    /** Runs a script inside, and returns its output. */
    String sh(String script) {
        return Shell.run(
                "nsenter",
                "--target",
                init().pid(),
                "--all",
                "env",
                "-i",
                "PATH=/usr/sbin:/usr/bin",
                "sh",
                "-ec",
                script);
    }

    String name() {
        return name;
    }

    int reboots() {
        return power.reboots();
    }

    /** What the daemon and its guard have logged, over all boots. */
    String daemonLog() {
        return Shell.run(
                "journalctl",
                "--no-pager",
                "--directory",
                root.resolve("var/log/journal"),
                "--unit",
                "drover-daemon",
                "--unit",
                "drover-guard");
    }

    private String console() {
        return Shell.run("tail", "-n", "30", root + ".log");
    }

    @Override
    public void close() {
        power.close();
        apiSocket.descendants().forEach(ProcessHandle::destroy);
        apiSocket.destroy();
        otherSockets.forEach(Process::destroy);
    }
}
