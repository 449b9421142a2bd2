package dev.drover.model.secret;

import dev.drover.model.effect.Content;
import dev.drover.model.text.Masking;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Recognises secrets by their form, wherever they are written. */
public final class Secrets {
    public static final String HIDDEN = Masking.HIDDEN;

    private static final Pattern PRIVATE_KEY = Pattern.compile(
            "-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:\\s|\\\\[rn]){0,80}+[\\w+/]|PuTTY-User-Key-File-\\d|AGE-SECRET-KEY-1|(?:client-key-data|PrivateKey)[\"\\s]{0,9}[:=][\"\\s]{0,9}[\\w+/]{20}");
    private static final Pattern PULL_SECRET = Pattern.compile(
            "\"(?:auth|identitytoken)[\\\\\"\\s]{1,20}:[\\\\\"\\s]{1,20}[\\w+/=]{6}|\"auths[\\s\\S]{0,500}?\"password\\\\?\"|\\.dockerconfigjson[\"\\s]{0,9}:[\"\\s]{0,9}[\\w+/]{20}");
    /** The base64 of the start of a PEM private key, and of a pull secret. */
    private static final Pattern ENCODED = Pattern.compile(
            "LS0tLS1CRUdJTiB(?:QUklWQVRF|SU0EgUFJJ|FQyBQUklW|PUEVOU1NI|FTkNSWVBU|EU0EgUFJJ)|eyJhdXRocyI6|ewogICJhdXRocyI|ewoJImF1dGhzI");

    private static final Pattern AUTHORIZATION = Pattern.compile(
            "(?i)authorization[\\\\\"'\\s]{0,9}[:=][\\\\\"'\\s\\[]{0,40}(?:basic|bearer|token|negotiate) {1,9}[\\w+/.=~-]{6}");
    /** As containerd's TOML has it. */
    private static final Pattern REGISTRY_LOGIN =
            Pattern.compile("(?<![\\w-])(?:auth|identitytoken)[ \\t]{0,20}=[ \\t]{0,20}\\\\?[\"'][\\w+/=.-]{6}");
    /** A Ceph key is 28 bytes of base64, the first two of which give its type. */
    private static final Pattern CEPH_KEY = Pattern.compile("(?<![\\w+/])AQ[A-D][A-Za-z0-9+/]{35}==");

    private static final Pattern NETRC = Pattern.compile(
            "(?m)^[ \\t]{0,20}(?:machine\\s{1,80}\\S{1,255}|default)(?:\\s{1,80}(?:login|account)\\s{1,80}\\S{1,255}){0,2}\\s{1,80}password\\s{1,80}\\S");
    /** Host, port, database, user and password. The host and the database tell it from a line of passwd, or an address. */
    private static final Pattern PGPASS = Pattern.compile(
            "(?m)^(?![0-9a-fA-F]{1,4}(?::[0-9a-fA-F]{0,4}){4})[\\w.*/-]{1,255}:(?:\\d{2,5}|\\*):[A-Za-z_*][\\w-]{0,62}:[\\w.@*-]{1,63}:\\S");
    /** GitHub's, GitLab's, Slack's, Vault's, k3s's, AWS's and Google's, and a signed JWT. */
    private static final Pattern TOKEN = Pattern.compile(
            "\\b(?:gh[pousr]_\\w{30}|github_pat_\\w{30}|gl(?:pat|rt|dt)-[\\w-]{20}|xox[abpr]-[\\w-]{20}|hooks\\.slack\\.com/services/\\w+/\\w+/\\w{20}|hvs\\.[\\w-]{24}|K10\\p{XDigit}{64}::|AKIA[A-Z0-9]{16}\\b|AIza[\\w-]{35}|eyJ[\\w-]{10,500}+\\.eyJ[\\w-]{10})");

    private record Form(String name, Pattern pattern) {}

