package dev.drover.daemon.packages;

import dev.drover.daemon.command.CommandRunner;
import dev.drover.daemon.command.HostCommand;
import dev.drover.daemon.host.KernelCommandLine;
import dev.drover.daemon.host.Rollback;
import dev.drover.model.change.KernelArguments;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Fedora's and RHEL's boot entries. */
record Grubby(CommandRunner commands) implements BootLoader {
    /** grubby splits words at spaces and puts them into sed expressions. It keeps root= apart from the rest. */
    private static final Pattern SAFE = Pattern.compile("(?!root=)\\w[\\w.-]*(=[\\w.,:=/@+%-]*)?");

    private static final Pattern ARGUMENTS = Pattern.compile("(?m)^args=\"(.*)\"$");

    @Override
    public boolean accepts(String word) {
        return SAFE.matcher(word).matches();
    }

    @Override
    public void set(KernelCommandLine line) throws IOException {
        Optional<HostCommand> command = commandFor(line);
        if (command.isPresent()) {
            commands.run(command.get());
            commands.run(HostCommand.quick("sync", "--file-system", "/boot"));
        }
    }

    @Override
    public Rollback.OfOs rollback(KernelCommandLine previous) throws IOException {
        return new Rollback.OfOs(
                List.of(),
                commandFor(previous).map(HostCommand::arguments).stream().toList(),
                false);
    }

    /** Adding a word drops every other value of its key, so the host's own values of those keys are added again. */
    private Optional<HostCommand> commandFor(KernelCommandLine line) throws IOException {
        Matcher info = ARGUMENTS.matcher(commands.run(HostCommand.quick("grubby", "--info=DEFAULT")));
        if (!info.find()) {
            throw new IOException("grubby shows no default boot entry");
        }
        List<String> keys = Stream.concat(line.wanted().stream(), line.added().stream())
                .map(KernelCommandLine::key)
                .distinct()
                .toList();
        if (keys.isEmpty()) {
            return Optional.empty();
        }
        List<String> words = line.appliedTo(KernelArguments.words(List.of(info.group(1)))).stream()
                .filter(word -> keys.contains(KernelCommandLine.key(word)))
                .toList();
        return Optional.of(HostCommand.slow("grubby", "--update-kernel=ALL", "--remove-args=" + String.join(" ", keys))
                .with(words.isEmpty() ? List.of() : List.of("--args=" + String.join(" ", words))));
    }
}
