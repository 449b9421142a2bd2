package dev.drover.model.config;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.Place;
import dev.drover.model.effect.Content;
import java.util.List;
import java.util.Optional;

/**
 * An Ignition config. An empty {@code Optional} is a field that was left out, and so is inherited in a merge.
 *
 * @param entries files, directories and links, which share one namespace of paths
 * @param installOnly what only an installer acts on, such as {@code storage.disks}, in Ignition's own shape; shared, so
 *     copy it before changing it
 */
public record Ignition(List<Entry> entries, List<Unit> units, List<User> users, ObjectNode installOnly) {
    public static final Ignition EMPTY =
            new Ignition(List.of(), List.of(), List.of(), JsonNodeFactory.instance.objectNode());

    public sealed interface Entry {
        Node node();

        default String path() {
            return node().path();
        }
    }

    /** What files, directories and links have in common. */
    public record Node(String path, Optional<Boolean> overwrite, Id user, Id group, Place place) {}

    /** A user or a group. Where both are given, the number counts. */
    public record Id(Optional<Integer> id, Optional<String> name) {}

    /** The hash is {@code sha256-} or {@code sha512-}, then the digest of the decoded bytes. */
    public record File(Node node, Optional<Integer> mode, Optional<Source> source, boolean gzip, Optional<String> hash)
            implements Entry {}

    /** A data URL as it was spelled, and what it decodes to; or a reference to a Secret, and a stand-in for its value. */
    public record Source(String url, boolean gzip, Content content) {
        public boolean isSecret() {
            return content.secret().isPresent();
        }

        public boolean matches(String hash) {
            return hash.equalsIgnoreCase(
                    hash.startsWith("sha256-") ? "sha256-" + content.sha256() : "sha512-" + content.sha512());
        }

        @Override
        public String toString() {
            return content.toString();
        }
    }

    public record Directory(Node node, Optional<Integer> mode) implements Entry {}

    public record Link(Node node, String target, Optional<Boolean> hard) implements Entry {}

    public record Unit(
            String name,
            Optional<Content> contents,
            Optional<Boolean> enabled,
            Optional<Boolean> mask,
            List<Dropin> dropins,
            Place place) {}

    public record Dropin(String name, Optional<Content> contents) {}

    /** A user, with what only an installer acts on set apart: fields such as {@code groups} and {@code shell}. */
    public record User(String name, List<String> sshKeys, Optional<Content> passwordHash, ObjectNode installOnly) {}
}