    private static final List<Form> FORMS = List.of(
            new Form("a private key", PRIVATE_KEY),
            new Form("a pull secret", PULL_SECRET),
            new Form("a password hash", Masking.PASSWORD_HASH),
            new Form("an encoded secret", ENCODED),
            new Form("an Authorization header", AUTHORIZATION),
            new Form("a registry login", REGISTRY_LOGIN),
            new Form("a Ceph key", CEPH_KEY),
            new Form("a .netrc login", NETRC),
            new Form("a PostgreSQL password", PGPASS),
            new Form("an access token", TOKEN));

    private static final Pattern SECRET_PATH = Pattern.compile(
            "/etc/g?shadow-?|/var/lib/kubelet/config\\.json|.*/(?:auth\\.json|[^/]*pull-secret[^/]*|\\.?(?:htpasswd|netrc|pgpass|git-credentials)|keyring|ssh_host_\\w+_key|id_(?:rsa|dsa|ecdsa|ed25519)|[^/]*\\.(?:key|keys|keyring|keytab|p12|pfx|secrets?))");
    /** As in "cannot write /etc/passwd: permission denied". */
    private static final Pattern PATH_AND_CAUSE = Pattern.compile("(?<!\\S)(/[^\\s=:]++): ");

    private static final int CHUNK = 1 << 20;
    private static final int OVERLAP = 1024;

    /** A node keeps contents under their SHA-256, from which a short secret could be guessed. */
    private static final Pattern STORED_BY_HASH = Pattern.compile("(/var/lib/drover/\\S{0,64}?)[0-9a-f]{64}");

    private Secrets() {}

    /** What kind of secret the text holds, if any. */
    public static Optional<String> in(String text) {
        return FORMS.stream()
                .filter(form -> form.pattern().matcher(text).find())
                .map(Form::name)
                .findFirst()
                .or(() -> Optional.of("a password or a token").filter(unused -> Assignments.holdValueOnNextLine(text)));
    }

    /** What kind of secret a file holds, if any, by its content or else by its name. */
    public static Optional<String> in(String path, Content content) {
        return search(path, content, Secrets::in);
    }

    /** For text that is passed on whole or not at all: what {@link #mask} would take out of a line counts too. */
    public static Optional<String> anyIn(String text) {
        return in(text).or(() -> Optional.of("a password or a token")
                .filter(unused -> Masking.URL_PASSWORD.matcher(text).find() || Assignments.holdLiteral(text)));
    }

    public static Optional<String> anyIn(String path, Content content) {
        return search(path, content, Secrets::anyIn);
    }

    private static Optional<String> search(String path, Content content, Function<String, Optional<String>> finder) {
        Optional<String> found = Optional.empty();
        try (InputStream in = content.open()) {
            String window = "";
            for (byte[] chunk = in.readNBytes(CHUNK);
                    chunk.length > 0 && found.isEmpty();
                    chunk = in.readNBytes(CHUNK)) {
                window = window.substring(Math.max(0, window.length() - OVERLAP))
                        + new String(chunk, StandardCharsets.ISO_8859_1);
                found = finder.apply(window);
            }
        } catch (IOException e) {
            throw new UncheckedIOException("these bytes have been read before", e);
        }
        return found.or(() -> content.size() > 0 && SECRET_PATH.matcher(path).matches()
                ? Optional.of("a secret, going by its name")
                : Optional.empty());
    }

    /** One line, without password hashes, the passwords of URLs, and whatever is assigned to a name such as "token". */
    public static String mask(String line) {
        return Assignments.masked(Masking.credentials(line));
    }

    /** The same for an error message, where what follows a path and a colon is the cause, whatever the file is called. */
    public static String maskMessage(String message) {
        // The colon is out of sight meanwhile, so that it reads as no assignment.
        return mask(PATH_AND_CAUSE
                        .matcher(STORED_BY_HASH.matcher(message).replaceAll("$1HASH"))
                        .replaceAll("$1\0 "))
                .replace('\0', ':');
    }
}
