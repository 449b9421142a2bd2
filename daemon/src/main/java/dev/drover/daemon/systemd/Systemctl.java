package dev.drover.daemon.systemd;

import dev.drover.daemon.command.CommandRunner;
import dev.drover.daemon.command.HostCommand;
import dev.drover.daemon.host.HostDisk;
import dev.drover.daemon.host.Unavailable;
import dev.drover.daemon.host.UnitFiles;
import dev.drover.daemon.host.UnitStatus;
import dev.drover.daemon.host.Units;
import dev.drover.model.effect.Unit;
import java.io.IOException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Units, through {@code systemctl}. */
final class Systemctl implements Units {
    /** A simple service counts as started before its program has even run, so it has to stay up this long. */
    private static final Duration MIN_UPTIME = Duration.ofSeconds(3);

    /** One that systemd has had to start again may be between two crashes. */
    private static final Duration MIN_UPTIME_AFTER_CRASH = Duration.ofSeconds(60);

    /** A service that has run for longer than this is no task that ends by itself. */
    private static final Duration LONG_RUNNING = Duration.ofHours(1);

    private static final String PROPERTIES =
            "--property=LoadState,ActiveState,SubState,Result,Job,InvocationID,NeedDaemonReload,"
                    + "UnitFileState,Restart,NRestarts,TriggeredBy,BusName,WantedBy,RequiredBy,"
                    + "ActiveEnterTimestampMonotonic,ConditionResult,ConditionTimestampMonotonic";
    private static final Duration JOB_TIMEOUT = Duration.ofMinutes(15);
    private static final Pattern INSTANCE =
            Pattern.compile("(?m)^\\s*(DefaultInstance\\s*=|(Wanted|Required)By\\s*=.*@)");

    private final CommandRunner commands;
    private final UnitFiles files;
    private final LongSupplier monotonicNanos;

    Systemctl(CommandRunner commands, HostDisk disk, LongSupplier monotonicNanos) {
        this.files = new UnitFiles(disk);
        this.commands = commands;
        this.monotonicNanos = monotonicNanos;
    }

    @Override
    public Enablement enablement(String unit) throws IOException {
        String state = state(unit);
        if (state.equals("alias")) {
            Optional<String> real = files.find(unit).flatMap(UnitFiles.Definition::aliasOf);
            return real.isPresent() ? enablement(real.get()) : Enablement.STATIC;
        }
        // A template is indirect while an instance is enabled, and any other unit if it installs only others.
        if (state.equals("indirect") && !unit.contains("@.")) {
            List<String> units = files.withAlsoUnits(unit);
            List<Enablement> alsoUnits = new ArrayList<>();
            for (String alsoUnit : units.subList(1, units.size())) {
                alsoUnits.add(read(state(alsoUnit)));
            }
            return alsoUnits.isEmpty() ? Enablement.PARTLY_ENABLED : Enablement.of(alsoUnits);
        }
        if (unit.contains("@.") && Set.of("disabled", "indirect").contains(state) && !namesAnInstance(unit)) {
            return state.equals("disabled") ? Enablement.STATIC : Enablement.ENABLED;
        }
        return state.equals("indirect") ? Enablement.PARTLY_ENABLED : read(state);
    }

    private String state(String unit) throws IOException {
        HostCommand question = HostCommand.quick("systemctl", "is-enabled", "--", unit);
        CommandRunner.Result answer = commands.attempt(question);
        // For an init script, a note comes first.
        String state = answer.output().strip().lines().reduce("", (earlier, later) -> later);
        // Before version 253, a missing unit gives an error and no state.
        if (state.isEmpty() && !answer.errors().contains("unit file state")) {
            throw CommandRunner.failure(question, answer);
        }
        return state;
    }

    private static Enablement read(String state) {
        return switch (state) {
            case "enabled" -> Enablement.ENABLED;
            case "disabled", "enabled-runtime", "linked", "linked-runtime" -> Enablement.DISABLED;
            case "masked", "masked-runtime" -> Enablement.MASKED;
            case "", "not-found", "bad" -> Enablement.MISSING;
            default -> Enablement.STATIC;
        };
    }

    @Override
    public boolean hasUnit(String unit) throws IOException {
        return files.find(unit).isPresent()
                || (!unit.contains("@.") && !show(unit).is("LoadState", "not-found"));
    }

    @Override
    public boolean isActive(String unit) throws IOException {
        return Set.of("active", "activating", "reloading").contains(show(unit).get("ActiveState"));
    }

    @Override
    public String invocation(String unit) throws IOException {
        return show(unit).get("InvocationID");
    }

    /** Any other template shows as disabled, yet cannot be enabled. */
    private boolean namesAnInstance(String template) throws IOException {
        return files.find(template)
                .filter(file -> INSTANCE.matcher(file.text()).find())
                .isPresent();
    }

    @Override
    public void setEnabled(String unit, boolean enabled) throws IOException {
        // As under Ignition, enabling such a template changes nothing.
        if (enabled && unit.contains("@.") && !namesAnInstance(unit)) {
            return;
        }
        commands.run(HostCommand.quick("systemctl", enabled ? "enable" : "disable", "--no-reload", "--", unit));
        // systemctl does not sync its links, and the journal is about to say that they are there.
        commands.run(HostCommand.quick("sync", "--file-system", Unit.DIRECTORY));
    }

    @Override
    public void daemonReload() throws IOException {
        commands.run(HostCommand.quick("systemctl", "daemon-reload"));
    }

