package dev.drover.model.parse;

import dev.drover.model.config.ConfigGenerator;
import dev.drover.model.config.Manifest;
import dev.drover.model.config.Pool;
import dev.drover.model.config.UnappliedKind;
import dev.drover.model.kind.LabelSelector;
import dev.drover.model.text.Spelling;
import dev.drover.model.text.Text;
import dev.drover.model.yaml.Field;
import java.util.List;
import java.util.Optional;

/** Reads a KubeletConfig or its kin. Its controller checks the settings in it. */
public final class GeneratorParser {
    private static final String SELECTOR = "machineConfigPoolSelector";

    private GeneratorParser() {}

    public static Parsed<ConfigGenerator> parse(Field object, UnappliedKind kind) {
        String version = kind.appliedVersion().orElseThrow();
        if (!object.get("apiVersion").json().asText(version).equals(version)) {
            object.get("apiVersion")
                    .error("Drover applies a " + kind + " only as " + version, "write apiVersion: " + version);
        }
        Header header = Header.read(object, version, kind.toString());
        List<String> keys = keys(kind);
        Field spec = object.get("spec").mapping();
        spec.keys().stream()
                .filter(key -> !keys.contains(key))
                .forEach(key -> spec.get(key)
                        .errorUnlessApplied("unknown key " + Text.quote(key), Spelling.suggest(key, keys)));
        Manifest manifest = header.manifest(spec.json(), keys);
        Optional<LabelSelector> selector = Optional.empty();
        if (keys.contains(SELECTOR)) {
            selector = Optional.of(PoolParser.selector(spec.get(SELECTOR)).orElse(LabelSelector.NOTHING));
            PoolParser.keepEmptyLabels(spec, SELECTOR, manifest);
            if (selector.get().equals(LabelSelector.NOTHING)
                    || selector.get().requirements().isEmpty()) {
                spec.errorUnlessApplied(
                        "this " + kind + " selects no pool",
                        "give " + SELECTOR + " a label such as " + Pool.NAME_LABEL_PREFIX + "worker: \"\"");
            }
        }
        return new Parsed<>(
                new ConfigGenerator(kind, header.name(), manifest.json().path("spec"), selector), manifest);
    }

    private static List<String> keys(UnappliedKind kind) {
        return switch (kind) {
            case KUBELET_CONFIG ->
                List.of(SELECTOR, "kubeletConfig", "autoSizingReserved", "logLevel", "tlsSecurityProfile");
            case CONTAINER_RUNTIME_CONFIG -> List.of(SELECTOR, "containerRuntimeConfig");
            case IMAGE_DIGEST_MIRROR_SET -> List.of("imageDigestMirrors");
            case IMAGE_TAG_MIRROR_SET -> List.of("imageTagMirrors");
            case IMAGE_CONTENT_SOURCE_POLICY -> List.of("repositoryDigestMirrors");
            default -> throw new IllegalArgumentException("Drover cannot apply a " + kind);
        };
    }
}
