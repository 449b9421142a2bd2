package dev.drover.daemon.image;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.daemon.command.HostCommand;
import dev.drover.daemon.command.ProcessRunner;
import dev.drover.daemon.command.Script;
import dev.drover.model.effect.Content;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The guard's shell code for an image host, with functions in place of the tools. */
class ImageRollbackTest {
    @ParameterizedTest
    @CsvSource({
        "* os new.0|  os old.0 (rollback),tool rollback",
        "  os new.0 (staged)|* os old.0,ostree admin undeploy 0",
        "  os old.0 (pending)|* os new.0,''",
        "* os old.0|  os older.0 (rollback),''"
    })
    void itGoesBackOnceAndNoFurther(String status, String expected) throws IOException {
        Script before = new Script().on("ostree admin status", "* os old.0\n    origin: x\n  os older.0 (rollback)\n");
        List<String> command = new ArrayList<>(
                new ImageTools(before).rollback("tool").commands().get(0));
        command.set(2, """
                ostree() { if [ "$2" = status ]; then cat; else echo ostree "$@"; fi; }
                tool() { echo tool "$@"; }
                """ + command.get(2));

        String said = ProcessRunner.here()
                .run(HostCommand.quick().with(command).reading(Content.of(status.replace('|', '\n'))));

        assertThat(said.strip()).isEqualTo(expected);
    }
}
