package dev.drover.reconciler.forge.review;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.EngineKind;
import dev.drover.model.config.SecretUrls;
import dev.drover.model.effect.Content;
import dev.drover.model.effect.SecretReference;
import dev.drover.model.yaml.Json;
import dev.drover.reconciler.state.ClusterState;
import dev.drover.reconciler.state.Decoder;
import dev.drover.reconciler.state.McoState;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ClusterStreamTest {
    @Test
    void thePlannersProcessGetsNeitherTheValueOfASecretNorItsSalt() throws IOException {
        Content value = Content.ofSecret(
                new SecretReference("login", "password"),
                "pepper",
                Content.of("hunter2").bytes());
        ObjectNode config = Json.object();
        config.withObject("/spec/config/storage")
                .putArray("files")
                .addObject()
                .putObject("contents")
                .put("source", SecretUrls.of(value));
        ClusterState cluster = new ClusterState(
                List.of(),
                List.of(),
                List.of(new Decoder(EngineKind.BUILTIN).config(config)),
                List.of(),
                Optional.empty(),
                List.of(),
                Optional.empty(),
                McoState.NONE);
        ByteArrayOutputStream sent = new ByteArrayOutputStream();

        ClusterStream.send(cluster, new PlannerPipe(InputStream.nullInputStream(), sent));

        assertThat(sent.toString(StandardCharsets.UTF_8))
                .contains("drover-secret=login")
                .doesNotContain("aHVudGVyMg", "pepper");
    }
}
