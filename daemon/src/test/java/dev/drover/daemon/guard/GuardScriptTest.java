package dev.drover.daemon.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.daemon.host.Rollback;
import dev.drover.model.effect.Content;
import dev.drover.model.effect.Owner;
import dev.drover.model.effect.PathEntry;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs guard.sh on a temporary directory, with a stand-in for systemctl, from the moment at which its time is up. */
class GuardScriptTest {
    private Path root;
    private Path home;

    @BeforeEach
    void install(@TempDir Path directory) throws IOException {
        root = directory.toRealPath();
        home = Files.createDirectory(root.resolve("guard"));
        Files.createDirectory(root.resolve("bin"));
        command("systemctl", ":");
        command("sync", ":");
        command("sleep", ":");
        try (InputStream in = Objects.requireNonNull(SystemdGuard.class.getResourceAsStream("guard.sh"))) {
            Files.writeString(
                    home.resolve("guard.sh"),
                    new String(in.readAllBytes(), StandardCharsets.UTF_8)
                            .replace("export PATH=", "export PATH=" + root + "/bin:")
                            .replace(GuardFiles.DIRECTORY, home.toString())
                            .replace("/etc/systemd/system", root + "/units"));
        }
        Files.createFile(home.resolve("fired"));
    }

    @Test
    void setsAsideWhatItOverwritesOrDeletesAlsoIfItRunsTwice() throws IOException, InterruptedException {
        Path changed = Files.writeString(root.resolve("it's $(changed)"), "edited");
        Path added = Files.writeString(root.resolve("-added *"), "data");

        undo(List.of(added), changed);
        Files.delete(home.resolve("restored"));
        undo(List.of(added), changed);

        assertThat(changed).hasContent("old");
        assertThat(added).doesNotExist();
        assertThat(Path.of(home + "/replaced" + changed)).hasContent("edited");
        assertThat(Path.of(home + "/replaced" + added)).hasContent("data");
    }

    @Test
    void waitsForTheFileSystemsThatABootIsStillMounting() throws IOException, InterruptedException {
        command("systemctl", "case $* in *local-fs.target) [ -d " + root + "/srv ] || echo 42 ;; esac");
        command("sleep", "mkdir -p " + root + "/srv");

        undo(List.of(), root.resolve("srv/file"));

        assertThat(root.resolve("srv/file")).hasContent("old");
    }

    private void undo(List<Path> removed, Path restored) throws IOException, InterruptedException {
        PathEntry old = new PathEntry.File(restored.toString(), Content.of("old"), 0644, Owner.ROOT);
        Rollback rollback = new Rollback(
                "undoing",
                removed.stream()
                        .map(path -> new Rollback.Removal(path.toString(), false))
                        .toList(),
                List.of(new Rollback.Entry(old, Map.of())),
                List.of(),
                List.of(),
                false,
                List.of());
        String script =
                RollbackScript.of(rollback, Duration.ofSeconds(1), "boot").text();
        Files.writeString(home.resolve("rollback.sh"), script.replace(GuardFiles.DIRECTORY, home.toString()));
        Files.writeString(Files.createDirectories(home.resolve("copies")).resolve("0"), "old");

        Process guard = new ProcessBuilder("/bin/sh", home + "/guard.sh")
                .redirectErrorStream(true)
                .start();

        assertThat(new String(guard.getInputStream().readAllBytes(), StandardCharsets.UTF_8))
                .isEqualTo("undoing\n");
        assertThat(guard.waitFor()).isZero();
    }

    private void command(String name, String script) throws IOException {
        Files.setPosixFilePermissions(
                Files.writeString(root.resolve("bin").resolve(name), "#!/bin/sh\n" + script + "\n"),
                PosixFilePermissions.fromString("rwx------"));
    }
}
