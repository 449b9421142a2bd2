package dev.drover.model.parse;

import static dev.drover.model.parse.PolicyValues.duration;
import static dev.drover.model.parse.PolicyValues.each;
import static dev.drover.model.parse.PolicyValues.rule;

import dev.drover.model.kind.Hook;
import dev.drover.model.kind.LabelSelector;
import dev.drover.model.kind.RebootSignals;
import dev.drover.model.kind.RolloutPolicy;
import dev.drover.model.text.Text;
import dev.drover.model.yaml.Field;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reads the fields of a RolloutPolicy that say how single nodes are picked and updated. Only Drover's own engine honours them. */
final class NodeRulesParser {
    private static final String OTHER_ENGINE =
            "for another cluster, pass --engine builtin or set engine: builtin in drover.yaml";
    /** So that the name of its Job fits a label. */
    private static final int LONGEST_HOOK_NAME = 40;

    private NodeRulesParser() {}

    /** A safety rule that does nothing is worse than none. */
    static void refuseOnOpenShift(Field spec) {
        refuse(
                spec.get("maxUnavailable"),
                "picks the nodes, so no limit across pools can be kept",
                "set maxUnavailable on each pool");
        refuse(
                spec.get("topology"),
                "picks the nodes, so topology cannot be kept",
                "give each zone a pool, and order them with after");
        if (spec.get("canary").json().path("ramp").asBoolean()) {
            refuse(spec.get("canary").get("ramp"), "picks the nodes, so canary.ramp cannot be kept", "remove it");
        }
        for (String field : List.of("drain", "hooks")) {
            refuse(spec.get(field), "drains the nodes, so " + field + " would do nothing", "remove it");
        }
        for (String field : List.of("confirmWithin", "verify", "rebootWhen")) {
            refuse(spec.get(field), "updates the nodes, so " + field + " would do nothing", "remove it");
        }
    }

    private static void refuse(Field field, String why, String fix) {
        if (field.isPresent()) {
            field.error("on OpenShift the MCO " + why, fix + "; " + OTHER_ENGINE);
        }
    }

    static RolloutPolicy.Verify verify(Field field) {
        rule(field, "stableFor", "ignoreUnits");
        return new RolloutPolicy.Verify(
                duration(field.get("stableFor")),
                each(
                        field.get("ignoreUnits"),
                        item -> matching(
                                item,
                                "[\\w:.@*?\\\\-]+",
                                "a unit's name or pattern",
                                "write it as \"fwupd*.service\", one to an item")));
    }

    static Optional<String> topologyKey(Field field) {
        Field key = rule(field, "key").get("key");
        Optional<String> label = key.text();
        label.ifPresent(text -> Header.checkKey(key, text));
        return label;
    }

    static RolloutPolicy.Drain drain(Field field) {
        rule(field, "timeout", "gracePeriod", "force", "waitFor");
        Optional<LabelSelector> waitFor = PoolParser.selector(field.get("waitFor"));
        if (waitFor.filter(LabelSelector.NOTHING::equals).isPresent()) {
            field.get("waitFor")
                    .error("this selector is empty", "write it as {matchLabels: {batch: long}}, or remove it");
        }
        return new RolloutPolicy.Drain(
                duration(field.get("timeout")),
                duration(field.get("gracePeriod")),
                field.get("force").bool(),
                waitFor);
    }

    static List<Hook> hooks(Field list) {
        Set<String> seen = new HashSet<>();
        return each(list, item -> {
            Optional<Hook> hook = hook(item);
            if (hook.isPresent()
                    && !seen.add(hook.get().when() + "/" + hook.get().name())) {
                item.get("name").error("another " + hook.get().when() + " hook has this name", "give each its own");
            }
            return hook;
        });
    }

    private static Optional<Hook> hook(Field field) {
        field.only("name", "when", "cronJob", "timeout");
        Optional<String> name = matching(
                field.get("name"),
                "[a-z0-9]([-a-z0-9]{0," + (LONGEST_HOOK_NAME - 2) + "}[a-z0-9])?",
                "a hook's name",
                "use at most " + LONGEST_HOOK_NAME + " lower-case letters, digits and dashes");
        String cronJob = Header.name(field.get("cronJob").required());
        Duration timeout = duration(field.get("timeout")).orElse(Hook.DEFAULT_TIMEOUT);
        return field.get("when")
                .required()
                .oneOf(Stream.of(Hook.Point.values()).map(Hook.Point::toString).toList())
                .flatMap(Hook.Point::named)
                .flatMap(when -> name.map(valid -> new Hook(valid, when, cronJob, timeout)));
    }

    static RebootSignals rebootWhen(Field field) {
        rule(field, "files", "needsRestarting");
        return new RebootSignals(
                each(
                        field.get("files"),
                        item -> matching(
                                item,
                                "/[^,*?\\p{Cntrl}]+",
                                "the absolute path of one file",
                                "write it as /run/reboot-required, with no comma or wildcard")),
                field.get("needsRestarting").bool().orElse(false));
    }

    private static Optional<String> matching(Field field, String pattern, String what, String fix) {
        return field.required()
                .parsed(
                        text -> {
                            if (!text.matches(pattern)) {
                                throw new IllegalArgumentException(Text.quote(text) + " is not " + what);
                            }
                            return text;
                        },
                        fix);
    }
}
