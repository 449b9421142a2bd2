package dev.drover.reconciler.engine.openshift;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.change.DisruptionPolicy;
import dev.drover.model.config.Ignition;
import dev.drover.model.config.MachineConfig;
import dev.drover.model.config.SecretUrls;
import dev.drover.model.kind.LabelSelector;
import dev.drover.model.parse.DisruptionPolicyParser;
import dev.drover.model.secret.Secrets;
import dev.drover.model.yaml.Json;
import dev.drover.model.yaml.Yaml;
import dev.drover.reconciler.state.CanaryLimit;
import dev.drover.reconciler.state.ClusterState;
import dev.drover.reconciler.state.Live;
import dev.drover.reconciler.state.LivePool;
import dev.drover.reconciler.state.Ownership;
import dev.drover.reconciler.state.PoolAnnotations;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A cluster's own MachineConfigs, pools and node disruption policy, as the files of a repository. Every spec is kept as
 * it is spelled, so applying them changes nothing. A value from a Secret is written as its reference.
 *
 * @param generated the MachineConfigs that are left to the controllers that write them
 */
public record Export(List<File> files, List<String> generated) {
    /** The marks of whatever applied an object before, and Drover's own. */
    private static final Pattern BOOKKEEPING = Pattern.compile(
            "drover\\.dev/.*|argocd\\.argoproj\\.io/.*|(kustomize|helm)\\.toolkit\\.fluxcd\\.io/.*|meta\\.helm\\.sh/.*|kubectl\\.kubernetes\\.io/.*|app\\.kubernetes\\.io/(instance|managed-by)");

    /** The SR-IOV and sandboxed containers operators leave no mark on their configs. */
    private static final Pattern UNMARKED = Pattern.compile(
            "00-.+-ovs-hw-offload|sriov-config-service|50-enable-sandboxed-containers-(extension|image)|50-kata-remote|40-worker-kata-remote-config");

    /** One file of the repository, and each secret in it: of what kind, and where. */
    public record File(String path, String text, List<String> secrets) {
        /** Leaves out the text. */
        @Override
        public String toString() {
            return path;
        }
    }

    public static Export of(ClusterState cluster) {
        Set<String> selectorKeys = cluster.validPools().stream()
                .flatMap(pool -> pool.configSelector().requirements().stream())
                .map(LabelSelector.Requirement::key)
                .collect(Collectors.toSet());
        List<File> files = new ArrayList<>();
        List<String> generated = new ArrayList<>();
        for (Live<MachineConfig> config : cluster.configs()) {
            if (!Ownership.isGenerated(config) && !isOfUnmarkingOperator(config)) {
                String role = config.meta().labels().getOrDefault(MachineConfig.ROLE_LABEL, "");
                ObjectNode json = header(config.json(), selectorKeys)
                        .set(
                                "spec",
                                config.json().path("spec").isObject()
                                        ? SecretUrls.withReferences(config.json())
                                                .get("spec")
                                        : Json.object());
                files.add(new File(
                        (role.isEmpty() ? "other" : role) + "/" + config.name() + ".yaml",
                        Yaml.write(json),
                        secrets(config)));
            } else if (!Ownership.isRendered(config)) {
                generated.add(config.name());
            }
        }
        cluster.pools()
                .forEach(pool ->
                        files.add(new File("pools/" + pool.name() + ".yaml", Yaml.write(pool(pool)), List.of())));
        cluster.machineConfiguration()
                .flatMap(Export::disruptionPolicy)
                .ifPresent(json -> files.add(new File("node-disruption-policy.yaml", Yaml.write(json), List.of())));
        return new Export(
                files.stream().sorted(Comparator.comparing(File::path)).toList(),
                generated.stream().sorted().toList());
    }

    private static boolean isOfUnmarkingOperator(Live<MachineConfig> config) {
        return UNMARKED.matcher(config.name()).matches() && !Ownership.isFromGit(config);
    }

    /** A pause goes into Git only if it came from there. */
    private static ObjectNode pool(LivePool pool) {
        ObjectNode live = pool.object().json().deepCopy();
        CanaryLimit.lift(live);
        ObjectNode spec = live.withObjectProperty("spec");
        spec.remove(List.of("configuration", "pinnedImageSets"));
        if (pool.object().meta().annotation(PoolAnnotations.PAUSED_BY_GIT).isEmpty()) {
            spec.remove("paused");
        }
        ObjectNode json = header(live, Set.of());
        // Controllers keep notes on pools. Git would own them, and put back their old values.
        json.withObjectProperty("metadata").remove("annotations");
        return json.set("spec", spec);
    }

    private static Optional<ObjectNode> disruptionPolicy(Live<DisruptionPolicy> configuration) {
        JsonNode policy = configuration.json().path("spec").path(DisruptionPolicyParser.FIELD);
        ObjectNode json = identity(configuration.json());
        json.putObject("spec").set(DisruptionPolicyParser.FIELD, policy);
        return Json.withoutEmpties(policy).isEmpty() ? Optional.empty() : Optional.of(json);
    }

    private static ObjectNode header(JsonNode object, Set<String> neededKeys) {
        ObjectNode json = identity(object);
        for (String section : List.of("labels", "annotations")) {
            object.path("metadata").path(section).forEachEntry((key, value) -> {
                if (neededKeys.contains(key) || !BOOKKEEPING.matcher(key).matches()) {
                    json.withObjectProperty("metadata")
                            .withObjectProperty(section)
                            .set(key, value);
                }
            });
        }
        return json;
    }

    private static ObjectNode identity(JsonNode object) {
        ObjectNode json = Json.object()
                .put("apiVersion", object.path("apiVersion").asText())
                .put("kind", object.path("kind").asText());
        json.putObject("metadata")
                .put("name", object.path("metadata").path("name").asText());
        return json;
    }

    /** Files are searched decoded. The config's text is searched too, for units, users, and one that does not parse. */
    private static List<String> secrets(Live<MachineConfig> config) {
        Stream<String> inFiles = config.parsed().value().stream()
                .flatMap(parsed -> parsed.spec().ignition().entries().stream())
                .flatMap(entry -> entry instanceof Ignition.File file
                        ? file
                                .source()
                                .filter(source -> !source.isSecret())
                                .flatMap(source -> Secrets.anyIn(file.path(), source.content()))
                                .map(kind -> kind + " in " + file.path())
                                .stream()
                        : Stream.empty());
        ObjectNode rest = SecretUrls.withReferences(config.json()).deepCopy();
        rest.remove("metadata");
        if (config.parsed().value().isPresent() && rest.at("/spec/config/storage") instanceof ObjectNode storage) {
            storage.remove("files");
        }
        return Stream.concat(inFiles, secretsBelow(rest)).distinct().toList();
    }

    private static Stream<String> secretsBelow(JsonNode json) {
        if (json.isTextual()) {
            return Secrets.anyIn(json.textValue()).stream();
        }
        // A hash of any scheme, but not a mark that locks the account.
        Stream<String> hash =
                json.path("passwordHash").asText().matches("[!*]*") ? Stream.empty() : Stream.of("a password hash");
        Stream<String> key = json.at("/keyFile/source").asText().isEmpty() ? Stream.empty() : Stream.of("a LUKS key");
        return Stream.of(hash, key, json.valueStream().flatMap(Export::secretsBelow))
                .flatMap(Function.identity());
    }
}
