package dev.drover.model.load.check;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.dataformat.toml.TomlFactory;
import dev.drover.model.Checked;
import dev.drover.model.Findings;
import dev.drover.model.Problem;
import dev.drover.model.config.Ignition;
import dev.drover.model.effect.Content;
import dev.drover.model.text.Text;
import dev.drover.model.yaml.Documents;
import java.io.IOException;
import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Pattern;

/**
 * The formats of the files that a container runtime or the kubelet reads as it starts. One that does not parse takes
 * the node out. That is only a warning, since their parsers are not ours.
 */
enum FileSyntax {
    TOML("""
            /etc/crio/crio\\.conf(\\.d/[^/]+)?
            | /etc/containers/(registries|storage|containers)\\.conf(\\.d/[^/]+\\.conf)?
            | (/etc/containerd|/var/lib/rancher/[^/]+/agent/etc/containerd)/.+\\.toml"""),
    JSON("""
            /etc/(containers|crio|docker|kubernetes)/.+\\.json
            | /var/lib/kubelet/(config|seccomp/.+)\\.json
            | /etc/(kubernetes/)?cni/net\\.d/[^/]+\\.(conf|conflist|json)"""),
    YAML("""
            /etc/(containers|kubernetes|kubelet|rancher)/.+\\.ya?ml
            | /etc/(kubernetes|openshift)/kubelet\\.conf(\\.d/[^/]+\\.conf)?
            | /var/lib/kubelet/config\\.yaml
            | /etc/crictl\\.yaml""");

    private static final int LARGEST = 1024 * 1024;

    @SuppressWarnings("ImmutableEnumChecker") // A Pattern is immutable.
    private final Pattern paths;

    FileSyntax(String paths) {
        this.paths = Pattern.compile(paths, Pattern.COMMENTS);
    }

    /** The file may be a pull secret, so the warning gives a line's number and none of the parser's words. */
    static Optional<Problem> check(Ignition.File file) {
        Optional<Content> content = file.source()
                .filter(source -> !source.isSecret())
                .map(Ignition.Source::content)
                .filter(bytes -> bytes.size() <= LARGEST);
        return Arrays.stream(values())
                .filter(syntax -> syntax.paths.matcher(file.path()).matches())
                .findFirst()
                .flatMap(syntax -> content.map(syntax::faultyLine).orElse(OptionalInt.empty()).stream()
                        .mapToObj(line -> file.node()
                                .place()
                                .warning(
                                        Text.quote(file.path()) + " is not valid " + syntax
                                                + (line > 0 ? ", at or near its line " + line : ""),
                                        "correct it, or the program that reads it may not start"))
                        .findFirst());
    }

    /** Empty if it parses, and 0 if the line is not known. */
    private OptionalInt faultyLine(Content content) {
        return switch (this) {
            case TOML -> faultyLine(new TomlFactory(), content);
            case JSON -> faultyLine(new JsonFactory(), content);
            case YAML -> {
                Checked<?> read =
                        Findings.ofApplied(findings -> Optional.of(Documents.read(content.bytes(), "", findings)));
                yield read.errors().stream().mapToInt(Problem::line).findFirst();
            }
        };
    }

    private static OptionalInt faultyLine(JsonFactory format, Content content) {
        try (JsonParser parser = format.createParser(content.text())) {
            boolean hasValue = parser.nextToken() != null;
            parser.skipChildren();
            return hasValue && parser.nextToken() == null
                    ? OptionalInt.empty()
                    : OptionalInt.of(parser.currentLocation().getLineNr());
        } catch (JsonProcessingException e) {
            JsonLocation location = e.getLocation();
            return OptionalInt.of(location == null ? 0 : location.getLineNr());
        } catch (IOException e) {
            return OptionalInt.of(0);
        }
    }
}
