package dev.drover.model.parse;

import dev.drover.model.config.Ignition;
import dev.drover.model.config.SecretUrls;
import dev.drover.model.effect.Content;
import dev.drover.model.text.Text;
import dev.drover.model.yaml.Field;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads files, directories and links. With {@code legacy}, as Ignition 2 has them. */
record StorageParser(boolean legacy) {
    private static final Pattern HASH = Pattern.compile("sha256-\\p{XDigit}{64}|sha512-\\p{XDigit}{128}");
    /** Modes that are valid as decimal numbers, but were almost surely meant as octal ones. */
    private static final Set<Integer> LIKELY_OCTAL = Set.of(400, 440, 444, 500);

    List<Ignition.Entry> parse(Field storage) {
        Map<String, Ignition.Entry> entries = new LinkedHashMap<>();
        storage.get("files").items().forEach(item -> add(entries, file(item), item));
        storage.get("directories").items().forEach(item -> add(entries, directory(item), item));
        storage.get("links").items().forEach(item -> add(entries, link(item), item));
        return List.copyOf(entries.values());
    }

    private void add(Map<String, Ignition.Entry> entries, Ignition.Entry entry, Field field) {
        Ignition.Entry earlier = entries.put(entry.path(), entry);
        if (earlier == null || entry.path().isEmpty()) {
            return;
        }
        String message = Text.quote(entry.path()) + " is in this config twice, first at "
                + earlier.node().place();
        if (legacy && earlier instanceof Ignition.File && entry instanceof Ignition.File) {
            field.get("path").warn(message, "remove the first, which has no effect");
        } else {
            field.get("path").error(message, "keep one of the two");
        }
    }

    private Ignition.File file(Field field) {
        field.mapping();
        Field append = field.get("append");
        boolean appends = legacy ? append.bool().orElse(false) : append.hasContent();
        if (appends) {
            append.error(
                    "append cannot be applied to a running node, nor undone",
                    "give the whole file in contents, or use a drop-in folder");
        }
        Field contents = field.get("contents").mapping();
        for (String key : List.of("inline", "local")) {
            if (contents.get(key).isPresent() && !contents.get("source").isPresent()) {
                contents.get(key)
                        .error(
                                key + " is Butane's, and Ignition would drop the content",
                                "run the file through butane, or write source: data:,URL-ENCODED-TEXT");
            }
        }
        boolean gzip = contents.get("compression").oneOf(List.of("gzip")).isPresent();
        Ignition.Node node = node(field);
        // Only an entry of version 3 that does not overwrite may inherit its source.
        if ((legacy || node.overwrite().orElse(false))
                && Stream.of("source", "inline", "local")
                        .noneMatch(key -> contents.get(key).isPresent())
                && !appends) {
            contents.error("this file needs contents.source", "for an empty file, write source: \"data:,\"");
        }
        Optional<Ignition.Source> source = DataUrls.read(contents.get("source"), gzip);
        return new Ignition.File(
                node,
                mode(field.get("mode"), 0777)
                        .or(() -> source.filter(Ignition.Source::isSecret).map(secret -> SecretUrls.DEFAULT_MODE)),
                source,
                gzip,
                hash(contents.get("verification").mapping().get("hash"), source));
    }

    private Ignition.Directory directory(Field field) {
        field.mapping();
        return new Ignition.Directory(node(field), mode(field.get("mode"), 07777));
    }

    private Ignition.Link link(Field field) {
        field.mapping();
        String target = field.get("target").required().text().orElse("");
        if (target.chars().anyMatch(Character::isISOControl)) {
            field.get("target").error("the target holds a control character", "remove it");
        }
        return new Ignition.Link(node(field), target, field.get("hard").bool());
    }

    private Ignition.Node node(Field field) {
        if (legacy && field.get("filesystem").nonEmptyText().isEmpty()) {
            field.error("Ignition 2 needs filesystem on every entry", "add filesystem: root");
        }
        return new Ignition.Node(
                path(field.get("path")),
                field.get("overwrite").bool(),
                id(field.get("user")),
                id(field.get("group")),
                field.place());
    }

    /** An absolute path in its simplest form. */
    static String path(Field field) {
        String path = field.required().text().orElse("");
        if (path.isEmpty()) {
            return path;
        }
        List<String> parts = List.of(path.substring(1).split("/", -1));
        if (!path.startsWith("/")) {
            field.error("the path " + Text.quote(path) + " is not absolute", "start it with /");
        } else if (parts.stream().anyMatch(part -> part.isEmpty() || part.equals(".") || part.equals(".."))) {
            field.error(
                    "the path " + Text.quote(path) + " is not in its simplest form",
                    "write it without .., ., a doubled slash or a slash at the end");
        } else if (path.chars().anyMatch(Character::isISOControl)) {
            field.error("the path " + Text.quote(path) + " holds a control character", "remove it");
        } else if (Content.of(path).size() > 4095
                || parts.stream().anyMatch(part -> Content.of(part).size() > 255)) {
            field.error("the path is too long for Linux", "keep each name within 255 bytes, and the path within 4,095");
        }
        return path;
    }

    private Ignition.Id id(Field field) {
        field.mapping();
        Ignition.Id id =
                new Ignition.Id(field.get("id").integer(0), field.get("name").nonEmptyText());
        id.name().ifPresent(name -> UserParser.checkName(field.get("name"), name));
        if (id.id().isPresent() && id.name().isPresent()) {
            field.error("an owner has both an id and a name", "keep one of the two");
        }
        return id;
    }

    private static Optional<Integer> mode(Field field, int highest) {
        if (field.json().isTextual()) {
            field.error("mode must be a number", "write it in octal and without quotes, such as 0644");
            return Optional.empty();
        }
        Optional<Integer> mode = field.integer(0);
        mode.ifPresent(value -> {
            String read = "mode " + value + " is decimal, which is " + String.format(Locale.ROOT, "%04o", value)
                    + " in octal";
            boolean looksOctal = Integer.toString(value).matches("[4-7][0-7]{2}");
            if (looksOctal && value > highest) {
                field.error(read, "write 0" + value);
            } else if (value > highest) {
                field.error(
                        String.format(Locale.ROOT, "mode 0%o is above 0%o", value, highest),
                        "leave out the setuid, setgid and sticky bits");
            } else if (LIKELY_OCTAL.contains(value) || (looksOctal && value > 0777)) {
                field.warn(read, "write 0" + value + " if that was meant");
            }
        });
        return mode;
    }

    private static Optional<String> hash(Field field, Optional<Ignition.Source> source) {
        Optional<String> hash = field.text();
        if (hash.isPresent() && !HASH.matcher(hash.get()).matches()) {
            field.error("the hash is malformed", "write sha256- or sha512-, then the digest in hex");
        } else if (hash.isPresent() && source.filter(Ignition.Source::isSecret).isPresent()) {
            field.error(
                    "a file from a Secret cannot have a hash, from which its value could be guessed",
                    "remove verification");
        } else if (hash.isPresent() && source.isPresent() && !source.get().matches(hash.get())) {
            field.error(
                    "the hash does not match the contents",
                    "give the digest of the decoded, uncompressed file, or remove verification");
        }
        return hash;
    }
}
