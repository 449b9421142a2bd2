package dev.drover.daemon.host;

/**
 * A unit at one moment.
 *
 * @param onDemand whether a socket, a timer, a path or D-Bus starts it
 * @param permanent whether it runs, and is evidently not meant to end
 * @param restarts how often systemd has had to start it again
 */
public record UnitStatus(
        String name,
        Units.Health health,
        boolean enabled,
        boolean active,
        boolean onDemand,
        boolean permanent,
        long restarts) {

    /** On a simulated host, a unit runs unless it has failed. */
    public static UnitStatus simulated(String name, Units.Health health, boolean enabled) {
        return new UnitStatus(name, health, enabled, health == Units.Health.FINE, false, false, 0);
    }

    public boolean isBroken() {
        return health == Units.Health.FAILED
                || health == Units.Health.NOT_STARTED
                || (health == Units.Health.STARTING && restarts > 0);
    }
}
