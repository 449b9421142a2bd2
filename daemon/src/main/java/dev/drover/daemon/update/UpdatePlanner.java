package dev.drover.daemon.update;

import dev.drover.daemon.host.Host;
import dev.drover.daemon.journal.AppliedConfig;
import dev.drover.daemon.journal.Journal;
import dev.drover.daemon.journal.OwedActions;
import dev.drover.daemon.journal.UpdatePlan;
import dev.drover.daemon.setting.DesiredState;
import dev.drover.daemon.setting.InstallerSections;
import dev.drover.daemon.setting.PlannedDisk;
import dev.drover.daemon.setting.Setting;
import dev.drover.daemon.setting.Settings;
import dev.drover.model.EngineKind;
import dev.drover.model.change.Action;
import dev.drover.model.change.Change;
import dev.drover.model.change.DisruptionPolicy;
import dev.drover.model.effect.NodeConfig;
import dev.drover.model.effect.Unit;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Works out what a config takes on a host as it really is. It changes nothing. */
final class UpdatePlanner {
    sealed interface Result {}

    /** @param journal with the originals that the plan needs */
    record Ready(UpdatePlan plan, Journal journal) implements Result {}

    record Refused(List<String> obstacles) implements Result {}

    private final Host host;
    private final Journal journal;
    private final NodeConfig from;
    private final PlannedDisk today;
    private final Optional<String> reasonToReboot;

    UpdatePlanner(Host host, Journal stored) throws IOException {
        this(host, stored, Optional.empty());
    }

    /** With a reason, the plan reboots even if the config does not need that. */
    UpdatePlanner(Host host, Journal stored, Optional<String> reasonToReboot) throws IOException {
        this.reasonToReboot = reasonToReboot;
        this.host = host;
        this.from = stored.applied().map(AppliedConfig::config).orElse(NodeConfig.EMPTY);
        this.today = new PlannedDisk(host.disk());
        this.journal = Originals.withResolvedPaths(stored, today);
    }

    Result plan(String name, NodeConfig to, DisruptionPolicy policy) throws IOException {
        DesiredState desired = DesiredState.of(to, journal.managed(), journal.originals(), host);
        List<String> obstacles = new ArrayList<>(desired.obstacles());
        // A node's first config may describe how it was installed. Only a change to that is impossible.
        obstacles.addAll(
                journal.applied().isPresent()
                        ? Change.between(from, to).obstacles(EngineKind.BUILTIN)
                        : InstallerSections.of(to).unmetOn(host));

        Originals originals = new Originals(host, journal, desired);
        Settings known = originals.known(changed(desired.settings(), desired.settings()));
        Settings candidates = changed(known.with(desired.settings()), desired.settings());
        obstacles.addAll(new PathObstacles(host, candidates, journal).find());
        obstacles.addAll(new UnitObstacles(host, desired).ofEnablement(candidates));
        if (!obstacles.isEmpty()) {
            return new Refused(obstacles);
        }

        ReplacedPackages replaced = ReplacedPackages.of(host, journal, desired.settings(), candidates);
        if (!replaced.obstacles().isEmpty()) {
            return new Refused(replaced.obstacles());
        }
        Settings wanted = desired.settings().with(replaced.settings());
        return plan(new AppliedConfig(name, to, wanted), desired, originals, known, policy);
    }

