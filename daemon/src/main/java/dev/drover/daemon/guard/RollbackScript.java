package dev.drover.daemon.guard;

import dev.drover.daemon.host.Rollback;
import dev.drover.daemon.host.UnitLinks;
import dev.drover.model.change.Action;
import dev.drover.model.effect.Kept;
import dev.drover.model.effect.PathEntry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A rollback as shell code, which guard.sh reads. Whatever comes from a config stands in single quotes, as an argument.
 *
 * @param copies the files and links to put back, each at the place where the script looks for it
 */
record RollbackScript(String text, List<Rollback.Entry> copies) {
    private static final String COPIES = GuardFiles.DIRECTORY + "/copies/";

    static RollbackScript of(Rollback rollback, Duration limit, String bootId) {
        List<Rollback.Entry> copies = new ArrayList<>();
        List<String> files = new ArrayList<>();
        rollback.unitLinks().forEach(links -> links.units().forEach(unit -> files.add(line("disable_unit", unit))));
        rollback.removals()
                .forEach(removal ->
                        files.add(line(removal.onlyDirectory() ? "remove_directory" : "remove", removal.path())));
        rollback.entries().forEach(entry -> files.add(restoring(entry, copies)));
        for (UnitLinks links : rollback.unitLinks()) {
            links.links().forEach(link -> files.add(line("enable_link", link.path(), link.target())));
        }
        List<String> replaced = Stream.concat(
                        rollback.removals().stream().map(Rollback.Removal::path),
                        rollback.entries().stream()
                                .map(Rollback.Entry::entry)
                                .filter(entry -> !entry.kept().contains(Kept.CONTENT))
                                .map(PathEntry::path))
                .map(path -> line("set_aside", path))
                .toList();
        String text = "limit=" + Math.max(1, limit.toSeconds()) + "\n"
                + "reason=" + quoted(rollback.reason()) + "\n"
                + "armed_in=" + quoted(bootId) + "\n"
                + "reboots=" + rollback.actions().contains(new Action.Reboot()) + "\n"
                + "changes_deployment=" + rollback.changesDeployment() + "\n"
                + function("set_aside_files", replaced)
                + function("restore_files", files)
                + function(
                        "restore_system",
                        rollback.commands().stream()
                                .map(command -> line("run", command.toArray(String[]::new)))
                                .toList())
                + function("take_actions", actions(rollback.actions()));
        return new RollbackScript(text, copies);
    }

    private static String restoring(Rollback.Entry saved, List<Rollback.Entry> copies) {
        PathEntry entry = saved.entry();
        String owner = entry.owner().user() + ":" + entry.owner().group();
        if (entry instanceof PathEntry.Directory directory) {
            return line("put_directory", entry.path(), owner, mode(directory.mode()));
        }
        if (entry instanceof PathEntry.File file && file.kept().contains(Kept.CONTENT)) {
            return line("set_owner_and_mode", entry.path(), owner, mode(file.mode()));
        }
        if (entry instanceof PathEntry.Link link && link.hard()) {
            return line("put_hard_link", entry.path(), link.target());
        }
        String copy = COPIES + copies.size();
        copies.add(new Rollback.Entry(entry.at(copy), saved.extendedAttributes()));
        return line("put", entry.path(), copy);
    }

    /** With fewer digits, chmod would keep a directory's set-id bits. */
    private static String mode(int mode) {
        return "%05o".formatted(mode);
    }

    private static List<String> actions(List<Action> actions) {
        List<String> lines = new ArrayList<>();
        for (Action action : actions) {
            if (action instanceof Action.DaemonReload) {
                lines.add(line("run", "systemctl", "daemon-reload"));
            }
            action.unit()
                    .ifPresent(unit ->
                            lines.add(line(action instanceof Action.Reload ? "reload_unit" : "restart_unit", unit)));
        }
        return lines;
    }

    private static String function(String name, List<String> lines) {
        return name + "() {\n  :\n" + String.join("", lines) + "}\n";
    }

    private static String line(String function, String... arguments) {
        return "  " + function + " "
                + Stream.of(arguments).map(RollbackScript::quoted).collect(Collectors.joining(" ")) + "\n";
    }

    private static String quoted(String text) {
        return "'" + text.replace("'", "'\\''") + "'";
    }
}
