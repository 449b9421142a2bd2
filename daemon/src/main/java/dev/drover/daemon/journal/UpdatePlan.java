package dev.drover.daemon.journal;

import dev.drover.daemon.setting.Settings;
import dev.drover.model.change.Action;
import dev.drover.model.change.Disruption;
import java.util.List;

/**
 * Everything that applying and undoing one config takes, so that neither needs the API server.
 *
 * @param changes what to write
 * @param before the same subjects as they were
 * @param actions what brings the changes into force
 * @param units those that must not have failed afterwards
 * @param cause what differs, for messages
 */
public record UpdatePlan(
        AppliedConfig target,
        Settings changes,
        Settings before,
        List<Action> actions,
        List<String> units,
        String cause) {
    public Disruption disruption() {
        return Action.worst(actions);
    }

    /** systemd does not notice a unit's first drop-in by itself, and would restart the unit as it was. */
    public boolean needsUnaskedDaemonReload() {
        return !actions.contains(new Action.DaemonReload())
                && actions.stream().anyMatch(Action.Restart.class::isInstance)
                && changes.subjects().stream().anyMatch(path -> path.matches(".*/systemd/system/[^/]+\\.d/.+"));
    }

    /** Whether it writes nothing, so that there is nothing to undo. */
    public boolean onlyReboots() {
        return reboots() && changes.isEmpty();
    }

    public boolean reboots() {
        return disruption() == Disruption.REBOOT;
    }
}
