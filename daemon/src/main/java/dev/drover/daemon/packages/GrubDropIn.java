package dev.drover.daemon.packages;

import dev.drover.daemon.command.CommandRunner;
import dev.drover.daemon.command.HostCommand;
import dev.drover.daemon.host.HostDisk;
import dev.drover.daemon.host.KernelCommandLine;
import dev.drover.daemon.host.Rollback;
import dev.drover.model.effect.Content;
import dev.drover.model.effect.Owner;
import dev.drover.model.effect.PathEntry;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Debian's and Ubuntu's GRUB, through a file of Drover's own that {@code update-grub} reads last. */
record GrubDropIn(CommandRunner commands, HostDisk disk) implements BootLoader {
    static final String FILE = "/etc/default/grub.d/zz-drover.cfg";

    private static final String MENU = "/boot/grub/grub.cfg";
    private static final String TRIAL_MENU = "/boot/grub/drover-trial.cfg";
    /** The generated menu reads this file if it exists. */
    private static final String HOOK_FILE = "/boot/grub/custom.cfg";

    private static final String HOOK = """
            # Written by Drover, to boot new kernel arguments once. It goes when the update ends.
            if [ "${drover_trial}" = 1 -a -z "${drover_tried}" ]; then
              set drover_trial=
              set drover_tried=1
              export drover_tried
              if save_env drover_trial; then
                configfile "${prefix}/drover-trial.cfg"
              fi
            fi
            """;
    private static final HostCommand ENVIRONMENT = HostCommand.quick("grub-editenv", "/boot/grub/grubenv");
    private static final HostCommand END_TRIAL = ENVIRONMENT.with(List.of("unset", "drover_trial"));
    private static final HostCommand SYNC = HostCommand.quick("sync", "--file-system", "/boot/grub");
    private static final Pattern PLAIN = Pattern.compile("[\\w.,:=/@+%-]+");
    private static final Pattern QUOTABLE = Pattern.compile("[ -~&&[^'\\\\]]+");

    @Override
    public boolean accepts(String word) {
        return QUOTABLE.matcher(word).matches();
    }

    @Override
    public void set(KernelCommandLine line) throws IOException {
        write(line);
        commands.run(HostCommand.slow("update-grub"));
        if (disk.exists(TRIAL_MENU)) {
            commands.run(END_TRIAL);
            if (disk.text(HOOK_FILE).equals(HOOK)) {
                disk.remove(HOOK_FILE);
            }
            disk.remove(TRIAL_MENU);
        }
        commands.run(SYNC);
    }

    /** GRUB has to clear the flag itself, and it cannot write through LVM, RAID or encryption, nor to Btrfs or ZFS. */
    @Override
    public boolean canBootOnce() throws IOException {
        String menu = disk.text(MENU);
        return menu.contains("load_env")
                && menu.contains("custom.cfg")
                && isHookFileFree()
                && probe("abstraction").equals(Optional.of(""))
                && probe("fs").filter(Set.of("ext2", "xfs")::contains).isPresent();
    }

    private boolean isHookFileFree() throws IOException {
        return !disk.exists(HOOK_FILE) || disk.text(HOOK_FILE).equals(HOOK);
    }

    private Optional<String> probe(String target) throws IOException {
        return Optional.of(commands.attempt(HostCommand.quick("grub-probe", "--target=" + target, "/boot/grub")))
                .filter(CommandRunner.Result::succeeded)
                .map(result -> result.output().strip());
    }

    /** The usual menu stays as it is. A second one has the new arguments, and a flag in GRUB's environment leads there. */
    @Override
    public void bootOnce(KernelCommandLine line) throws IOException {
        if (!isHookFileFree()) {
            // This very update has brought a file of that name.
            set(line);
            return;
        }
        Optional<PathEntry> permanent = disk.read(FILE);
        try {
            write(line);
            commands.run(HostCommand.slow("grub-mkconfig", "--output=" + TRIAL_MENU));
        } finally {
            if (permanent.isPresent()) {
                disk.write(permanent.get());
            } else {
                disk.remove(FILE);
            }
        }
        disk.write(new PathEntry.File(HOOK_FILE, Content.of(HOOK), 0644, Owner.ROOT));
        commands.run(ENVIRONMENT.with(List.of("set", "drover_trial=1")));
        commands.run(SYNC);
    }

    @Override
    public Rollback.OfOs rollback(KernelCommandLine previous) {
        return new Rollback.OfOs(
                List.of(FILE, HOOK_FILE, TRIAL_MENU), List.of(END_TRIAL.arguments(), List.of("update-grub")), false);
    }

    private void write(KernelCommandLine line) throws IOException {
        if (line.wanted().isEmpty()) {
            disk.remove(FILE);
        } else {
            // The words are read twice: by the shell that sources this file, and by GRUB at boot.
            String forGrub = line.wanted().stream()
                    .map(KernelCommandLine::unquoted)
                    .map(word -> PLAIN.matcher(word).matches() ? word : "'" + word + "'")
                    .collect(Collectors.joining(" "));
            // Of the two variables, this one ends the line, so that Drover's arguments win over the host's.
            String script = """
                    # Written by Drover. Change the MachineConfig, not this file.
                    GRUB_CMDLINE_LINUX_DEFAULT="$GRUB_CMDLINE_LINUX_DEFAULT "'%s'
                    """.formatted(forGrub.replace("'", "'\\''"));
            disk.write(new PathEntry.File(FILE, Content.of(script), 0644, Owner.ROOT));
        }
    }
}
