package dev.drover.daemon.update;

import dev.drover.daemon.host.Host;
import dev.drover.daemon.journal.Journal;
import dev.drover.daemon.journal.JournalStore;
import dev.drover.daemon.journal.UpdatePlan;
import dev.drover.daemon.setting.Setting;
import dev.drover.daemon.setting.Settings;
import dev.drover.model.change.Disruption;
import dev.drover.model.change.DisruptionPolicy;
import dev.drover.model.effect.Content;
import dev.drover.model.effect.Kept;
import dev.drover.model.effect.NodeConfig;
import dev.drover.model.effect.PathEntry;
import dev.drover.model.effect.SecretVersion;
import dev.drover.model.node.PreviewResult;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Plans an update as the {@link Updater} would, and only says what came of it. */
public final class DryRun {
    private DryRun() {}

    public static PreviewResult of(Host host, String name, NodeConfig config, DisruptionPolicy policy)
            throws IOException {
        Journal journal = new JournalStore(host.disk()).load();
        UpdatePlanner.Result result = new UpdatePlanner(host, journal).plan(name, config, policy);
        if (result instanceof UpdatePlanner.Refused refused) {
            return PreviewResult.refuses(refused.obstacles());
        }
        UpdatePlan plan = ((UpdatePlanner.Ready) result).plan();
        Settings unmet = plan.changes().unmetOn(host);
        if (unmet.isEmpty() && plan.disruption() == Disruption.NONE) {
            return PreviewResult.matches();
        }
        List<String> replaced = new ArrayList<>();
        for (Setting.AtPath goal : unmet.all(Setting.AtPath.class)) {
            if (!journal.managed().covers(goal.subject())
                    && !unmet.isBehindLink(goal, host.disk())
                    && replacesContent(goal, host)) {
                replaced.add(goal.subject());
            }
        }
        return PreviewResult.changes(plan.disruption(), marked(unmet.subjects(), config), marked(replaced, config));
    }

    /** A value that no pool is admitted to yet is withheld, and its file counts as different. */
    private static List<String> marked(List<String> subjects, NodeConfig config) {
        Map<String, Content> secrets = config.secretFiles();
        return subjects.stream()
                .map(subject -> Optional.ofNullable(secrets.get(subject))
                                .flatMap(Content::secret)
                                .filter(SecretVersion::isWithheld)
                                .isPresent()
                        ? subject + " (from a Secret, not compared)"
                        : subject)
                .toList();
    }

    private static boolean replacesContent(Setting.AtPath goal, Host host) throws IOException {
        return host.disk()
                .read(goal.subject())
                .filter(present -> !(present instanceof PathEntry.Directory))
                .filter(present -> !(goal instanceof Setting.Present wanted
                        && (wanted.isContentOf(present) || wanted.entry().kept().contains(Kept.CONTENT))))
                .isPresent();
    }
}
