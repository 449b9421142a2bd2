package dev.drover.daemon.image;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.drover.daemon.command.CommandRunner;
import dev.drover.daemon.command.HostCommand;
import dev.drover.daemon.host.HostDisk;
import dev.drover.daemon.host.OsChange;
import dev.drover.daemon.host.Rollback;
import dev.drover.daemon.host.ShippedFile;
import dev.drover.daemon.host.Unavailable;
import dev.drover.daemon.host.Unsatisfiable;
import dev.drover.model.effect.PathEntry;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** What rpm-ostree and bootc hosts have in common. */
record ImageTools(CommandRunner commands) {
    static final String NOT_FOUND = "Packages not found: ";

    private static final JsonMapper JSON = new JsonMapper();
    private static final Pattern IMAGE = Pattern.compile("[A-Za-z0-9\\[][!-~]*");

    /**
     * Goes back to the deployment that is booted now. A rollback swaps two deployments, so it is made only while another one
     * is both booted and the default. OSTree lists the default first, and marks the booted one with a star.
     */
    Rollback.OfOs rollback(String tool) throws IOException {
        Optional<String> booted = commands.attempt(HostCommand.quick("ostree", "admin", "status"))
                .output()
                .lines()
                .filter(line -> line.startsWith("* "))
                .findFirst();
        String script = """
                status=$(ostree admin status)
                case $status in
                  "$2"*) ;;
                  "* "*) "$1" rollback ;;
                  *"$2"*) ostree admin undeploy 0 ;;
                esac""";
        return booted.map(line ->
                        new Rollback.OfOs(List.of(), List.of(List.of("sh", "-c", script, "-", tool, line)), true))
                .orElse(Rollback.OfOs.NOTHING);
    }

    JsonNode status(HostCommand command) throws IOException {
        return JSON.readTree(commands.run(command));
    }

    /** rpm-ostree installs a virtual name by whatever provides it. */
    boolean provides(String name) throws IOException {
        return query(HostCommand.quick("rpm", "--query", "--whatprovides", "--", name));
    }

    boolean hasPackage(String name) throws IOException {
        return query(HostCommand.quick("rpm", "--query", "--", name));
    }

    /** An image keeps its own version of /etc in /usr/etc. */
    static Optional<ShippedFile> shipped(HostDisk disk, String path) throws IOException {
        return path.startsWith("/etc/") && disk.read("/usr" + path).orElse(null) instanceof PathEntry.File file
                ? Optional.of(new ShippedFile("", file.content().sha256(), List.of(file.path()), true))
                : Optional.empty();
    }

    private boolean query(HostCommand question) throws IOException {
        CommandRunner.Result answer = commands.attempt(question);
        if (!answer.succeeded() && !answer.output().matches("(?s).*(is not installed|no package provides).*")) {
            throw CommandRunner.failure(question, answer);
        }
        return answer.succeeded();
    }

    /**
     * Runs a command that needs the network. It changes nothing unless it succeeds, and its exit status does not tell a
     * lasting fault from a transient one, so it is tried again unless it says that a package does not exist.
     */
    void download(HostCommand command) throws IOException {
        try {
            commands.run(command);
        } catch (IOException e) {
            if (String.valueOf(e.getMessage()).contains(NOT_FOUND)) {
                throw new Unsatisfiable(String.valueOf(e.getMessage()));
            }
            throw new Unavailable(String.valueOf(e.getMessage()), e);
        }
    }

    static List<String> invalidImage(OsChange change) {
        return change.image()
                .filter(image -> !IMAGE.matcher(image).matches())
                .map(image -> List.of("\"" + image + "\" is not the name of an image"))
                .orElse(List.of());
    }
}
