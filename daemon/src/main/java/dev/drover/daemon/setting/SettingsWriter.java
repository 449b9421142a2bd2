package dev.drover.daemon.setting;

import dev.drover.daemon.host.Accounts;
import dev.drover.daemon.host.Host;
import dev.drover.daemon.host.OsChange;
import dev.drover.daemon.host.Unavailable;
import dev.drover.daemon.host.UnitFiles;
import dev.drover.daemon.host.Units;
import dev.drover.daemon.host.Unsatisfiable;
import dev.drover.model.effect.Kept;
import dev.drover.model.effect.Owner;
import dev.drover.model.effect.PathEntry;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Makes a host hold some settings, from any state that a crash may have left. It writes only what differs, and first
 * backs up what it would overwrite or delete, unless Drover wrote that.
 */
public final class SettingsWriter {
    private final Host host;
    private final Settings settings;
    private final List<Settings> own;
    private final Backups backups;

    /**
     * Nothing is written yet.
     *
     * @param own what else Drover may have written to the same places
     */
    public SettingsWriter(Host host, Settings settings, Settings... own) {
        this.host = host;
        this.settings = settings;
        this.own = List.of(own);
        this.backups = new Backups(host.disk());
    }

    /** Downloads what an update needs ahead of the drain, unless the update itself says where to get it. */
    public static void prefetch(Host host, Settings settings) throws IOException {
        if (!settings.osChange().isEmpty()
                && PackageSources.among(settings).unmetOn(host).isEmpty()) {
            fetch(host, settings.osChange());
        }
    }

    /** Packages come before other files, so that a config's file wins over a package's, and can have its owners. */
    public void apply() throws IOException {
        // Disabling needs the unit's file, which may be about to go. Removing first frees names and space.
        disableUnits();
        removePaths();
        if (!settings.osChange().isEmpty()) {
            Settings sources = PackageSources.among(settings);
            writePaths(sources, true);
            relabelAndTrust(sources);
            changeOs();
        }
        writeAllButOs(!settings.software().unmetOn(host).isEmpty());
    }

    /** Files and units come before any download, since a bad file may be what has broken the network. */
    public void restore() throws IOException {
        disableUnits();
        removePaths();
        if (!settings.osChange().isEmpty()) {
            writeAllButOs(true);
            changeOs();
        }
        writeAllButOs(false);
    }

    /** Writes what could not be known before the boot. */
    public void finishAfterBoot() throws IOException {
        moveKeysToWhereSshdLooks();
        if (!settings.software().isEmpty() && settings.software().unmetOn(host).isEmpty()) {
            finishOwnersAndUnits();
        }
    }

    /** Keys that the boot has lost are not written again: they fail the verification. */
    private void moveKeysToWhereSshdLooks() throws IOException {
        for (Setting.SshKeys keys : settings.all(Setting.SshKeys.class)) {
            if (!keys.holds(host) && keys.on(host).read().containsAll(keys.keys())) {
                new SettingsWriter(host, Settings.of(List.of(keys))).apply();
            }
        }
    }

    /** On an image host, the owners and units that a package brings exist only after the boot. */
    private void finishOwnersAndUnits() throws IOException {
        Settings files = settings.where(one -> one instanceof Setting.Present present
                && !Accounts.isNumeric(present.entry().owner()));
        writePaths(files, false);
        for (Setting.Enabled unit : settings.all(Setting.Enabled.class)) {
            if (unit.links().isEmpty() && unit.needsSwitching(host)) {
                requireSwitchable(unit);
                // As the boot would have. It comes first, so that a crash cannot make it look done.
                if (!unit.enabled()) {
                    host.units().stop(unit.unit());
                } else if (!unit.unit().contains("@.")) {
                    host.units().restart(unit.unit());
                }
                host.units().setEnabled(unit.unit(), unit.enabled());
            }
        }
    }

    /** @param awaitsSoftware whether a missing owner or unit may still come */
    private void writeAllButOs(boolean awaitsSoftware) throws IOException {
        writePaths(settings, awaitsSoftware);
        writeAccounts();
        relabelAndTrust(settings);
        disableUnits();
        enableUnits(awaitsSoftware);
        // Enabling one unit may have enabled another along with it.
        disableUnits();
    }

    private void disableUnits() throws IOException {
        for (Setting.Enabled unit : settings.all(Setting.Enabled.class)) {
            if (!unit.enabled() && unit.needsSwitching(host)) {
                host.units().setEnabled(unit.unit(), false);
            }
        }
    }

    private void enableUnits(boolean awaitsSoftware) throws IOException {
        List<Setting.Enabled> units = settings.all(Setting.Enabled.class);
        for (Setting.Enabled unit : units) {
            if (unit.links().isPresent()) {
                if (unit.enabled() && unit.needsSwitching(host)) {
                    host.units().setEnabled(unit.unit(), true);
                }
                unit.links().get().restore(host.disk());
            }
        }
        for (Setting.Enabled unit : units) {
            if (unit.links().isEmpty() && unit.enabled()) {
                enable(unit, awaitsSoftware);
            }
        }
    }

