package dev.drover.daemon.update;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.model.change.DisruptionPolicy;
import dev.drover.model.effect.Content;
import dev.drover.model.effect.NodeConfig;
import dev.drover.model.effect.Owner;
import dev.drover.model.effect.PathEntry;
import dev.drover.model.effect.SecretReference;
import dev.drover.model.node.PreviewResult;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Locale;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class SecretFilesOnHostTest {
    private static final SecretReference LOGIN = new SecretReference("login", "password");
    private static final String PATH = "/etc/ssh/sshd_config.d/50.conf";

    private final Rig node = new Rig();

    @Test
    void aGeneratedPasswordIsHiddenThoughItHasNoWord() {
        String password = "Xy7!aB#9k$2m-Q";
        node.sshdProblem = () -> Optional.of("line 1: Bad configuration option: " + password.toLowerCase(Locale.ROOT))
                .filter(problem -> Files.exists(node.root.resolve(PATH.substring(1))));

        node.roll(
                "a",
                Configs.config()
                        .entry(new PathEntry.File(
                                PATH,
                                Content.ofSecret(
                                        LOGIN, "salt", Content.of(password).bytes()),
                                0600,
                                Owner.ROOT)));

        assertThat(node.reason()).contains("Bad configuration option: <hidden>").doesNotContain("9k$2m");
    }

    @Test
    void aPreviewSaysThatItHasNotComparedAWithheldValue() throws IOException {
        node.host.disk().write(new PathEntry.File("/etc/login", Content.of("own"), 0600, Owner.ROOT));
        NodeConfig target = Configs.config()
                .entry(new PathEntry.File("/etc/login", Content.standIn(LOGIN, "id"), 0600, Owner.ROOT))
                .file("/etc/motd", "hi")
                .build();

        PreviewResult result = DryRun.of(node.host, "a", target, DisruptionPolicy.DEFAULT);

        assertThat(result.differs()).containsExactly("/etc/login (from a Secret, not compared)", "/etc/motd");
        assertThat(result.replaces()).containsExactly("/etc/login (from a Secret, not compared)");
    }
}
