package dev.drover.tests.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.sandbox.git.Clone;
import dev.drover.tests.harness.Kind;
import dev.drover.tests.harness.OnCluster;
import dev.drover.tests.harness.World;
import dev.drover.tests.harness.Yaml;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** {@code mvn verify -Phosts}: the released daemon, under its systemd unit, on three real systemd hosts. */
@OnCluster
class HostsIT {
    private static final String KEY =
            "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl ops";
    private static final String RESTART_ONLY = """
            apiVersion: operator.openshift.io/v1
            kind: MachineConfiguration
            metadata: {name: cluster}
            spec:
              nodeDisruptionPolicy:
                files:
                  - path: /etc/greeter
                    actions: [{type: Restart, restart: {serviceName: greeter.service}}]
            """;
    private static final String FIXTURES = """
            extensions: [jq]
            config:
              ignition: {version: 3.4.0}
              passwd:
                users: [{name: root, passwordHash: "$6$salt$hash", sshAuthorizedKeys: ["%s"]}]
              storage:
                files:
                  - {path: /etc/issue, mode: 0640, overwrite: true, group: {name: adm}, contents: {source: "data:,managed"}}
                links:
                  - {path: /etc/issue.link, target: /etc/issue}
              systemd:
                units:
                  - name: greeter.service
                    enabled: true
                    contents: |
                      [Service]
                      Type=oneshot
                      RemainAfterExit=yes
                      ExecStart=/bin/cp /etc/greeter/greeting /run/greeting
                      [Install]
                      WantedBy=multi-user.target
                  - name: dbus.service
                    dropins: [{name: 10-test.conf, contents: "[Service]\\nNice=3\\n"}]
                  - {name: ssh.service, mask: true}
            """.formatted(KEY);
    /**
     * Every path's type, mode, owner, target and content, and every package. Left out is what chpasswd keeps of its own:
     * the day of the last change, and its backup.
     */
    private static final String INVENTORY = """
            find /etc /root -printf '%p %y %m %u:%g %l\\n' | sort
            find /etc /root -type f ! -name shadow ! -name shadow- -exec sha256sum {} + | sort -k2
            cut -d: -f1,2,4- /etc/shadow
            dpkg-query --show
            """;

    private final List<Container> hosts = new ArrayList<>();

    @BeforeEach
    void boot(World world) throws IOException {
        Path release = Project.unpackRelease(world.dir());
        for (String name : List.of("worker-0", "worker-1", "worker-2")) {
            world.addBareNode(name);
            hosts.add(world.closeAfterTest(new Container(
                    name, world.dir(), release, world.installation().daemon(name))));
        }
        hosts.forEach(Container::enableDaemon);
    }

    @AfterEach
    void showLogs() {
        hosts.forEach(host -> System.out.println(host.daemonLog()));
    }

    @Test
    void aPushARestartAndARevertReachRealHosts(World world) {
        Clone git = world.git();
        String start = git.write("disruption.yaml", RESTART_ONLY).push("Start");
        world.follow();
        world.apply(Yaml.policy("brief", "verify: {stableFor: 1s}"));
        world.spawnAs(world.installation().reconciler(), "run", "--listen", "127.0.0.1:0");
        awaitGreen(world, start);
        everyHostHasRebooted(0);
        Map<Container, String> originals =
                hosts.stream().collect(Collectors.toMap(host -> host, host -> host.sh(INVENTORY)));

        awaitGreen(
                world,
                git.write("fixtures.yaml", Yaml.machineConfig("50-fixtures", "worker", FIXTURES))
                        .write("greeting.yaml", greeting("hello"))
                        .push("Configure the workers"));
        everyHostHasRebooted(1);
        everyHostSays("cat /run/greeting", "hello");
        everyHostSays("jq -n 6*7", "42");
        everyHostSays("stat -Lc '%a %U:%G' /etc/issue.link; cat /etc/issue", "640 root:adm\nmanaged");
        everyHostSays("systemctl show --value -p Nice dbus; systemctl show --value -p LoadState ssh", "3\nmasked");
        everyHostSays("getent shadow root | cut -d: -f2; grep -rh ops /root/.ssh", "$6$salt$hash\n" + KEY);

        awaitGreen(world, git.write("greeting.yaml", greeting("howdy")).push("Change the greeting"));
        everyHostHasRebooted(1);
        everyHostSays("cat /run/greeting", "howdy");

        git.git("revert", "--no-commit", start + "..HEAD");
        awaitGreen(world, git.push("Revert both"));
        everyHostHasRebooted(2);
        everyHostSays("systemctl is-active ssh", "active");
        hosts.forEach(host -> assertThat(host.sh(INVENTORY).lines())
                .containsExactlyElementsOf(originals.get(host).lines().toList()));
        assertThat(world.list(Kind.NODE))
                .noneMatch(node -> node.at("/spec/unschedulable").asBoolean());
    }

    private static String greeting(String text) {
        return Yaml.file("50-greeting", "worker", "/etc/greeter/greeting", text);
    }

    private static void awaitGreen(World world, String commit) {
        World.await("a green " + commit)
                .atMost(Duration.ofMinutes(10))
                .failFast(() -> assertThat(world.status(commit)).doesNotStartWith("failure"))
                .untilAsserted(() -> assertThat(world.status(commit)).startsWith("success"));
    }

    private void everyHostHasRebooted(int times) {
        assertThat(hosts).extracting(Container::reboots).containsOnly(times);
        hosts.forEach(Container::awaitBoot);
    }

    private void everyHostSays(String script, String output) {
        hosts.forEach(host ->
                assertThat(host.sh(script)).as("%s on %s", script, host.name()).isEqualTo(output));
    }
}
