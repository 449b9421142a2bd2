package dev.drover.model.config;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.Checked;
import dev.drover.model.EngineKind;
import dev.drover.model.effect.Content;
import dev.drover.model.effect.SecretReference;
import dev.drover.model.load.Loader;
import dev.drover.model.load.Manifests;
import dev.drover.model.load.MemoryTree;
import dev.drover.model.render.Rendered;
import dev.drover.model.render.Renderer;
import dev.drover.model.secret.Redacted;
import dev.drover.model.secret.Secrets;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SecretFilesLoadingTest {
    private static final SecretReference REFERENCE = new SecretReference("my.login", ".docker_config-json");
    private static final Content VALUE =
            Content.ofSecret(REFERENCE, "salt", Content.of("hunter2").bytes());
    private static final String SOURCE = "contents: {source: '" + REFERENCE.url() + "'}";

    private static Checked<Repository> load(String file) {
        return Loader.load(new MemoryTree().file("a.yaml", """
                apiVersion: machineconfiguration.openshift.io/v1
                kind: MachineConfig
                metadata: {name: a, labels: {machineconfiguration.openshift.io/role: worker}}
                spec: {config: {ignition: {version: 3.4.0}, storage: {files: [{path: /etc/containers/auth.json, %s}]}}}
                """.formatted(file)), "", EngineKind.OPENSHIFT);
    }

    private static Rendered render(List<MachineConfig> configs) {
        return Renderer.render(Pool.implied("worker"), configs, EngineKind.OPENSHIFT)
                .value()
                .orElseThrow();
    }

    private static Rendered render(ObjectNode stored) {
        return render(List.of(
                Manifests.machineConfig(stored, EngineKind.OPENSHIFT).value().orElseThrow()));
    }

    private static Repository resolved(String file) {
        Repository loaded = load(file).value().orElseThrow();
        return SecretFiles.resolve(
                loaded,
                SecretFiles.lookUp(
                        loaded,
                        (config, reference) -> Optional.of(VALUE).filter(value -> reference.equals(REFERENCE))));
    }

    @Test
    void offlineAFileIsItsReferenceAndOnlyItsOwnerMayReadIt() {
        Checked<Repository> loaded = load(SOURCE);
        Redacted shown = Redacted.of(render(loaded.value().orElseThrow().configs()));

        assertThat(loaded.problems()).isEmpty();
        assertThat(shown.hidden()).isEmpty();
        assertThat(shown.manifest().toString()).contains(REFERENCE.url(), "\"mode\":" + 0600);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"contents: {source: '%s'}", "Contents: {Source: '%s'}", "mode: 0640, contents: {source: '%s'}"})
    void theClusterAndAPlannerGiveItTheSameName(String file) {
        Repository repository = resolved(file.formatted(REFERENCE.url()));
        ObjectNode stored = repository.manifests().get(0).json();
        ObjectNode withheld = SecretUrls.withoutValues(stored);

        assertThat(render(stored).effect())
                .isEqualTo(render(repository.configs()).effect());
        assertThat(render(stored).effect().secretFiles().values()).containsExactly(Content.of("hunter2"));
        assertThat(render(withheld).name())
                .isEqualTo(render(stored).name())
                .isEqualTo(render(repository.configs()).name());
        assertThat(withheld.toString()).doesNotContain("aHVudGVyMg", "salt");
        assertThat(SecretUrls.withoutValues(withheld)).isEqualTo(withheld);
    }

    /** Nodes carry these names. */
    @Test
    void theNameIsPinned() {
        assertThat(render(resolved(SOURCE).configs()).name())
                .isEqualTo("rendered-worker-6bc525d527f478e98a96c5fcfc661b0c");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "contents: {source: 'secret:hunter2'} | not a valid reference",
                "contents: {source: 'secret: login/key'} | not a valid reference",
                "contents: {source: 'secret://login/key'} | not a valid reference",
                "contents: {source: 'Secret:login/key'} | not a valid reference",
                "contents: {source: 'secret:kube-system/login/key'} | not a valid reference",
                "contents: {source: 'secret:login/key', compression: gzip} | cannot be compressed",
                "contents: {source: 'secret:login/key', verification: {hash: sha256-f52fbd32b2b3b86ff88ef6c490628285f482af15ddcb29541f94bcf526a3f6c7}} | cannot have a hash"
            })
    void aMistakeIsNamedAndNotQuoted(String file, String error) {
        assertThat(load(file).errorSummary()).contains(error).doesNotContain("hunter2");
    }

    @Test
    void aValueIsRefusedInGitAndAReferenceInTheCluster() {
        assertThat(load("contents: {source: '" + SecretUrls.of(VALUE) + "'}").errorSummary())
                .contains("copied from a cluster");
        assertThat(Manifests.machineConfig(
                                load(SOURCE)
                                        .value()
                                        .orElseThrow()
                                        .manifests()
                                        .get(0)
                                        .json(),
                                EngineKind.BUILTIN)
                        .errorSummary())
                .contains("only in a config that comes from Git");
    }

    @Test
    void aMessageLosesTheValueAndItsHash() {
        assertThat(SecretUrls.withReferences("denied: \"" + SecretUrls.of(VALUE) + "\""))
                .isEqualTo("denied: \"" + REFERENCE.url() + "\"");
        assertThat(Secrets.maskMessage(
                        "cannot write /var/lib/drover/contents/" + VALUE.sha256() + ": No space left on device"))
                .isEqualTo("cannot write /var/lib/drover/contents/HASH: No space left on device");
    }
}
