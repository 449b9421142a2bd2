package dev.drover.daemon.systemd;

import dev.drover.daemon.command.CommandRunner;
import dev.drover.daemon.command.HostCommand;
import dev.drover.daemon.host.Accounts;
import dev.drover.daemon.host.AuthorizedKeys;
import dev.drover.daemon.host.HostDisk;
import dev.drover.daemon.host.HostPaths;
import dev.drover.daemon.host.Unavailable;
import dev.drover.model.effect.Owner;
import dev.drover.model.effect.PathEntry;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks sshd where it looks for a user's keys. The drift check asks often, so an answer is kept for a while. */
final class Sshd {
    private static final String CONFIG = "/etc/ssh/sshd_config";
    private static final Duration CACHE_TIME = Duration.ofMinutes(1);
    private static final Pattern TOKEN = Pattern.compile("%[%huU]");
    private static final Pattern NO_DIRECTORY = Pattern.compile("Missing privilege separation directory: (/run/\\S+)");
    private static final Logger LOG = LoggerFactory.getLogger(Sshd.class);

    private record Answer(String config, long nanos, List<String> files) {}

    private final CommandRunner commands;
    private final HostDisk disk;
    private final LongSupplier monotonicNanos;
    private final Map<Accounts.User, Answer> answers = new HashMap<>();

    Sshd(CommandRunner commands, HostDisk disk, LongSupplier monotonicNanos) {
        this.commands = commands;
        this.disk = disk;
        this.monotonicNanos = monotonicNanos;
    }

    List<String> authorizedKeysFiles(Accounts.User user) throws IOException {
        String config = config();
        long now = monotonicNanos.getAsLong();
        Answer answer = answers.get(user);
        if (answer == null || !answer.config().equals(config) || now - answer.nanos() > CACHE_TIME.toNanos()) {
            answer = new Answer(
                    config,
                    now,
                    ask(user).map(settings -> files(settings, user)).orElse(List.of(AuthorizedKeys.plainFile(user))));
            answers.put(user, answer);
        }
        return answer.files();
    }

    private String config() throws IOException {
        StringBuilder text = new StringBuilder(disk.text(CONFIG));
        for (String name : disk.list(CONFIG + ".d")) {
            text.append(name).append(disk.text(CONFIG + ".d/" + name));
        }
        return text.toString();
    }

    /** Empty if there is no sshd, or it cannot read its own configuration. That must not hold up a revocation. */
    private Optional<String> ask(Accounts.User user) throws IOException {
        if (!isInstalled()) {
            return Optional.empty();
        }
        HostCommand question =
                HostCommand.quick("sshd", "-T", "-C", "user=" + user.name() + ",host=localhost,addr=127.0.0.1");
        CommandRunner.Result answer = attempt(question);
        if (answer.succeeded()) {
            return Optional.of(answer.output());
        }
        IOException failure = CommandRunner.failure(question, answer);
        if (failure instanceof Unavailable) {
            throw failure;
        }
        // What sshd says can quote its configuration, which may come from a Secret.
        LOG.warn("Taking sshd to read its default file of keys, since `sshd -T` exited with {}", answer.status());
        return Optional.empty();
    }

    /** What it objects to in its configuration. */
    Optional<String> problem() throws IOException {
        if (!isInstalled()) {
            return Optional.empty();
        }
        HostCommand test = HostCommand.quick("sshd", "-t");
        CommandRunner.Result answer = attempt(test);
        if (!answer.succeeded() && CommandRunner.failure(test, answer) instanceof Unavailable passing) {
            throw passing;
        }
        return Optional.of(answer.errors().strip()).filter(errors -> !answer.succeeded());
    }

    private boolean isInstalled() throws IOException {
        return disk.exists("/usr/sbin/sshd") || disk.exists("/usr/bin/sshd");
    }

    private CommandRunner.Result attempt(HostCommand question) throws IOException {
        CommandRunner.Result answer = commands.attempt(question);
        // Its unit makes the directory, and where a socket starts sshd that may not have run yet.
        Matcher missing = NO_DIRECTORY.matcher(answer.errors());
        if (!missing.find()) {
            return answer;
        }
        disk.write(new PathEntry.Directory(missing.group(1), 0755, Owner.ROOT));
        return commands.attempt(question);
    }

    private static List<String> files(String settings, Accounts.User user) {
        Map<String, String> tokens = Map.of(
                "%%",
                "%", "%h", user.home(), "%u", user.name(), "%U", user.owner().user());
        Stream<String> files = values(settings, "authorizedkeysfile")
                .filter(file -> !file.equals("none"))
                // A key in a file that all users share would log in as any of them.
                .filter(file -> !file.startsWith("/") || file.replace("%%", "").matches(".*%[huU].*"))
                .map(file -> TOKEN.matcher(file)
                        .replaceAll(token -> Matcher.quoteReplacement(tokens.getOrDefault(token.group(), ""))))
                .map(file -> file.startsWith("/") ? file : user.home() + "/" + file)
                .map(file -> file.endsWith("/authorized_keys.d/*") ? HostPaths.parent(file) + "/ignition" : file)
                .filter(file -> !file.matches(".*[*?\\[].*"));
        // Fedora CoreOS's helper reads the fragments.
        boolean readsFragments =
                values(settings, "authorizedkeyscommand").anyMatch(word -> word.endsWith("/ssh-key-dir"));
        return Stream.concat(files, readsFragments ? Stream.of(AuthorizedKeys.ignitionFile(user)) : Stream.empty())
                .toList();
    }

    private static Stream<String> values(String settings, String key) {
        return settings.lines()
                .filter(line -> line.startsWith(key + " "))
                .flatMap(line -> Arrays.stream(line.split(" ", -1)).skip(1));
    }
}
