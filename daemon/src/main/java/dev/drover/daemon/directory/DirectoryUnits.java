package dev.drover.daemon.directory;

import dev.drover.daemon.host.HostDisk;
import dev.drover.daemon.host.UnitFiles;
import dev.drover.daemon.host.UnitLinks;
import dev.drover.daemon.host.UnitStatus;
import dev.drover.daemon.host.Units;
import dev.drover.model.effect.Owner;
import dev.drover.model.effect.PathEntry;
import dev.drover.model.effect.Unit;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A make-believe systemd. Enabling makes the real links. Every unit that has a file starts well, unless a fault says
 * otherwise or its command is {@code false}.
 */
final class DirectoryUnits implements Units {
    private static final String FAILED = SimulatedState.DIRECTORY + "/failed-units";
    private static final String CUT_OFF = SimulatedState.DIRECTORY + "/cut-off";
    private static final Pattern DROPS_ALL = Pattern.compile("hook\\s+output[^;}]*;\\s*policy\\s+drop\\s*;?\\s*}");
    private static final Pattern RUNS_FALSE =
            Pattern.compile("(?m)^\\s*ExecStart\\s*=\\s*(?:/usr)?(?:/bin/)?false\\s*$");

    private final HostDisk disk;
    private final UnitFiles files;
    private final SimulatedState simulated;
    private final Faults faults;

    DirectoryUnits(HostDisk disk, SimulatedState simulated, Faults faults) {
        this.disk = disk;
        this.files = new UnitFiles(disk);
        this.simulated = simulated;
        this.faults = faults;
    }

    void boot() throws IOException {
        simulated.remove(FAILED);
        loadFirewall();
        for (String unit : linked()) {
            if (isActive(unit)) {
                run("start", unit);
            }
        }
    }

    private Set<String> linked() throws IOException {
        Set<String> enabled = new TreeSet<>();
        for (String name : disk.list(Unit.DIRECTORY)) {
            if (name.endsWith(".wants") || name.endsWith(".requires")) {
                enabled.addAll(disk.list(Unit.DIRECTORY + "/" + name));
            }
        }
        return enabled;
    }

    /** The one rule that it understands is an output chain that drops everything. */
    private void loadFirewall() throws IOException {
        if (DROPS_ALL.matcher(disk.text("/etc/nftables.conf")).find()) {
            simulated.write(CUT_OFF, List.of());
        } else {
            simulated.remove(CUT_OFF);
        }
    }

    boolean isCutOff() throws IOException {
        return simulated.exists(CUT_OFF);
    }

    @Override
    public Enablement enablement(String unit) throws IOException {
        List<Enablement> states = new ArrayList<>();
        for (String one : files.withAlsoUnits(realName(unit))) {
            states.add(ownEnablement(one));
        }
        return states.get(0) == Enablement.STATIC ? Enablement.of(states) : states.get(0);
    }

    @Override
    public boolean hasUnit(String unit) throws IOException {
        return files.find(unit).isPresent();
    }

    /** Whatever can run is taken to. */
    @Override
    public boolean isActive(String unit) throws IOException {
        return files.find(unit).filter(file -> !file.isMasked()).isPresent();
    }

    @Override
    public String invocation(String unit) throws IOException {
        return Long.toString(simulated.read(SimulatedState.LOG).stream()
                .filter(line -> line.matches("(re)?start " + Pattern.quote(unit) + "(: failed)?"))
                .count());
    }

    @Override
    public void setEnabled(String unit, boolean enabled) throws IOException {
        if (!isActive(unit)) {
            throw new IOException("unit " + unit + " is missing or masked");
        }
        if (!enablement(unit).satisfies(enabled)) {
            simulated.log((enabled ? "enable " : "disable ") + unit);
        }
        List<String> units = files.withAlsoUnits(realName(unit));
        if (!enabled) {
            new UnitLinks(units, List.of()).restore(disk);
            return;
        }
        for (String one : units) {
            for (PathEntry link : linksFor(one)) {
                disk.write(link);
            }
        }
    }

    @Override
    public void daemonReload() throws IOException {
        simulated.log("daemon-reload");
    }

    @Override
    public void reload(String unit) throws IOException {
        if (isActive(unit)) {
            require("reload", unit);
        }
    }

    @Override
    public void restart(String unit) throws IOException {
        if (isActive(unit)) {
            require("restart", unit);
        } else {
            stop(unit);
        }
    }

    @Override
    public void stop(String unit) throws IOException {
        note("stop", unit, false);
    }

    @Override
    public List<String> activeServices() throws IOException {
        return linked().stream().filter(unit -> unit.endsWith(".service")).toList();
    }

    @Override
    public List<UnitStatus> statuses(List<String> units, Duration stableFor) throws IOException {
        List<String> failed = simulated.read(FAILED);
        Set<String> linked = linked();
        List<UnitStatus> statuses = new ArrayList<>();
        for (String unit : units) {
            statuses.add(UnitStatus.simulated(
                    unit,
                    failed.contains(unit) ? Health.FAILED : Health.FINE,
                    linked.contains(unit) && isActive(unit)));
        }
        return statuses;
    }

    private void require(String verb, String unit) throws IOException {
        if (!run(verb, unit)) {
            throw new IOException("unit " + unit + " failed to " + verb);
        }
    }

    private boolean run(String verb, String unit) throws IOException {
        boolean fails = faults.triggers(Faults.unit(unit))
                || files.find(unit)
                        .filter(file -> RUNS_FALSE.matcher(file.text()).find())
                        .isPresent();
        note(verb, unit, fails);
        if (unit.equals("nftables.service")) {
            loadFirewall();
        }
        return !fails;
    }

    private void note(String verb, String unit, boolean fails) throws IOException {
        simulated.log(verb + " " + unit + (fails ? ": failed" : ""));
        Set<String> failed = new TreeSet<>(simulated.read(FAILED));
        if (fails ? failed.add(unit) : failed.remove(unit)) {
            simulated.write(FAILED, failed);
        }
    }

    private Enablement ownEnablement(String unit) throws IOException {
        if (!isActive(unit)) {
            return hasUnit(unit) ? Enablement.MASKED : Enablement.MISSING;
        }
        if (!UnitLinks.observe(disk, List.of(unit)).links().isEmpty()) {
            return Enablement.ENABLED;
        }
        return linksFor(unit).isEmpty() ? Enablement.STATIC : Enablement.DISABLED;
    }

    private List<PathEntry> linksFor(String unit) throws IOException {
        return files.find(unit).stream()
                .flatMap(file -> Stream.of(
                                file.values("WantedBy").stream().map(target -> target + ".wants/" + unit),
                                file.values("RequiredBy").stream().map(target -> target + ".requires/" + unit),
                                file.values("Alias").stream())
                        .flatMap(Function.identity())
                        .<PathEntry>map(name ->
                                new PathEntry.Link(Unit.DIRECTORY + "/" + name, file.path(), false, Owner.ROOT)))
                .toList();
    }

    private String realName(String unit) throws IOException {
        return files.find(unit).flatMap(UnitFiles.Definition::aliasOf).orElse(unit);
    }
}
