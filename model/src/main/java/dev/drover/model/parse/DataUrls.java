package dev.drover.model.parse;

import dev.drover.model.Limits;
import dev.drover.model.config.Ignition;
import dev.drover.model.config.SecretUrls;
import dev.drover.model.effect.Content;
import dev.drover.model.effect.SecretReference;
import dev.drover.model.text.Spaces;
import dev.drover.model.text.Text;
import dev.drover.model.yaml.Field;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Decodes a file's source. It takes the spellings that the MCO takes and no others, since those would fail a pool. */
final class DataUrls {
    private static final String TOKEN = "[\\w!#$%&'*+.^`{|}~-]++";
    private static final Pattern HEAD =
            Pattern.compile("data:(?:(?:text|image|audio|video|application|message|multipart|[xX]-)[\\w.+-]*+/" + TOKEN
                    + ")?" + "(?:;" + TOKEN + "=(?:" + TOKEN + "|\"[^\"]*+\")){0,20}(;base64)?,");
    private static final String MUST_BE_ESCAPED = " <>#\"{}|\\^[]`";

    private static final Pattern BASE64 = Pattern.compile("[A-Za-z0-9+/]++={0,2}");
    private static final int SHORTEST_BASE64 = 8;
    private static final String GZIP_IN_BASE64 = "H4sI";

    private DataUrls() {}

    static Optional<Ignition.Source> read(Field field, boolean gzip) {
        return field.text()
                .flatMap(url -> content(url, field, gzip).map(content -> new Ignition.Source(url, gzip, content)));
    }

    private static Optional<Content> content(String url, Field field, boolean gzip) {
        if (url.toLowerCase(Locale.ROOT).startsWith("secret")) {
            return standIn(url, field, gzip);
        }
        return decode(url, field)
                .flatMap(bytes -> SecretUrls.content(url, bytes)
                        .or(() -> gzip ? gunzip(bytes, field) : Optional.of(Content.of(bytes))));
    }

    /** A malformed reference is not quoted, since it may be the value itself. */
    private static Optional<Content> standIn(String url, Field field, boolean gzip) {
        Optional<SecretReference> reference = SecretUrls.reference(url);
        if (reference.isEmpty()) {
            field.error(
                    "this is not a valid reference to a Secret",
                    "write secret:NAME/KEY, with no space and no namespace; the Secret is in drover-system");
        } else if (gzip) {
            field.error("a file from a Secret cannot be compressed", "remove compression, and store the file as it is");
        }
        return reference.map(found -> Content.standIn(found, ""));
    }

    private static Optional<byte[]> decode(String url, Field field) {
        Matcher head = HEAD.matcher(url);
        if (url.isEmpty()) {
            field.error(
                    "the source is empty, which a node cannot decode", "for an empty file, write source: \"data:,\"");
        } else if (!url.startsWith("data:")) {
            field.error(
                    "the source is not a data: URL, and a running node fetches nothing",
                    "embed the file, as data:;base64,BASE64, or name a Secret, as secret:NAME/KEY");
        } else if (!head.lookingAt()) {
            field.error(
                    "the data: URL does not start as it should",
                    "start it with data:, or data:;base64, or data:text/plain;charset=utf-8;base64,");
        } else if (url.contains("{{") || url.startsWith("${", head.end())) {
            field.error("the source is an unrendered template", "commit what the template produces");
        } else {
            String data = url.substring(head.end());
            if (head.group(1) != null) {
                return base64(data, field);
            }
            if (looksLikeBase64(data)) {
                field.warn(
                        "the data looks like base64, but its URL lacks ;base64, so the node would get it still encoded",
                        "start the URL with data:;base64,");
            }
            return unescape(data, field);
        }
        return Optional.empty();
    }

    private static Optional<byte[]> base64(String data, Field field) {
        if (data.chars().anyMatch(Character::isWhitespace)) {
            field.error(
                    "the base64 holds a space or a line break",
                    "put it on one line (base64 -w0); in a block, use >- or |-");
            return Optional.empty();
        }
        try {
            byte[] bytes = Base64.getDecoder().decode(data);
            if (data.length() % 4 == 0) {
                return Optional.of(bytes);
            }
            field.error("the base64 is cut short, or lacks its padding", "encode the file again with base64 -w0");
        } catch (IllegalArgumentException e) {
            field.error("the source is not valid base64", "encode the file again with base64 -w0");
        }
        return Optional.empty();
    }

    /** Whether it decodes to text or to gzip data, as a plain word of the same alphabet hardly ever does. */
    private static boolean looksLikeBase64(String written) {
        String data = written.replaceFirst("^base64[,;]", "");
        if (data.length() < SHORTEST_BASE64
                || data.length() % 4 != 0
                || !BASE64.matcher(data).matches()) {
            return false;
        }
        return data.startsWith(GZIP_IN_BASE64)
                || Content.of(Base64.getDecoder().decode(data))
                        .validText()
                        .filter(text ->
                                text.chars().allMatch(c -> Character.isWhitespace(c) || !Character.isISOControl(c)))
                        .isPresent();
    }

    /** Unlike a form decoder, this leaves a plus sign as it is. */
    private static Optional<byte[]> unescape(String data, Field field) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream(data.length());
        int at = 0;
        while (at < data.length()) {
            int c = data.codePointAt(at);
            if (c == '%'
                    && at + 2 < data.length()
                    && HexFormat.isHexDigit(data.charAt(at + 1))
                    && HexFormat.isHexDigit(data.charAt(at + 2))) {
                bytes.write(HexFormat.fromHexDigits(data, at + 1, at + 3));
                at += 3;
            } else if (c == '%' || c < ' ' || c > '~' || MUST_BE_ESCAPED.indexOf(c) >= 0) {
                String escaped = HexFormat.of()
                        .withUpperCase()
                        .withPrefix("%")
                        .formatHex(Content.of(Character.toString(c)).bytes());
                String what = c == ' '
                        ? "space"
                        : c == '\n'
                                ? "line break"
                                : Spaces.lookalikeIn(Character.toString(c))
                                        .map(space -> space.substring("a ".length()))
                                        .orElse(Text.quote(Character.toString(c)));
                field.error(
                        "the data: URL holds an unescaped " + what + ", at character " + (at + 1) + " of its data",
                        "write it as " + escaped + ", or use base64");
                return Optional.empty();
            } else {
                bytes.write(c);
                at++;
            }
        }
        return Optional.of(bytes.toByteArray());
    }

    private static Optional<Content> gunzip(byte[] bytes, Field field) {
        Optional<Content> content;
        try {
            content = Content.gunzip(bytes, Limits.DECODED_FILE_BYTES);
        } catch (IOException e) {
            field.error(
                    "compression is gzip, but the data is not, or is cut short",
                    "remove compression, or encode the file with gzip -c | base64 -w0");
            // How far it was inflated is unknown, so it is charged the most that gzip can hold.
            field.findings().budget().decode(Math.min(Limits.DECODED_FILE_BYTES, 1032L * bytes.length), field.place());
            return Optional.empty();
        }
        if (content.isEmpty()) {
            field.error(
                    "the gzip data decodes to more than the limit of " + Limits.mebibytes(Limits.DECODED_FILE_BYTES)
                            + " a file",
                    "ship large files in a package or an image");
        }
        field.findings().budget().decode(content.map(Content::size).orElse(Limits.DECODED_FILE_BYTES), field.place());
        return content;
    }
}
