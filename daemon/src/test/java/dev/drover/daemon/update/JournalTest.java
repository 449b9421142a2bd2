package dev.drover.daemon.update;

import static dev.drover.daemon.update.Configs.config;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.drover.model.change.Action;
import dev.drover.model.change.DisruptionPolicy;
import dev.drover.model.effect.Content;
import dev.drover.model.effect.Owner;
import dev.drover.model.effect.PathEntry;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The journal on the disk. */
class JournalTest {
    private static final String FILE = "/var/lib/drover/journal.json";
    private static final String SKIPPED_UNIT = "{\"type\": \"enabled\", \"unit\": \"no.service\", \"enabled\": true},";

    private final Rig node = new Rig();

    /** Nodes keep their journals across upgrades. If this fails, the format needs a new version that reads the old. */
    @Test
    void version3StaysAsItIs() throws IOException {
        stopInMidUpdate();

        JsonMapper json = new JsonMapper();
        assertThat(json.readTree(node.text(FILE).replace(node.host.bootId(), "BOOT")))
                .isEqualTo(json.readTree(stored("journal-v3.json")));
    }

    @ParameterizedTest
    @CsvSource({"journal-v1.json", "journal-v2.json"})
    void anUpdateThatAnOlderVersionBeganIsFinishedWithNoRebootAndItsOriginalsComeBack(String journal)
            throws IOException {
        node.putUnit("y.service", "");
        List<String> untouched = node.snapshot();
        stopInMidUpdate();
        node.host.guard().uninstall();
        node.put(FILE, stored(journal).replace("BOOT", node.host.bootId()));
        node.restart();
        node.unitsAreStarting = false;
        node.writes.clear();

        assertThat(node.settle().state()).isEqualTo("Done");
        assertThat(node.writes).allMatch(call -> call.contains("/var/lib/drover"));
        assertThat(new JsonMapper().readTree(node.text(FILE)).get("version").asInt())
                .isEqualTo(3);

        node.roll("empty", config());
        assertThat(node.snapshot()).isEqualTo(untouched);
    }

    /** Version 1 skipped a missing or masked unit. To fail its update for that now would reboot the node. */
    @Test
    void anUpdateThatVersion1HasWrittenIsNotFailedForAUnitThatItSkipped() throws IOException {
        stopInMidUpdate();
        node.put(
                FILE,
                stored("journal-v1.json")
                        .replace("BOOT", node.host.bootId())
                        .replaceAll("\"(changes|settings)\" ?: \\[", "$0" + SKIPPED_UNIT));
        node.restart();
        node.unitsAreStarting = false;

        assertThat(node.settle().state()).isEqualTo("Done");
    }

    @Test
    void anUndoThatVersion1BeganIsFinished() throws IOException {
        stopInMidUpdate();
        node.put(
                FILE,
                stored("journal-v1.json")
                        .replace("BOOT", node.host.bootId())
                        .replace("VERIFY", "WRITE")
                        .replaceFirst("\"before\" ?: \\[", "$0" + SKIPPED_UNIT)
                        .replaceFirst("\"failure\" ?: null", "\"failure\": \"it failed\""));
        node.restart();

        assertThat(node.settle().reason()).isEqualTo("it failed; the previous config is restored");
        assertThat(node.host.disk().exists("/etc/link")).isFalse();
        assertThat(node.text("/etc/shadow")).contains("core:$6$hash:");
    }

    private String stored(String name) throws IOException {
        try (InputStream in = getClass().getResourceAsStream(name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    /** Each version wrote its stored journal after these very steps. */
    private void stopInMidUpdate() throws IOException {
        node.putUnit("y.service", "");
        node.roll(
                "a",
                config().service("x.service", "/bin/x")
                        .user("core", "$6$hash", "ssh-ed25519 A")
                        .extensions("usbguard")
                        .entry(new PathEntry.Directory("/srv", 0750, Owner.ROOT))
                        .arguments("quiet")
                        .os("os:2", "realtime"));
        node.cluster.policy = new DisruptionPolicy(
                Map.of(
                        "/etc",
                        List.of(
                                new Action.Drain(),
                                new Action.DaemonReload(),
                                new Action.Reload("y.service"),
                                new Action.Restart("x.service"))),
                Map.of(),
                List.of());
        node.afterWrite = call -> node.unitsAreStarting |= call.equals("restart x.service");
        node.roll(
                "b",
                config().service("x.service", "/bin/x")
                        .extensions("usbguard")
                        .entry(new PathEntry.Directory("/srv", 0750, Owner.ROOT))
                        .entry(new PathEntry.Link("/etc/link", "target", false, Owner.ROOT))
                        .arguments("quiet")
                        .os("os:2", "realtime"));
    }

    @Test
    void onlyRootCanReadItAndItKeepsNoContentThatIsNotNeeded() throws IOException {
        node.roll("a", config().file("/etc/secret", "first")).roll("b", config().file("/etc/secret", "second"));

        assertThat(node.host.disk().read("/var/lib/drover"))
                .contains(new PathEntry.Directory("/var/lib/drover", 0700, Owner.ROOT));
        assertThat(node.host.disk().list("/var/lib/drover"))
                .containsExactly("contents", "journal.json", "reboots.json");
        assertThat(node.host.disk().list("/var/lib/drover/contents"))
                .containsExactly(Content.of("second").sha256());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"version": 4, "anything": []} | it has version 4, and this Drover reads up to version 3
            {"version": 1, "journal": {}}  | it is damaged
            {"version": 1, "jour           | it is damaged
            ''                             | it is damaged
            """)
    void oneThatCannotBeUsedIsNamedAndNothingIsTouched(String text, String cause) throws IOException {
        node.put(FILE, text);

        node.roll("a", config().file("/etc/motd", "x"));

        assertThat(node.reason()).contains(FILE, cause);
        assertThat(node.writes).isEmpty();
    }

    @Test
    void aDamagedOriginalIsNeverRestored() throws IOException {
        node.put("/etc/motd", "original");
        node.roll("a", config().file("/etc/motd", "managed"));
        node.put("/var/lib/drover/contents/" + Content.of("original").sha256(), "rot");
        node.restart();

        node.roll("empty", config());

        assertThat(node.reason()).endsWith("is damaged");
        assertThat(node.text("/etc/motd")).isEqualTo("managed");
    }
}
