package dev.drover.model.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.effect.Content;
import dev.drover.model.effect.SecretReference;
import dev.drover.model.effect.SecretVersion;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The sources of files whose content comes from a Secret.
 *
 * <p>Git has {@code secret:NAME/KEY}. The cluster has a data URL, whose parameters give the reference and a salt. They
 * travel with the value through the MCO's merge, so that any MachineConfig tells by itself what is secret in it and what
 * its name is. A planner gets the same URL with no data, and with the version's id in place of the salt.
 */
public final class SecretUrls {
    /** For a file that states no mode. */
    public static final int DEFAULT_MODE = 0600;

    private static final String NAME = "[a-z0-9](?:[-a-z0-9.]{0,251}[a-z0-9])?";
    private static final String KEY = "[-._a-zA-Z0-9]{1,253}";
    private static final Pattern REFERENCE = Pattern.compile(SecretReference.SCHEME + "(" + NAME + ")/(" + KEY + ")");
    private static final String PREFIX = "data:application/octet-stream;drover-secret=";
    private static final Pattern STORED = Pattern.compile(
            PREFIX + "(" + NAME + ");drover-key=(" + KEY + ");drover-(salt|version)=(\\w++);base64,([A-Za-z0-9+/=]*+)");

    private SecretUrls() {}

    /** Empty for any other URL. */
    public static Optional<SecretReference> reference(String url) {
        return Optional.of(REFERENCE.matcher(url)).filter(Matcher::matches).map(SecretUrls::reference);
    }

    /** The URL for content from a Secret. */
    public static String of(Content content) {
        SecretVersion version = content.secret().orElseThrow();
        if (!version.isResolved()) {
            return version.reference().url();
        }
        String head = PREFIX + version.reference().name() + ";drover-key="
                + version.reference().key();
        return version.isWithheld()
                ? head + ";drover-version=" + version.id() + ";base64,"
                : head + ";drover-salt=" + version.salt() + ";base64,"
                        + Base64.getEncoder().encodeToString(content.bytes());
    }

    /** What a data URL that Drover made holds, given the bytes that it decodes to. Empty for any other URL. */
    public static Optional<Content> content(String url, byte[] decoded) {
        return stored(url)
                .map(parts -> parts.group(3).equals("salt")
                        ? Content.ofSecret(reference(parts), parts.group(4), decoded)
                        : Content.standIn(reference(parts), parts.group(4)));
    }

    /** A MachineConfig with references in place of the values, as Git has it. */
    public static ObjectNode withReferences(ObjectNode config) {
        return rewritten(
                config, url -> stored(url).map(parts -> reference(parts).url()));
    }

    /** A MachineConfig with no value and no salt, which still renders to the same names. */
    public static ObjectNode withoutValues(ObjectNode config) {
        return withoutValues(config, version -> true);
    }

    /** The same, for some of its values. */
    public static ObjectNode withoutValues(ObjectNode config, Predicate<SecretVersion> withheld) {
        return rewritten(
                config,
                url -> stored(url)
                        .flatMap(parts -> content(url, decodedOrEmpty(parts.group(5))))
                        .flatMap(Content::secret)
                        .filter(withheld)
                        .map(version -> of(Content.standIn(version.reference(), version.id()))));
    }

    /** For a message that may quote a MachineConfig. */
    public static String withReferences(String message) {
        return STORED.matcher(message).replaceAll(parts -> reference(parts).url());
    }

    /** A MachineConfig with values in place of the references that have one. */
    static ObjectNode withValues(ObjectNode config, Map<SecretReference, Content> values) {
        return rewritten(config, url -> reference(url).map(values::get).map(SecretUrls::of));
    }

    /** The same instance if no source is replaced. */
    private static ObjectNode rewritten(ObjectNode config, Function<String, Optional<String>> replacement) {
        Function<JsonNode, Optional<String>> sourceOf =
                file -> replacement.apply(at(file, "contents", "source").asText());
        if (files(config).map(sourceOf).allMatch(Optional::isEmpty)) {
            return config;
        }
        ObjectNode copy = config.deepCopy();
        files(copy)
                .forEach(file -> sourceOf.apply(file).ifPresent(url -> {
                    ObjectNode contents = (ObjectNode) at(file, "contents");
                    contents.put(key(contents, "source"), url);
                    if (!file.has(key(file, "mode"))) {
                        ((ObjectNode) file).put("mode", DEFAULT_MODE);
                    }
                }));
        return copy;
    }

    private static Stream<JsonNode> files(JsonNode config) {
        return at(config, "spec", "config", "storage", "files").valueStream();
    }

    private static JsonNode at(JsonNode json, String... keys) {
        JsonNode found = json;
        for (String key : keys) {
            found = found.path(key(found, key));
        }
        return found;
    }

    /** Ignition reads its keys in any letter case. */
    private static String key(JsonNode object, String name) {
        return object.has(name)
                ? name
                : object.propertyStream()
                        .map(Map.Entry::getKey)
                        .filter(name::equalsIgnoreCase)
                        .findFirst()
                        .orElse(name);
    }

    private static Optional<Matcher> stored(String url) {
        return Optional.of(STORED.matcher(url)).filter(Matcher::lookingAt);
    }

    private static SecretReference reference(MatchResult parts) {
        return new SecretReference(parts.group(1), parts.group(2));
    }

    /** A config that someone has damaged is stripped of its value all the same. */
    private static byte[] decodedOrEmpty(String base64) {
        try {
            return Base64.getDecoder().decode(base64);
        } catch (IllegalArgumentException damaged) {
            return new byte[0];
        }
    }
}
