package dev.drover.model.secret;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.config.SecretUrls;
import dev.drover.model.effect.PathEntry;
import dev.drover.model.render.Rendered;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A rendered MachineConfig that can be shown.
 *
 * @param hidden what was taken out
 */
public record Redacted(ObjectNode manifest, List<String> hidden) {

    /** The marker is not a valid source, so a redacted file cannot be applied by mistake. */
    public static Redacted of(Rendered rendered) {
        Redacted redacted = new Redacted(rendered.manifest().deepCopy(), new ArrayList<>());
        JsonNode spec = redacted.manifest.path("spec");
        for (JsonNode entry : spec.path("config").path("storage").path("files")) {
            if (rendered.effect().paths().get(entry.path("path").asText()) instanceof PathEntry.File file
                    && file.content().secret().isEmpty()) {
                Secrets.anyIn(file.path(), file.content()).ifPresent(what -> {
                    ((ObjectNode) entry).putObject("contents").put("source", Secrets.HIDDEN);
                    redacted.hidden.add(file.path() + ", which holds " + what + ",");
                });
            }
        }
        redacted.hideBelow(spec, "spec");
        return redacted;
    }

    private void hideBelow(JsonNode json, String path) {
        if (json instanceof ObjectNode object) {
            for (String key : object.propertyStream().map(Map.Entry::getKey).toList()) {
                if (isSecret(key, object.get(key), path + "." + key)) {
                    object.put(key, Secrets.HIDDEN);
                }
            }
        } else if (json instanceof ArrayNode list) {
            for (int i = 0; i < list.size(); i++) {
                if (isSecret("", list.get(i), path + "[" + i + "]")) {
                    list.set(i, Secrets.HIDDEN);
                }
            }
        }
    }

    private boolean isSecret(String key, JsonNode value, String path) {
        boolean secret = Stream.of("passwordHash", "keyFile").anyMatch(key::equalsIgnoreCase)
                ? !value.isTextual() || !value.textValue().isEmpty()
                : value.isTextual()
                        && !value.textValue().startsWith("data:")
                        && !(key.equals("source")
                                && SecretUrls.reference(value.textValue()).isPresent())
                        && Secrets.anyIn(value.textValue()).isPresent();
        if (secret) {
            hidden.add(path);
        } else {
            hideBelow(value, path);
        }
        return secret;
    }
}
