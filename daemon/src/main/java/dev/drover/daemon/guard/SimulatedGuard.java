package dev.drover.daemon.guard;

import dev.drover.daemon.host.Guard;
import dev.drover.daemon.host.Host;
import dev.drover.daemon.host.HostDisk;
import dev.drover.daemon.host.Rollback;
import dev.drover.daemon.journal.JournalStore;
import dev.drover.daemon.journal.UpdatePlan;
import dev.drover.daemon.setting.SettingsWriter;
import dev.drover.model.change.Action;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.slf4j.LoggerFactory;

/** Does on a simulated host what guard.sh does on a real one. It takes the previous config from the journal. */
public final class SimulatedGuard implements Guard {
    private final Host host;
    private final HostDisk disk;
    private final GuardFiles files;

    public SimulatedGuard(Host host) {
        this.host = host;
        this.disk = host.disk();
        this.files = new GuardFiles(disk);
    }

    @Override
    public State state() throws IOException {
        boolean hasRebooted = disk.exists(GuardFiles.RESTORED)
                && !disk.text(GuardFiles.RESTORED).equals(host.bootId());
        State state = files.state();
        return state == State.UNDOING && hasRebooted ? State.UNDONE : state;
    }

    @Override
    public void arm(Rollback rollback, Duration limit) throws IOException {
        uninstall();
        files.write(GuardFiles.ARMED, String.join("\n", limit.toString(), host.bootId(), rollback.reason()));
    }

    @Override
    public void renew() throws IOException {
        disk.remove(GuardFiles.ELAPSED);
    }

    @Override
    public void setWriting(boolean writing) {}

    @Override
    public void keepRunning(Instant now) throws IOException {
        if (state() == State.ARMED) {
            countDown(now);
        }
        if (state() == State.UNDOING) {
            undo();
        }
    }

    private void countDown(Instant now) throws IOException {
        if (!disk.exists(GuardFiles.ELAPSED)) {
            files.write(GuardFiles.ELAPSED, now.toString());
        }
        String orders = disk.text(GuardFiles.ARMED);
        Duration limit = Duration.parse(orders.lines().findFirst().orElseThrow());
        if (!now.isBefore(Instant.parse(disk.text(GuardFiles.ELAPSED)).plus(limit))) {
            files.write(GuardFiles.FIRED, orders);
            disk.remove(GuardFiles.ARMED);
        }
    }

    private void undo() throws IOException {
        List<String> orders = disk.text(GuardFiles.FIRED).lines().toList();
        UpdatePlan plan = new JournalStore(disk).load().update().orElseThrow().plan();
        new SettingsWriter(host, Rollbacks.guardable(plan.before(), host), plan.changes()).restore();
        files.write(GuardFiles.RESTORED, host.bootId());
        if (plan.reboots() && !host.bootId().equals(orders.get(1))) {
            host.reboot(orders.get(2));
            return;
        }
        for (Action action : plan.actions()) {
            try {
                host.units().take(action);
            } catch (IOException e) {
                LoggerFactory.getLogger(SimulatedGuard.class).warn("The guard goes on: {}", e.getMessage());
            }
        }
        files.write(GuardFiles.UNDONE, "");
    }

    @Override
    public boolean disarm() throws IOException {
        return files.disarm();
    }

    @Override
    public Report report() {
        return new Report(Duration.ZERO, List.of());
    }

    @Override
    public void uninstall() throws IOException {
        if (files.exist()) {
            files.removeAll();
        }
    }
}
