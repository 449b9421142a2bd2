package dev.drover.tests.workloads;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.drover.sandbox.process.Command;
import dev.drover.sandbox.process.Disk;
import dev.drover.sandbox.process.Server;
import dev.drover.tests.harness.World;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The example's script, with the rights that the guide gives it, against a real Ceph monitor that has no OSDs running. */
@Tag("thorough")
class CephHookTest {
    private static final Pattern RIGHTS = Pattern.compile("ceph auth get-or-create client.drover mon '(.*)'");

    @TempDir
    private Path dir;

    private Server monitor;
    private ExampleHook hook;

    @BeforeEach
    void startMonitor() {
        String address = "[v2:127.0.0.1:" + Server.freePort() + "]";
        String id = UUID.randomUUID().toString();
        Disk.write(dir.resolve("ceph.conf"), """
            [global]
            fsid = %1$s
            mon host = %2$s
            keyring = %3$s/$name.keyring
            mon data = %3$s/monitor
            mon data avail crit = 0
            run dir = %3$s
            crash dir = %3$s
            log file = /dev/null
            mon cluster log file = /dev/null
            admin socket =
            """.formatted(id, address, dir));
        run(
                "ceph-authtool",
                "--create-keyring",
                "client.admin.keyring",
                "--gen-key",
                "--name",
                "client.admin",
                "--cap",
                "mon",
                "allow *");
        run(
                "ceph-authtool",
                "--create-keyring",
                "mon.a.keyring",
                "--gen-key",
                "--name",
                "mon.",
                "--import-keyring",
                "client.admin.keyring");
        run("monmaptool", "--create", "--fsid", id, "--addv", "a", address, "monmap");
        run("ceph-mon", "--mkfs", "--id", "a", "--monmap", "monmap");
        monitor = Server.start(
                "ceph-mon",
                command("ceph-mon", "-f", "--id", "a"),
                dir.resolve("monitor.log"),
                () -> Command.run(command("ceph", "--connect-timeout", "2", "fsid"))
                                .status()
                        == 0);

        Matcher rights = RIGHTS.matcher(Disk.read(World.ROOT.resolve("docs/guides/hooks.md")));
        assertThat(rights.find()).as("the guide's command").isTrue();
        run("ceph", "auth", "get-or-create", "client.drover", "mon", rights.group(1), "-o", "client.drover.keyring");
        hook = new ExampleHook(
                "ceph-noout", Map.of("CEPH_CONF", dir.resolve("ceph.conf").toString()));
    }

    @AfterEach
    void stopMonitor() {
        monitor.close();
    }

    @Test
    void eachHostHasItsOwnFlagWhichIsClearedWhateverTheOutcome() throws IOException {
        for (String host : List.of("worker-1", "worker-10", "rook-example-com", "cephadm")) {
            run("ceph", "osd", "crush", "add-bucket", host, "host", "root=default");
        }

        for (String node :
                List.of("worker-1", "worker-1", "rook.example.com", "cephadm.example.com", "worker", "default")) {
            assertSucceeds(hook.before(node));
        }
        assertThat(flagged()).containsExactlyInAnyOrder("worker-1", "rook-example-com", "cephadm");

        assertSucceeds(hook.after("worker-1", "succeeded"));
        assertThat(flagged()).containsExactlyInAnyOrder("rook-example-com", "cephadm");

        assertSucceeds(hook.after("rook.example.com", "failed"));
        assertSucceeds(hook.after("worker-10", "failed"));
        assertThat(flagged()).containsExactly("cephadm");
    }

    @Test
    void aHookThatCannotAskCephFails() {
        Disk.deleteTree(dir.resolve("client.drover.keyring"));

        assertThat(hook.before("worker-1").status()).isNotZero();
    }

    private List<String> flagged() throws IOException {
        JsonNode map = new ObjectMapper().readTree(run("ceph", "osd", "dump", "--format", "json"));
        assertThat(map.required("flags").asText())
                .as("the whole cluster's flags")
                .doesNotContain("noout");
        return map.required("crush_node_flags")
                .propertyStream()
                .filter(host -> host.getValue().toString().contains("noout"))
                .map(Map.Entry::getKey)
                .toList();
    }

    private static void assertSucceeds(Command hook) {
        assertThat(hook.status()).as(hook.out() + hook.err()).isZero();
    }

    private String run(String... words) {
        return Command.output(command(words));
    }

    private ProcessBuilder command(String... words) {
        ProcessBuilder command = new ProcessBuilder(words).directory(dir.toFile());
        command.environment().put("CEPH_CONF", dir.resolve("ceph.conf").toString());
        return command;
    }
}