    private Result plan(
            AppliedConfig target, DesiredState desired, Originals originals, Settings known, DisruptionPolicy policy)
            throws IOException {
        Settings wanted = target.settings();
        Settings candidates = changed(known.with(wanted), wanted);
        OwedActions owedActions = journal.owedActions().inBoot(host.bootId());
        Settings differing = candidates
                .unmetOn(host)
                .with(candidates.where(one -> owedActions.subjects().contains(one.subject()) && isNew(one, wanted)));
        EffectiveChange change = EffectiveChange.of(from, today, target.config(), desired.disk(), differing);
        List<Action> own = differing.needingBoot().isEmpty() && reasonToReboot.isEmpty()
                ? DefaultActions.resolve(change.change(), policy, host, desired.disk())
                : List.of(new Action.Reboot());
        List<Action> actions = owedActions.addedTo(own);

        // An update that reboots anyway also mends the packages and arguments that have drifted.
        Settings unmet = actions.contains(new Action.Reboot())
                ? wanted.needingBoot().unmetOn(host).with(differing.needingBoot())
                : Settings.NONE;
        Settings booted = candidates.where(UpdatePlanner::isInBootLoader).with(unmet);
        List<String> refusals = new ArrayList<>(new UnitObstacles(host, desired).ofActions(own));
        refusals.addAll(booted.isEmpty() ? List.of() : host.os().obstacles(booted.osChange()));
        if (!refusals.isEmpty()) {
            return new Refused(refusals);
        }

        Settings changes = candidates
                .where(one -> journal.undoIncomplete() || !(one instanceof Setting.NeedsBoot))
                .with(booted);
        if (!changes.all(Setting.Installed.class).isEmpty()) {
            // Named, so that none of them goes as the dependency of another.
            changes = changes.with(wanted.where(Setting.Installed.class::isInstance));
        }
        UpdatePlan plan = new UpdatePlan(
                target,
                changes,
                originals.before(changes),
                actions,
                unitsToWatch(target.config(), change, actions),
                differing.isEmpty() ? reasonToReboot.orElse("an undo that was left unfinished") : differing.summary());
        return new Ready(plan, originals.recorded(known, wanted));
    }

    /** Whether the applied config has something else for this subject, or the new one is the first to name it. */
    private boolean isNew(Setting setting, Settings wanted) {
        return !isApplied(setting)
                && (wanted.covers(setting.subject()) || journal.managed().covers(setting.subject()));
    }

    /** Arguments that Drover added stay in the boot loader until it is rewritten, whatever the running kernel has. */
    private static boolean isInBootLoader(Setting setting) {
        return setting instanceof Setting.Arguments arguments
                && !arguments.line().added().isEmpty();
    }

    /** Leaves out what the applied config wants too: if that differs on the host, it is drift. */
    private Settings changed(Settings goal, Settings wanted) {
        if (journal.undoIncomplete()) {
            return goal;
        }
        Settings changed = goal.where(one -> !isApplied(one));
        // A unit is enabled again when its file changes.
        return changed.with(wanted.where(one ->
                one instanceof Setting.Enabled enabled && changed.covers(Unit.DIRECTORY + "/" + enabled.unit())));
    }

    private boolean isApplied(Setting setting) {
        if (setting instanceof Setting.Arguments arguments) {
            return arguments.line().wanted().equals(journal.appliedArguments());
        }
        // To leave more of an entry to the host asks nothing new of it.
        if (setting instanceof Setting.Present present
                && journal.managed().get(setting.subject()).orElse(null) instanceof Setting.Present applied) {
            return present.entry().kept().containsAll(applied.entry().kept())
                    && present.entry().keeping(applied.entry().kept()).equals(applied.entry());
        }
        return journal.managed().contains(setting);
    }

    private List<String> unitsToWatch(NodeConfig to, EffectiveChange change, List<Action> actions) throws IOException {
        Set<String> units = new TreeSet<>();
        for (Action action : actions) {
            if (action instanceof Action.Restart restart) {
                units.add(restart.service());
            }
        }
        if (actions.contains(new Action.Reboot())) {
            for (Unit unit : to.units().values()) {
                // A unit of the host's that fails already is not this update's doing.
                if (change.differs(unit)
                        && (unit.contents().isPresent()
                                || !host.units()
                                        .statuses(List.of(unit.name()), Duration.ZERO)
                                        .get(0)
                                        .isBroken())) {
                    units.add(unit.name());
                }
            }
        }
        return List.copyOf(units);
    }
}
