package dev.drover.daemon.guard;

import dev.drover.daemon.host.Host;
import dev.drover.daemon.host.Rollback;
import dev.drover.daemon.journal.UpdatePlan;
import dev.drover.daemon.setting.PackageSources;
import dev.drover.daemon.setting.Setting;
import dev.drover.daemon.setting.Settings;
import dev.drover.model.change.Action;
import dev.drover.model.effect.PathEntry;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Works out a guard's share of an undo. Keys, passwords and packages are left to the daemon. */
public final class Rollbacks {
    private Rollbacks() {}

    /** Those that a guard can put back. A host that boots an image has its packages in the deployment. */
    public static Settings guardable(Settings settings, Host host) throws IOException {
        boolean packagesToo = !settings.all(Setting.Installed.class).isEmpty()
                && !host.os().image().isEmpty();
        return settings.where(one -> !(one instanceof Setting.SshKeys || one instanceof Setting.Password)
                && (packagesToo || !(one instanceof Setting.Installed)));
    }

    /** The host must not have been changed yet. */
    public static Rollback of(UpdatePlan plan, String reason, Host host) throws IOException {
        Settings before = guardable(plan.before(), host);
        Rollback.OfOs os =
                before.osChange().isEmpty() ? Rollback.OfOs.NOTHING : host.os().rollback(before.osChange());
        for (String file : os.files()) {
            before = before.with(Settings.of(List.of(new Setting.Absent(file).observe(host))));
        }
        List<Rollback.Removal> removals = new ArrayList<>();
        before.all(Setting.Absent.class)
                .forEach(absent -> removals.add(new Rollback.Removal(absent.path(), absent.implicitParent())));
        Collections.reverse(removals);
        List<List<String>> commands = new ArrayList<>(os.commands());
        if (!before.where(PackageSources::isTrustAnchor).isEmpty()) {
            commands.add(List.of("sh", "-c", "update-ca-trust extract || update-ca-certificates --fresh"));
        }
        return new Rollback(
                reason,
                removals,
                before.all(Setting.Present.class).stream()
                        .sorted(Comparator.comparing(one -> one.entry() instanceof PathEntry.Link link && link.hard()))
                        .map(one -> new Rollback.Entry(one.entry(), one.extendedAttributes()))
                        .toList(),
                before.all(Setting.Enabled.class).stream()
                        .flatMap(one -> one.links().stream())
                        .toList(),
                commands,
                os.changesDeployment(),
                plan.needsUnaskedDaemonReload()
                        ? Action.inOrder(Stream.concat(Stream.of(new Action.DaemonReload()), plan.actions().stream()))
                        : plan.actions());
    }
}
