package dev.drover.model.parse;

import static dev.drover.model.parse.PolicyValues.duration;
import static dev.drover.model.parse.PolicyValues.each;
import static dev.drover.model.parse.PolicyValues.optional;
import static dev.drover.model.parse.PolicyValues.rule;

import dev.drover.model.EngineKind;
import dev.drover.model.change.Disruption;
import dev.drover.model.kind.RolloutPolicy;
import dev.drover.model.kind.Schedule;
import dev.drover.model.kind.SecretRef;
import dev.drover.model.text.Spelling;
import dev.drover.model.text.Text;
import dev.drover.model.yaml.Field;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Reads a RolloutPolicy. An unknown key is an error here: a misspelt rule must not mean no rule. */
public final class PolicyParser {
    public static final String API_VERSION = "drover.dev/v1";

    public static final List<String> FIELDS = List.of(
            "pools",
            "maxUnavailable",
            "settle",
            "rateLimit",
            "flapping",
            "progressDeadline",
            "drift",
            "windows",
            "freezes",
            "after",
            "approval",
            "canary",
            "healthChecks",
            "requireStatuses",
            "forbid",
            "confirmWithin",
            "verify",
            "topology",
            "drain",
            "hooks",
            "rebootWhen",
            "calendarBinds",
            "promotionDelay");

    private PolicyParser() {}

    public static Parsed<RolloutPolicy> parse(Field object, EngineKind engine) {
        Field strict = object.with(Field.Keys.STRICT);
        Header header = Header.read(strict, API_VERSION, RolloutPolicy.KIND);
        Field spec = strict.get("spec").only(FIELDS);
        if (engine == EngineKind.OPENSHIFT) {
            NodeRulesParser.refuseOnOpenShift(spec);
        }
        RolloutPolicy policy = new RolloutPolicy(
                header.name(),
                pools(spec.get("pools")),
                optional(spec.get("maxUnavailable"), PoolParser::maxUnavailable),
                duration(spec.get("settle")),
                optional(spec.get("rateLimit"), PolicyParser::rateLimit),
                optional(spec.get("flapping"), flapping -> rule(flapping, "within"))
                        .flatMap(flapping -> duration(flapping.get("within"))),
                duration(spec.get("progressDeadline")),
                spec.get("drift")
                        .oneOf(List.of("Report", "Repair"))
                        .map(name -> RolloutPolicy.Drift.valueOf(name.toUpperCase(Locale.ROOT))),
                windows(spec.get("windows")),
                each(spec.get("freezes"), PolicyParser::freeze),
                pools(spec.get("after")),
                spec.get("approval")
                        .oneOf(List.of("Automatic", "Manual"))
                        .filter("Manual"::equals)
                        .isPresent(),
                optional(spec.get("canary"), PolicyParser::canary),
                each(spec.get("healthChecks"), PolicyParser::healthCheck),
                each(spec.get("requireStatuses"), item -> item.required().text()),
                forbid(spec.get("forbid")),
                duration(spec.get("confirmWithin")),
                NodeRulesParser.verify(spec.get("verify")),
                NodeRulesParser.topologyKey(spec.get("topology")),
                NodeRulesParser.drain(spec.get("drain")),
                NodeRulesParser.hooks(spec.get("hooks")),
                NodeRulesParser.rebootWhen(spec.get("rebootWhen")),
                spec.get("calendarBinds")
                        .oneOf(List.of("None", "Reload", "Restart", "Drain"))
                        .map(Disruption::orWorst),
                promotionDelay(spec));
        return new Parsed<>(policy, header.manifest(spec.json(), FIELDS));
    }

    private static List<String> pools(Field list) {
        return list.items().stream()
                .map(item -> Header.name(item.required()))
                .distinct()
                .toList();
    }

    private static Optional<Duration> promotionDelay(Field spec) {
        Field delay = spec.get("promotionDelay");
        if (delay.isPresent() && spec.get("requireStatuses").json().isEmpty()) {
            delay.error(
                    "promotionDelay counts from when this policy's requireStatuses turn green, and it has none",
                    "add requireStatuses, or remove it");
        }
        return duration(delay);
    }

    private static RolloutPolicy.RateLimit rateLimit(Field field) {
        rule(field, "rollouts", "per");
        RolloutPolicy.RateLimit defaults = RolloutPolicy.RateLimit.DEFAULT;
        return new RolloutPolicy.RateLimit(
                field.get("rollouts").integer(0).orElse(defaults.rollouts()),
                duration(field.get("per")).orElse(defaults.per()));
    }

