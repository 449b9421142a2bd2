package dev.drover.reconciler.state;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.model.effect.Content;
import dev.drover.model.effect.SecretReference;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * The Secrets of Drover's namespace, as far as files on nodes may use them.
 *
 * @param listed false while they cannot be read
 */
public record NodeSecrets(boolean listed, Map<String, Entry> byName) {
    public static final String LABEL = "drover.dev/for-nodes";
    public static final NodeSecrets UNKNOWN = new NodeSecrets(false, Map.of());

    /**
     * One Secret.
     *
     * @param uid random, and not shown to those who cannot read the Secret, so salts are made of it
     * @param values empty unless it has the label
     */
    public record Entry(String uid, boolean labelled, Map<String, Content> values) {
        public static Entry decode(JsonNode secret) {
            JsonNode metadata = secret.path("metadata");
            boolean labelled = metadata.path("labels").path(LABEL).asText().equals("true");
            return new Entry(
                    metadata.path("uid").asText(),
                    labelled,
                    secret.path("data")
                            .propertyStream()
                            .filter(key -> labelled)
                            .collect(Collectors.toUnmodifiableMap(
                                    Map.Entry::getKey,
                                    key -> Content.of(Base64.getDecoder()
                                            .decode(key.getValue().asText())))));
        }

        /** Leaves out the UID. */
        @Override
        public String toString() {
            return values.keySet().toString();
        }
    }

    /** The key's value, with the salt that it gets if it is new. An empty one is more likely a failed sync than a wish. */
    public Optional<Content> find(SecretReference reference) {
        return Optional.ofNullable(byName.get(reference.name()))
                .flatMap(secret -> Optional.ofNullable(secret.values().get(reference.key()))
                        .filter(value -> value.size() > 0)
                        .map(value -> Content.ofSecret(
                                reference,
                                Content.of(secret.uid() + "/" + reference.key())
                                        .sha256()
                                        .substring(0, 32),
                                value.bytes())));
    }

    /** Why there is no value, if there is none. */
    public Optional<String> problem(SecretReference reference) {
        Entry secret = byName.get(reference.name());
        String name = "Secret " + reference.name();
        if (!listed) {
            return Optional.of(name + " cannot be read; check Drover's Role in drover-system");
        }
        if (secret == null) {
            return Optional.of(name + " does not exist in drover-system");
        }
        if (!secret.labelled()) {
            return Optional.of(name + " lacks the label " + LABEL + "=true");
        }
        Content value = secret.values().get(reference.key());
        if (value == null) {
            return Optional.of(name + " has no key " + reference.key());
        }
        return value.size() == 0 ? Optional.of(name + " has an empty key " + reference.key()) : Optional.empty();
    }
}
