package dev.drover.daemon.journal;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import dev.drover.model.change.Action;
import dev.drover.model.effect.Content;
import dev.drover.model.effect.PathEntry;
import dev.drover.model.effect.SecretReference;
import java.io.IOException;
import java.util.Map;

/** The journal as JSON. File contents stand in it as their SHA-256, and are stored beside it. For content from a Secret, its name, key and salt follow the hash. */
final class JournalFormat {
    static final int VERSION = 3;

    interface Contents {
        Content get(String sha256) throws IOException;
    }

    private record Envelope(int version, Journal journal) {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
    @JsonSubTypes({
        @JsonSubTypes.Type(value = PathEntry.File.class, name = "file"),
        @JsonSubTypes.Type(value = PathEntry.Directory.class, name = "directory"),
        @JsonSubTypes.Type(value = PathEntry.Link.class, name = "link")
    })
    private interface PathTypes {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
    @JsonSubTypes({
        @JsonSubTypes.Type(value = Action.DaemonReload.class, name = "daemonReload"),
        @JsonSubTypes.Type(value = Action.Reload.class, name = "reload"),
        @JsonSubTypes.Type(value = Action.Restart.class, name = "restart"),
        @JsonSubTypes.Type(value = Action.Drain.class, name = "drain"),
        @JsonSubTypes.Type(value = Action.Reboot.class, name = "reboot")
    })
    private interface ActionTypes {}

    private static final JsonMapper JSON = JsonMapper.builder()
            .addModule(new Jdk8Module())
            .addModule(new SimpleModule()
                    .addSerializer(Content.class, new ToHash())
                    .addDeserializer(Content.class, new FromHash()))
            .addMixIn(PathEntry.class, PathTypes.class)
            .addMixIn(Action.class, ActionTypes.class)
            .disable(MapperFeature.AUTO_DETECT_IS_GETTERS)
            .disable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
            .enable(SerializationFeature.INDENT_OUTPUT)
            .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
            .build();

    private JournalFormat() {}

    private record Collected(Map<String, Content> contents) {}

    /** Returns the JSON, and puts the contents that it names into the map. */
    static Content encode(Journal journal, Map<String, Content> contents) throws IOException {
        return Content.of(JSON.writer()
                .withAttribute(Collected.class, new Collected(contents))
                .writeValueAsBytes(new Envelope(VERSION, journal)));
    }

    static Journal decode(Content json, Contents contents) throws IOException {
        try {
            JsonNode tree = JSON.readTree(json.bytes());
            int version = tree.path("version").asInt();
            if (version > VERSION) {
                throw new IOException("it has version %d, and this Drover reads up to version %d: run a newer Drover"
                        .formatted(version, VERSION));
            }
            if (version < 1 || !tree.path("journal").isObject()) {
                throw new IOException("it is damaged: it has no version or no body");
            }
            if (version == 1) {
                JournalMigration.fromVersion1((ObjectNode) tree.get("journal"));
            }
            if (version <= 2) {
                JournalMigration.fromVersion2((ObjectNode) tree.get("journal"), JSON.valueToTree(UpdateTrial.NONE));
            }
            return JSON.reader()
                    .withAttribute(Contents.class, contents)
                    .treeToValue(tree.get("journal"), Journal.class);
        } catch (JsonProcessingException e) {
            throw new IOException("it is damaged: " + e.getOriginalMessage(), e);
        }
    }

    private static final class ToHash extends JsonSerializer<Content> {
        @Override
        public void serialize(Content content, JsonGenerator out, SerializerProvider context) throws IOException {
            String hash = content.sha256();
            ((Collected) context.getAttribute(Collected.class)).contents().put(hash, content);
            out.writeString(content.secret()
                    .map(secret -> String.join(
                            " ",
                            hash,
                            secret.reference().name(),
                            secret.reference().key(),
                            secret.salt()))
                    .orElse(hash));
        }
    }

    private static final class FromHash extends JsonDeserializer<Content> {
        @Override
        public Content deserialize(JsonParser in, DeserializationContext context) throws IOException {
            String[] words = in.getText().split(" ", -1);
            Content content = ((Contents) context.getAttribute(Contents.class)).get(words[0]);
            return words.length == 4 && !words[3].isEmpty()
                    ? Content.ofSecret(new SecretReference(words[1], words[2]), words[3], content.bytes())
                    : content;
        }
    }
}
