package dev.drover.daemon.guard;

import dev.drover.daemon.command.CommandRunner;
import dev.drover.daemon.command.HostCommand;
import dev.drover.daemon.host.Guard;
import dev.drover.daemon.host.Host;
import dev.drover.daemon.host.HostDisk;
import dev.drover.daemon.host.HostPaths;
import dev.drover.daemon.host.Rollback;
import dev.drover.model.effect.Content;
import dev.drover.model.effect.Owner;
import dev.drover.model.effect.PathEntry;
import dev.drover.model.effect.Unit;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The guard of a real host: guard.sh, as a service that starts early in every boot. */
public final class SystemdGuard implements Guard {
    public static final String UNIT = "drover-guard.service";

    private static final String UNIT_FILE = Unit.DIRECTORY + "/" + UNIT;
    private static final String UNIT_LINK = Unit.DIRECTORY + "/sysinit.target.wants/" + UNIT;
    private static final String WRITER = "/run/drover-guard.writer";
    private static final HostCommand START = HostCommand.quick("systemctl", "start", "--job-mode=fail", "--", UNIT);
    private static final Logger LOG = LoggerFactory.getLogger(SystemdGuard.class);

    private final Host host;
    private final HostDisk disk;
    private final CommandRunner commands;
    private final GuardFiles files;

    public SystemdGuard(Host host, CommandRunner commands) {
        this.host = host;
        this.disk = host.disk();
        this.commands = commands;
        this.files = new GuardFiles(disk);
    }

    @Override
    public State state() throws IOException {
        return files.state();
    }

    @Override
    public void arm(Rollback rollback, Duration limit) throws IOException {
        uninstall();
        RollbackScript script = RollbackScript.of(rollback, limit, host.bootId());
        for (Rollback.Entry copy : script.copies()) {
            disk.write(copy.entry(), copy.extendedAttributes());
        }
        files.write(GuardFiles.DIRECTORY + "/rollback.sh", script.text());
        disk.write(new PathEntry.File(GuardFiles.DIRECTORY + "/guard.sh", resource("guard.sh"), 0600, Owner.ROOT));
        disk.write(new PathEntry.File(UNIT_FILE, resource(UNIT), 0644, Owner.ROOT));
        disk.write(new PathEntry.Link(UNIT_LINK, UNIT_FILE, false, Owner.ROOT));
        host.relabel(List.of(UNIT_FILE, HostPaths.parent(UNIT_LINK), UNIT_LINK));
        files.write(GuardFiles.ARMED, "");
        start();
    }

    /** systemd finds a new unit by itself. A daemon-reload would also bring into force whatever else waits on the disk. */
    private void start() throws IOException {
        CommandRunner.Result result = commands.attempt(START);
        if (result.errors().contains("Access denied")) {
            // Debian's SELinux policy lets no Java process start a unit.
            LOG.warn("systemd does not let the daemon start {}, so it guards only from the next boot on", UNIT);
        } else if (!result.succeeded()) {
            host.units().daemonReload();
            commands.run(START);
        }
    }

    @Override
    public void renew() throws IOException {
        disk.remove(GuardFiles.ELAPSED);
    }

    @Override
    public void setWriting(boolean writing) throws IOException {
        if (writing) {
            files.write(WRITER, Long.toString(ProcessHandle.current().pid()));
        } else {
            disk.remove(WRITER);
        }
    }

    @Override
    public void keepRunning(Instant now) throws IOException {
        commands.attempt(START);
    }

    @Override
    public boolean disarm() throws IOException {
        return files.disarm();
    }

    @Override
    public Report report() throws IOException {
        List<String> undone = List.of(disk.text(GuardFiles.UNDONE).strip().split(" ", -1));
        // After yet another boot, the age is unknown.
        Duration age = undone.size() == 2 && undone.get(0).equals(host.bootId())
                ? seconds(disk.text("/proc/uptime")).minus(seconds(undone.get(1)))
                : ChronoUnit.FOREVER.getDuration();
        return new Report(
                age,
                disk.text(GuardFiles.DIRECTORY + "/failing")
                        .lines()
                        .map(line -> line.strip().split(" ", 2)[0])
                        .toList());
    }

    @Override
    public Optional<PathEntry> replaced(String path) throws IOException {
        return disk.read(GuardFiles.DIRECTORY + "/replaced" + path).map(copy -> copy.at(path));
    }

    private static Duration seconds(String uptime) {
        return Duration.ofSeconds(Long.parseLong(uptime.split("\\D", 2)[0]));
    }

    @Override
    public void uninstall() throws IOException {
        if (files.exist()) {
            commands.attempt(HostCommand.quick("systemctl", "stop", "--", UNIT));
            disk.remove(UNIT_LINK);
            disk.remove(HostPaths.parent(UNIT_LINK));
            disk.remove(UNIT_FILE);
            disk.remove(WRITER);
            files.removeAll();
        }
    }

    private static Content resource(String name) throws IOException {
        try (InputStream in = Objects.requireNonNull(SystemdGuard.class.getResourceAsStream(name))) {
            return Content.of(in.readAllBytes());
        }
    }
}
