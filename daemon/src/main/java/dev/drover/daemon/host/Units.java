package dev.drover.daemon.host;

import dev.drover.model.change.Action;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** The host's service manager. Unit files themselves are written through the {@link HostDisk}. */
public interface Units {
    enum Health {
        /** Running, done with its work, skipped by its conditions, or never asked to run. */
        FINE,
        /** Starting, or not up for long enough. */
        STARTING,
        /** It ran, and has ended without an error. */
        STOPPED,
        /** A target wants it, yet systemd has never tried it. After a boot, that means a failed dependency. */
        NOT_STARTED,
        FAILED
    }

    enum Enablement {
        ENABLED,
        DISABLED,
        /** It installs only other units, and some of those are enabled. */
        PARTLY_ENABLED,
        /** It has nothing to install, so enabling it has no effect. */
        STATIC,
        MASKED,
        MISSING;

        public boolean satisfies(boolean enabled) {
            return enabled ? this == ENABLED || this == STATIC : this != ENABLED && this != PARTLY_ENABLED;
        }

        /** Whether {@code systemctl enable} and {@code disable} can change it. */
        public boolean isSwitchable() {
            return this == ENABLED || this == DISABLED || this == PARTLY_ENABLED;
        }

        /** That of a unit which installs only these others. */
        public static Enablement of(List<Enablement> others) {
            List<Enablement> states =
                    others.stream().filter(Enablement::isSwitchable).distinct().toList();
            return states.isEmpty() ? STATIC : states.size() == 1 ? states.get(0) : PARTLY_ENABLED;
        }
    }

    /** That of an alias is its unit's. */
    Enablement enablement(String unit) throws IOException;

    /** Also true of a unit that is masked, or has no file. */
    boolean hasUnit(String unit) throws IOException;

    boolean isActive(String unit) throws IOException;

    /** Tells one run of a unit from the next. Empty if none is on record. */
    String invocation(String unit) throws IOException;

    void setEnabled(String unit, boolean enabled) throws IOException;

    void daemonReload() throws IOException;

    /** Does nothing for a unit that is not running. */
    void reload(String unit) throws IOException;

    /** Only stops a unit that is now missing or masked. */
    void restart(String unit) throws IOException;

    void stop(String unit) throws IOException;

    /** A drain and a reboot are not the service manager's to take. */
    default void take(Action action) throws IOException {
        if (action instanceof Action.DaemonReload) {
            daemonReload();
        } else if (action instanceof Action.Reload reload) {
            reload(reload.service());
        } else if (action instanceof Action.Restart restart) {
            restart(restart.service());
        }
    }

    /** Each service that runs, or that has run and remains active. */
    List<String> activeServices() throws IOException;

    /** In the same order. A service counts as starting until it has been up for {@code stableFor}. */
    List<UnitStatus> statuses(List<String> units, Duration stableFor) throws IOException;
}
