package dev.drover.model.parse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.EngineKind;
import dev.drover.model.config.MachineConfig;
import dev.drover.model.config.Manifest;
import dev.drover.model.config.Pool;
import dev.drover.model.kind.LabelSelector;
import dev.drover.model.kind.MaxUnavailable;
import dev.drover.model.text.Text;
import dev.drover.model.yaml.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads a MachineConfigPool. */
public final class PoolParser {
    private static final String STREAM = "osImageStream";
    private static final String PINNED = "pinnedImageSets";
    private static final List<String> SPEC =
            List.of("machineConfigSelector", "nodeSelector", "maxUnavailable", "paused", STREAM);
    /** An exported pool has two more, which the MCO's controllers set. */
    static final List<String> KEYS =
            Stream.concat(SPEC.stream(), Stream.of("configuration", PINNED)).toList();

    private PoolParser() {}

    /** Master and worker exist anyway, so they may leave out their selectors. */
    public static Parsed<Pool> parse(Field object) {
        Header header = Header.read(object, MachineConfig.API_VERSION, Pool.KIND, KnownKeys.POOL);
        Field spec = object.get("spec").mapping();
        Pool implied = Pool.implied(header.name());
        boolean exists = Pool.BUILT_IN.contains(header.name());
        Map<String, String> labels = new HashMap<>(implied.labels());
        labels.putAll(header.labels());
        Pool pool = new Pool(
                header.name(),
                selector(spec.get("machineConfigSelector"))
                        .orElse(exists ? implied.configSelector() : LabelSelector.NOTHING),
                selector(spec.get("nodeSelector")).orElse(exists ? implied.nodeSelector() : LabelSelector.NOTHING),
                maxUnavailable(spec.get("maxUnavailable")),
                spec.get("paused").bool().orElse(false),
                Map.copyOf(labels),
                stream(spec.get(STREAM)));
        Manifest manifest = header.manifest(spec.json(), SPEC);
        for (String key : List.of("machineConfigSelector", "nodeSelector")) {
            keepEmptyLabels(spec, key, manifest);
        }
        return new Parsed<>(pool, manifest);
    }

    /** What Git must not ask of a pool on this engine, since nothing would come of it. */
    public static void checkInGit(Field object, EngineKind engine) {
        Field spec = object.get("spec");
        if (!spec.get(PINNED).json().isEmpty()) {
            spec.get(PINNED)
                    .errorUnlessApplied(
                            engine == EngineKind.OPENSHIFT
                                    ? "the MCO fills in " + PINNED
                                            + " itself, from the PinnedImageSets that have the pool's role"
                                    : "only OpenShift pins images",
                            "remove it");
        }
        if (engine == EngineKind.BUILTIN && !spec.get(STREAM).json().isEmpty()) {
            spec.get(STREAM)
                    .errorUnlessApplied("only OpenShift has OS image streams", "set osImageURL in a MachineConfig");
        }
    }

    private static String stream(Field field) {
        return field.isPresent()
                ? field.with(Field.Keys.STRICT).only("name").get("name").text().orElse("")
                : "";
    }

    /** A label written with no value is a null, and dropping it would widen the selector. */
    static void keepEmptyLabels(Field spec, String selector, Manifest manifest) {
        if (manifest.json().path("spec").path(selector).path("matchLabels") instanceof ObjectNode labels) {
            spec.get(selector).get("matchLabels").textMap().forEach(labels::put);
        }
    }

    static Optional<LabelSelector> selector(Field written) {
        Field field = written.with(Field.Keys.STRICT).only("matchLabels", "matchExpressions");
        List<LabelSelector.Requirement> requirements = new ArrayList<>();
        Header.labels(field.get("matchLabels"))
                .forEach((key, value) -> requirements.add(
                        new LabelSelector.Requirement(key, LabelSelector.Operator.IN, List.of(value))));
        field.get("matchExpressions").items().forEach(item -> requirement(item).ifPresent(requirements::add));
        return field.isPresent() ? Optional.of(new LabelSelector(List.copyOf(requirements))) : Optional.empty();
    }

    private static Optional<LabelSelector.Requirement> requirement(Field field) {
        field.only("key", "operator", "values");
        Optional<String> key = field.get("key").required().nonEmptyText();
        key.ifPresent(text -> Header.checkKey(field.get("key"), text));
        List<String> values = field.get("values").texts();
        values.forEach(value -> Header.checkLabelValue(field.get("values"), value));
        return field.get("operator")
                .required()
                .oneOf(List.copyOf(LabelSelector.Operator.BY_NAME.keySet()))
                .map(name -> {
                    if (name.endsWith("In") == values.isEmpty()) {
                        field.error(
                                "the operator " + name + (values.isEmpty() ? " needs values" : " takes no values"),
                                "use In or NotIn with values, and Exists or DoesNotExist without");
                    }
                    return new LabelSelector.Requirement(
                            key.orElse(""), Objects.requireNonNull(LabelSelector.Operator.BY_NAME.get(name)), values);
                });
    }

    static MaxUnavailable maxUnavailable(Field field) {
        if (!field.json().isTextual()) {
            return field.integer(0)
                    .map(nodes -> new MaxUnavailable(nodes, false))
                    .orElse(MaxUnavailable.DEFAULT);
        }
        String text = field.json().textValue();
        if (text.matches("\\d{1,3}%")) {
            return new MaxUnavailable(Integer.parseInt(text.replace("%", "")), true);
        }
        field.error(
                "maxUnavailable " + Text.quote(text) + " is neither a number nor a percentage",
                "write 2 without quotes, or \"10%\"");
        return MaxUnavailable.DEFAULT;
    }
}
