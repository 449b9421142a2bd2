package dev.drover.tests.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.model.node.NodeAnnotations;
import dev.drover.sandbox.cluster.Access;
import dev.drover.sandbox.cluster.ControlPlane;
import dev.drover.sandbox.cluster.Installation;
import dev.drover.sandbox.git.Clone;
import dev.drover.sandbox.git.Gitea;
import dev.drover.sandbox.process.Disk;
import dev.drover.sandbox.process.Resources;
import dev.drover.sandbox.process.Server;
import dev.drover.sandbox.program.Program;
import dev.drover.tests.harness.DroverProcess;
import dev.drover.tests.harness.World;
import dev.drover.tests.harness.Yaml;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * {@code mvn verify -Pvm}: deploy/builtin on a one-node cluster whose node is a QEMU guest with a real kubelet. The tests
 * share the guest, and each leaves it green.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class VmIT {
    private static final String ARGUMENT = "drover.test=one";
    private static final String DROP_ALL = "iptables -A OUTPUT -j DROP\n";
    private static final String RESTARTS = """
            apiVersion: operator.openshift.io/v1
            kind: MachineConfiguration
            metadata: {name: cluster}
            spec:
              nodeDisruptionPolicy:
                files:
                  - {path: /etc/firewall/live, actions: [{type: Restart, restart: {serviceName: firewall.service}}]}
                  - {path: /etc/systemd/system/kubelet.service.d/live.conf, actions: [{type: Restart, restart: {serviceName: kubelet.service}}]}
            """;
    private static final String FIREWALL = """
            mkdir /etc/firewall; cat >/etc/systemd/system/firewall.service <<'END'
            [Unit]
            Before=kubelet.service
            [Service]
            Type=oneshot
            RemainAfterExit=yes
            ExecStart=/bin/sh -c 'iptables -F OUTPUT; cat /etc/firewall/* | sh'
            [Install]
            WantedBy=multi-user.target
            END
            systemctl enable --now firewall.service
            """;

    private final Resources resources = new Resources();

    private Path dir;

    private Access admin;
    private Kubectl kubectl;
    private Gitea gitea;
    private Guest guest;
    private String repository;
    private Clone git;
    private DroverProcess reconciler;

    @BeforeAll
    void startCluster(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path folder) {
        dir = folder;
        System.out.println("Logs are in " + dir);
        admin = resources
                .add(ControlPlane.start(dir, dir, Map.of("disable-admission-plugins", "")))
                .admin();
        kubectl = new Kubectl(admin, dir);
        startBesideApiServer("kube-scheduler");
        startBesideApiServer(
                "kube-controller-manager",
                "--root-ca-file=" + Disk.write(dir.resolve("ca.crt"), admin.authority()),
                "--flex-volume-plugin-dir=" + dir.resolve("flex"),
                "--node-monitor-grace-period=10m",
                "--controllers=daemonset,deployment,replicaset,disruption,nodelifecycle,serviceaccount,root-ca-cert-publisher");
        gitea = resources.add(Gitea.start(dir.resolve("gitea")));
        String serviceIp = kubectl.run("get", "service", "kubernetes", "-o", "jsonpath={.spec.clusterIP}");
        guest = resources.add(new Guest(dir, kubernetesProgram("kubelet"), admin, serviceIp, gitea.url()));
        guest.awaitBoot();
        // The kubelet is the only one of this cluster, and its node is the guest: no pod can reboot anything else.
        assertThat(guest.sh("cat /sys/class/dmi/id/sys_vendor")).isEqualTo("QEMU");
        await("the guest is the only node")
                .untilAsserted(
                        () -> assertThat(nodes(".status.nodeInfo.bootID")).isEqualTo(bootId()));
        guest.sh("update-grub; " + FIREWALL);

        repository = gitea.createRepository("nodes", true);
        git = Clone.of(gitea.pushUrl(repository, gitea.admin()), dir.resolve("clone"));
        String start = git.write(
                        "policy.yaml",
                        Yaml.policy("patient", "{settle: 0s, progressDeadline: 1h, rateLimit: {rollouts: 1, per: 0s}}"))
                .write("disruption.yaml", RESTARTS)
                .push("Start");
        install();
        follow(gitea.url().toString(), repository);
        // For the reboots the reconciler runs outside, as it would on another node.
        reconciler = resources.add(startReconciler());
        awaitGreen(repository, start);
        assertThat(guest.reboots()).isZero();
    }

    @AfterAll
    void stop() {
        try (resources) {
            if (guest != null) {
                System.out.println(
                        kubectl.attempt("get", "pods,poolrollouts,events", "-A").out());
                System.out.println(guest.sh("tail -n 60 /var/log/pods/*/*/*.log || true"));
            }
        }
    }

    @Test
    @Order(1)
    void aPushedKernelArgumentIsBootedAfterOneRebootAndThenMadePermanent() {
        String firstBoot = bootId();

        awaitGreen(
                repository,
                git.write("arguments.yaml", Yaml.kernelArguments("50-arguments", "worker", ARGUMENT))
                        .push("Add a kernel argument"));

        assertThat(guest.sh("cat /proc/cmdline").split(" ")).containsOnlyOnce(ARGUMENT);
        assertThat(guest.sh("cat /boot/grub/grub.cfg")).contains(ARGUMENT);
        assertThat(guest.reboots()).isOne();
        assertThat(nodes(".status.nodeInfo.bootID")).isEqualTo(bootId()).isNotEqualTo(firstBoot);
        assertNothingIsLeft();
    }

    @Test
    @Order(2)
    void aPowerCycleBringsBackANodeThatAKernelArgumentHangs() {
        String hang = "rootdelay=86400";

        String cause = failsAndIsReverted("kernelArguments: [ignore_loglevel, " + hang + "]", "15m", 1, () -> {
            await("the boot that hangs").until(() -> guest.console().contains(hang));
            guest.cutPower();
        });

        assertThat(cause).contains("the boot with the new kernel arguments was never confirmed");
        assertThat(guest.sh("cat /proc/cmdline /boot/grub/grub.cfg"))
                .contains(ARGUMENT)
                .doesNotContain(hang);
    }

    @ParameterizedTest(name = "{0}")
    @Order(3)
    @MethodSource("fatalFiles")
    void aFileThatTakesTheNodeOutIsUndone(String path, String text, int reboots, String cause) {
        String spec = SingleHost.ignition(SingleHost.files(SingleHost.file(path, text)));

        assertThat(failsAndIsReverted(spec, "45s", reboots, () -> {})).contains(cause);
    }

    static Stream<Arguments> fatalFiles() {
        String noKubelet = "[Service]\nExecStart=\nExecStart=/seed/kubelet --no-such-flag\n";
        return Stream.of(
                Arguments.of("/etc/firewall/live", DROP_ALL, 0, "the guard undid it"),
                Arguments.of("/etc/systemd/system/kubelet.service.d/live.conf", noKubelet, 0, "kubelet.service"),
                Arguments.of("/etc/containerd/config.toml", "version = = 2\n", 2, "containerd.service"),
                Arguments.of("/etc/systemd/system/kubelet.service.d/boot.conf", noKubelet, 2, "kubelet.service"),
                Arguments.of("/etc/firewall/boot", DROP_ALL, 2, "the guard undid it"),
                Arguments.of(
                        "/etc/fstab",
                        "LABEL=root / ext4 defaults 0 0\n/nowhere /mnt ext4 defaults 0 0\n",
                        2,
                        "the guard undid it"));
    }

    /** Returns the node's reason. */
    private String failsAndIsReverted(String spec, String confirmWithin, int reboots, Runnable meanwhile) {
        kubectl.apply(Yaml.policy("trial", "confirmWithin: " + confirmWithin));
        int before = guest.reboots();
        String commit = git.write("bad.yaml", Yaml.machineConfig("60-bad", "worker", spec))
                .push("Break the node");
        meanwhile.run();
        await("the end of " + commit)
                .until(() -> gitea.statuses(repository, commit).stream()
                        .anyMatch(status -> status.matches("drover/test (failure|success).*")));
        String cause = nodes(".metadata.annotations." + NodeAnnotations.REASON.replace(".", "\\."));
        System.out.println(Instant.now() + " " + (guest.reboots() - before) + " reboots: " + cause);
        List<String> statuses = gitea.statuses(repository, commit);

        awaitGreen(repository, git.revert(commit));

        assertThat(statuses).noneMatch(status -> status.startsWith("drover/test success"));
        assertThat(cause).endsWith("the previous config is restored");
        assertThat(guest.reboots() - before).isEqualTo(reboots);
        assertNothingIsLeft();
        return cause;
    }

    private void assertNothingIsLeft() {
        assertThat(nodes(".spec.unschedulable")).isEmpty();
        assertThat(
                        guest.sh(
                                "find /etc/systemd /boot/grub /var/lib/drover -name 'drover-*' -o -name custom.cfg -o -name guard"))
                .isEmpty();
    }

    /** The commit needs the image's Kustomize. */
    @Test
    @Order(4)
    void theDeploymentTakesOverAsTheReconciler() {
        int reboots = guest.reboots();
        reconciler.close();
        follow(Guest.FORGE_URL, repository);
        kubectl.run("scale", "deployment/drover-reconciler", "-n", Installation.NAMESPACE, "--replicas=1");
        awaitGreen(
                repository,
                git.write(
                                "kustomization.yaml",
                                "resources: " + git.git("ls-files").lines().toList())
                        .push("Use Kustomize"));
        kubectl.run("rollout", "status", "deployment/drover-reconciler", "-n", Installation.NAMESPACE, "--timeout=5m");
        assertThat(guest.reboots()).isEqualTo(reboots);
    }

    /** The overlay as released, but with no reconciler yet, and with patient probes: an emulated machine is slow. */
    private void install() {
        Path overlay = Disk.write(Project.unpackRelease(dir).resolve("mine/kustomization.yaml"), """
                resources: [../deploy/builtin]
                replicas: [{name: drover-reconciler, count: 0}]
                patches:
                  - target: {kind: Deployment}
                    patch: |
                      - {op: replace, path: /spec/template/spec/containers/0/startupProbe/periodSeconds, value: 15}
                      - {op: replace, path: /spec/template/spec/containers/0/livenessProbe/failureThreshold, value: 180}
                """)
                .getParent();
        kubectl.run("apply", "-k", overlay);
        kubectl.run("wait", "--for=condition=Established", "crd", "--all");
        kubectl.run(
                "create",
                "secret",
                "generic",
                "drover-git",
                "-n",
                Installation.NAMESPACE,
                "--from-literal=username=" + gitea.admin().name(),
                "--from-literal=password=" + gitea.admin().token(),
                "--from-literal=token=" + gitea.admin().token());
    }

    private void follow(String forgeUrl, String repository) {
        kubectl.apply(Yaml.repository(forgeUrl + "/" + repository + ".git", """
                interval: 15s
                secretRef: {name: drover-git}
                forge: {kind: Gitea, secretRef: {name: drover-git}}
                """));
    }

    private DroverProcess startReconciler() {
        String token =
                kubectl.run("create", "token", "drover-reconciler", "-n", Installation.NAMESPACE, "--duration=4h");
        Path kubeconfig = admin.as(token).writeKubeconfig(dir.resolve("reconciler.kubeconfig"));
        return DroverProcess.start(dir, Map.of("KUBECONFIG", kubeconfig.toString()), "run", "--listen", "127.0.0.1:0");
    }

    private void awaitGreen(String repository, String commit) {
        await("a green " + commit)
                .failFast(() -> assertThat(gitea.statuses(repository, commit))
                        .noneMatch(status -> status.contains(" failure ")))
                .untilAsserted(() -> assertThat(gitea.statuses(repository, commit))
                        .anyMatch(status -> status.startsWith("drover/test success")));
    }

    private String nodes(String field) {
        return kubectl.run("get", "nodes", "-o", "jsonpath={.items[*]" + field + "}");
    }

    private String bootId() {
        return guest.sh("cat /proc/sys/kernel/random/boot_id");
    }

    private void startBesideApiServer(String program, String... flags) {
        resources.add(Server.start(
                program,
                Shell.process(
                        kubernetesProgram(program),
                        "--kubeconfig=" + kubectl.kubeconfig(),
                        "--secure-port=0",
                        "--leader-elect=false",
                        List.of(flags)),
                dir.resolve(program + ".log"),
                () -> true));
    }

    private static Path kubernetesProgram(String name) {
        Path program =
                Path.of(Shell.run("realpath", Program.KUBE_APISERVER.path())).resolveSibling(name);
        assertThat(program)
                .as(
                        "%s must be beside kube-apiserver, as in Kubernetes' server archive or conda-forge's kubernetes-server",
                        name)
                .isExecutable();
        return program;
    }

    private static ConditionFactory await(String what) {
        return World.await(what).pollInterval(Duration.ofSeconds(5)).atMost(Duration.ofMinutes(30));
    }
}