    @Override
    public void reload(String unit) throws IOException {
        if (show(unit).is("ActiveState", "active")) {
            job("reload", unit);
        }
    }

    @Override
    public void restart(String unit) throws IOException {
        Properties state = show(unit);
        // Else the old definition would be restarted, and the update reported as in force.
        if (state.is("NeedDaemonReload", "yes")) {
            daemonReload();
            state = show(unit);
        }
        if (!state.is("LoadState", "not-found") && !state.is("LoadState", "masked")) {
            // Else a unit that has just crashed a few times is refused, even with the config that mends it.
            commands.attempt(HostCommand.quick("systemctl", "reset-failed", "--", unit));
            job("restart", unit);
        } else if (!state.is("ActiveState", "inactive")) {
            job("stop", unit);
        }
    }

    @Override
    public void stop(String unit) throws IOException {
        job("stop", unit.replace("@.", "@*."));
    }

    @Override
    public List<String> activeServices() throws IOException {
        return commands.run(HostCommand.quick(
                        "systemctl", "list-units", "--type=service", "--state=active", "--plain", "--no-legend"))
                .lines()
                .filter(line -> !line.isBlank())
                .map(line -> line.strip().split(" ", 2)[0])
                .toList();
    }

    @Override
    public List<UnitStatus> statuses(List<String> units, Duration stableFor) throws IOException {
        // A template runs only as its instances.
        Iterator<Properties> states = show(units.stream()
                        .filter(unit -> !unit.contains("@."))
                        .toList())
                .iterator();
        List<UnitStatus> statuses = new ArrayList<>();
        for (String unit : units) {
            Properties state = unit.contains("@.") ? new Properties("LoadState=not-found") : states.next();
            boolean onDemand = !state.is("TriggeredBy", "") || !state.is("BusName", "");
            boolean evidentlyStays = !state.is("Restart", "no") || uptime(state).compareTo(LONG_RUNNING) > 0;
            statuses.add(new UnitStatus(
                    unit,
                    health(state, stableFor),
                    state.is("UnitFileState", "enabled"),
                    state.is("ActiveState", "active"),
                    onDemand,
                    state.is("SubState", "running") && !onDemand && evidentlyStays,
                    state.number("NRestarts")));
        }
        return statuses;
    }

    private Health health(Properties state, Duration stableFor) throws IOException {
        if (state.is("LoadState", "not-found") || state.is("LoadState", "masked")) {
            return Health.FINE;
        }
        if (!state.is("Job", "") || state.is("ActiveState", "activating") || state.is("ActiveState", "deactivating")) {
            return Health.STARTING;
        }
        if (state.is("ActiveState", "failed") || state.is("LoadState", "bad-setting")) {
            return Health.FAILED;
        }
        if (state.is("ActiveState", "inactive")) {
            return healthOfInactive(state);
        }
        Duration up = uptime(state);
        Duration minUptime = Collections.max(
                List.of(stableFor, state.number("NRestarts") > 0 ? MIN_UPTIME_AFTER_CRASH : MIN_UPTIME));
        return state.is("SubState", "running") && !up.isNegative() && up.compareTo(minUptime) < 0
                ? Health.STARTING
                : Health.FINE;
    }

    /** systemd checks a unit's conditions whenever it tries to start it, even if there are none. */
    private Health healthOfInactive(Properties state) throws IOException {
        if (state.number("ConditionTimestampMonotonic") > 0) {
            return state.is("ConditionResult", "yes") && !state.is("Result", "exec-condition")
                    ? Health.STOPPED
                    : Health.FINE;
        }
        List<String> targets = Stream.of((state.get("WantedBy") + " " + state.get("RequiredBy")).split(" ", -1))
                .filter(name -> name.endsWith(".target"))
                .toList();
        return show(targets).stream().anyMatch(target -> target.is("ActiveState", "active") || !target.is("Job", ""))
                ? Health.NOT_STARTED
                : Health.FINE;
    }

    private Duration uptime(Properties state) {
        return Duration.ofNanos(monotonicNanos.getAsLong()).minus(state.micros("ActiveEnterTimestampMonotonic"));
    }

    private void job(String verb, String unit) throws IOException {
        commands.run(HostCommand.quick("systemctl", verb, "--", unit).within(JOB_TIMEOUT));
    }

    private Properties show(String unit) throws IOException {
        return show(List.of(unit)).get(0);
    }

    private List<Properties> show(List<String> units) throws IOException {
        if (units.isEmpty()) {
            return List.of();
        }
        String output = commands.run(
                HostCommand.quick("systemctl", "show", PROPERTIES, "--").with(units));
        List<Properties> states =
                Stream.of(output.strip().split("\n\n", -1)).map(Properties::new).toList();
        if (states.size() != units.size()) {
            throw new Unavailable("systemctl showed %d of %d units".formatted(states.size(), units.size()));
        }
        return states;
    }

    private record Properties(String lines) {
        String get(String name) {
            return lines.lines()
                    .filter(line -> line.startsWith(name + "="))
                    .map(line -> line.substring(name.length() + 1))
                    .findFirst()
                    .orElse("");
        }

        boolean is(String name, String value) {
            return get(name).equals(value);
        }

        long number(String name) {
            return get(name).matches("\\d{1,18}") ? Long.parseLong(get(name)) : 0;
        }

        Duration micros(String name) {
            return Duration.of(number(name), ChronoUnit.MICROS);
        }
    }
}