    private void enable(Setting.Enabled unit, boolean awaitsSoftware) throws IOException {
        Units.Enablement state = host.units().enablement(unit.unit());
        // Also one that is enabled already: its [Install] section may have changed. systemctl refuses an alias.
        boolean isAlias = new UnitFiles(host.disk())
                .find(unit.unit())
                .flatMap(UnitFiles.Definition::aliasOf)
                .isPresent();
        if (state.isSwitchable() && !(isAlias && state.satisfies(true))) {
            host.units().setEnabled(unit.unit(), true);
        } else if (!state.satisfies(true) && !awaitsSoftware) {
            requireSwitchable(unit);
        }
    }

    private void requireSwitchable(Setting.Enabled unit) throws IOException {
        Units.Enablement state = host.units().enablement(unit.unit());
        if (!state.isSwitchable()) {
            throw new IOException(
                    "cannot enable " + unit.unit() + ": it is " + state.name().toLowerCase(Locale.ROOT));
        }
    }

    private void removePaths() throws IOException {
        List<Setting.Absent> paths = new ArrayList<>(settings.all(Setting.Absent.class));
        Collections.reverse(paths);
        for (Setting.Absent deepest : paths) {
            if (!settings.isBehindLink(deepest, host.disk())
                    && host.disk().read(deepest.path()).map(deepest::excludes).orElse(true)) {
                backUp(deepest);
                host.disk().remove(deepest.path());
            }
        }
    }

    private void changeOs() throws IOException {
        OsChange change = settings.osChange();
        if (!change.install().isEmpty() && !PackageSources.among(settings).isEmpty()) {
            host.os().refreshSources();
        }
        fetch(host, change);
        host.os().apply(change);
        // A package may have brought a file that is to be absent.
        removePaths();
    }

    /** Whatever else goes wrong in a download may pass, so it never fails an update. */
    private static void fetch(Host host, OsChange change) throws IOException {
        try {
            host.os().fetch(change);
        } catch (Unsatisfiable e) {
            throw e;
        } catch (IOException e) {
            throw new Unavailable("cannot download yet: " + e.getMessage(), e);
        }
    }

    private void writePaths(Settings some, boolean awaitsSoftware) throws IOException {
        List<Setting.Present> hardLinksLast = some.all(Setting.Present.class).stream()
                .sorted(Comparator.comparing(path -> path.entry() instanceof PathEntry.Link link && link.hard()))
                .toList();
        for (Setting.Present path : hardLinksLast) {
            Owner named = path.entry().owner();
            // Until its owner exists an entry is root's, so that the boot finds it.
            Owner owner = new Accounts(host.disk())
                    .numeric(named)
                    .or(() -> Optional.of(Owner.ROOT).filter(root -> awaitsSoftware))
                    .orElseThrow(() -> new IOException(DesiredState.noOwner(path.entry())));
            PathEntry entry = path.entry().ownedBy(owner);
            if (!host.disk().holds(entry)) {
                backUp(path);
                host.disk().write(entry, path.extendedAttributes());
            }
        }
    }

    private void backUp(Setting.AtPath goal) throws IOException {
        Optional<PathEntry> present = host.disk().read(goal.subject());
        if (present.isPresent()) {
            backUp(goal, present.get());
        }
    }

    /** Keeps an entry that makes way for the goal, unless Drover wrote it. */
    public void backUp(Setting.AtPath goal, PathEntry present) throws IOException {
        boolean staysInPlace = present instanceof PathEntry.File
                && goal instanceof Setting.Present wanted
                && wanted.entry().kept().contains(Kept.CONTENT);
        if (!staysInPlace
                && Stream.concat(Stream.of(goal), own.stream().flatMap(some -> some.get(goal.subject()).stream()))
                        .noneMatch(one -> one instanceof Setting.Present written && written.isContentOf(present))) {
            backups.keep(present);
        }
    }

    private void writeAccounts() throws IOException {
        for (Setting.SshKeys keys : settings.all(Setting.SshKeys.class)) {
            if (!keys.holds(host)) {
                keys.on(host).write(keys.keys(), keys.revoked(), backups::keep);
            }
        }
        Accounts accounts = new Accounts(host.disk());
        for (Setting.Password password : settings.all(Setting.Password.class)) {
            if (!password.holds(host)
                    || (accounts.user(password.user()).isPresent() && accounts.hasStaleHash(password.user()))) {
                host.setPasswordHash(password.user(), password.hash());
            }
        }
    }

    /** Labels and trusts what was written. Covers what was right already, since a crash may have come in between. */
    private void relabelAndTrust(Settings written) throws IOException {
        Set<String> paths = new TreeSet<>();
        written.all(Setting.Present.class).forEach(path -> paths.add(path.subject()));
        settings.all(Setting.Absent.class).stream()
                .map(Setting.Absent::path)
                .filter(written::hasEntryBelow)
                .forEach(paths::add);
        for (Setting.SshKeys keys : written.all(Setting.SshKeys.class)) {
            paths.addAll(keys.on(host).paths());
        }
        if (!paths.isEmpty()) {
            host.relabel(paths);
        }
        if (!written.where(PackageSources::isTrustAnchor).isEmpty()) {
            host.updateTrust();
        }
    }
}