    /** A window of no length is switched off. With none left, the policy would allow every hour. */
    private static List<RolloutPolicy.Window> windows(Field list) {
        List<RolloutPolicy.Window> windows = each(list, PolicyParser::window);
        List<Field> durations =
                list.items().stream().map(item -> item.get("duration")).toList();
        if (!durations.isEmpty() && durations.stream().allMatch(PolicyParser::isZero)) {
            durations
                    .get(0)
                    .error(
                            "no window has a duration above zero, which would let nodes reboot at any hour",
                            "give it a length such as 4h; to allow no reboot use a freeze, and to allow all remove windows");
        }
        return windows;
    }

    private static boolean isZero(Field duration) {
        return duration.json().isTextual() && duration.json().textValue().matches("(0[0.]*(ms|s|m|h)?)+");
    }

    private static Optional<RolloutPolicy.Window> window(Field field) {
        field.only("start", "duration", "timeZone");
        Optional<Schedule> start = field.get("start")
                .required()
                .parsed(Schedule::parse, "write it as in a CronJob, such as \"0 22 * * 1-4\"");
        Duration duration = duration(field.get("duration").required()).orElse(Duration.ZERO);
        ZoneId zone = zone(field.get("timeZone"));
        return start.map(schedule -> new RolloutPolicy.Window(schedule, duration, zone));
    }

    private static ZoneId zone(Field field) {
        Optional<String> name = field.nonEmptyText();
        try {
            return name.map(ZoneId::of).orElse(ZoneOffset.UTC);
        } catch (DateTimeException e) {
            field.error(
                    "unknown time zone " + Text.quote(name.orElse("")),
                    Spelling.nearest(name.orElse(""), ZoneId.getAvailableZoneIds())
                            .map(meant -> "did you mean " + meant + "?")
                            .orElse("use a name such as Europe/Berlin"));
            return ZoneOffset.UTC;
        }
    }

    private static Optional<RolloutPolicy.Freeze> freeze(Field field) {
        field.only("from", "until", "reason");
        Optional<Instant> from = instant(field.get("from"));
        Optional<Instant> until = instant(field.get("until"));
        String reason = field.get("reason").text().orElse("");
        if (from.isEmpty() || until.isEmpty()) {
            return Optional.empty();
        }
        if (!until.get().isAfter(from.get())) {
            field.get("until").error("the freeze ends before it begins", "make until later than from");
        }
        return Optional.of(new RolloutPolicy.Freeze(from.get(), until.get(), reason));
    }

    private static Optional<Instant> instant(Field field) {
        return field.required()
                .parsed(
                        text -> {
                            try {
                                if (!text.matches("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d.+")) {
                                    throw new DateTimeException(text);
                                }
                                return OffsetDateTime.parse(text).toInstant();
                            } catch (DateTimeException e) {
                                throw new IllegalArgumentException(
                                        Text.quote(text) + " is not a time with seconds and a zone", e);
                            }
                        },
                        "write it as 2026-12-20T00:00:00Z");
    }

    private static RolloutPolicy.Canary canary(Field field) {
        rule(field, "nodes", "soak", "ramp");
        boolean ramp = field.get("ramp").bool().orElse(false);
        if (!field.get("soak").isPresent() && !ramp) {
            field.warn("a canary with no soak holds nothing back", "add soak: 10m");
        }
        return new RolloutPolicy.Canary(
                field.get("nodes").integer(1).orElse(1),
                duration(field.get("soak")).orElse(Duration.ZERO),
                ramp);
    }

    private static Optional<RolloutPolicy.HealthCheck> healthCheck(Field field) {
        field.only("name", "url", "query", "secretRef");
        String name = field.get("name").required().text().orElse("");
        String query = field.get("query").required().text().orElse("");
        Optional<SecretRef> secret = optional(
                field.get("secretRef"),
                ref -> new SecretRef(Header.name(ref.only("name").get("name").required())));
        return field.get("url")
                .required()
                .parsed(PolicyParser::url, "write it as http://prometheus:9090, and put credentials into a secretRef")
                .map(url -> new RolloutPolicy.HealthCheck(name, url, query, secret));
    }

    private static URI url(String text) {
        String refusal = "the url must be http or https, with a host and no credentials";
        try {
            URI url = new URI(text);
            if (url.getHost() == null || url.getUserInfo() != null || !text.matches("https?://.*")) {
                throw new IllegalArgumentException(refusal);
            }
            return url;
        } catch (URISyntaxException e) {
            throw new IllegalArgumentException(refusal, e);
        }
    }

    private static RolloutPolicy.Forbid forbid(Field field) {
        rule(field, "paths", "kernelArguments");
        return new RolloutPolicy.Forbid(
                field.get("paths").items().stream()
                        .map(PolicyParser::forbiddenPath)
                        .toList(),
                each(field.get("kernelArguments"), item -> item.required().text()));
    }

    private static String forbiddenPath(Field field) {
        String path = field.required().text().orElse("/");
        if (!path.startsWith("/")) {
            field.error(
                    "the path " + Text.quote(path) + " is not absolute, and would forbid nothing", "start it with /");
        }
        return path;
    }
}
