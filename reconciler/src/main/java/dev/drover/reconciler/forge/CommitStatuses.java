package dev.drover.reconciler.forge;

import dev.drover.model.kind.CommitReport;
import dev.drover.model.kind.CommitReport.State;
import dev.drover.model.kind.ConfigRepository;
import dev.drover.reconciler.forge.client.CommitStatus;
import dev.drover.reconciler.overview.Links;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Spells a commit's report as statuses. */
final class CommitStatuses {
    private CommitStatuses() {}

    /**
     * The overall status comes last, so that whoever sees it green finds the pools green too.
     *
     * @param pending the contexts that the forge shows as pending; those of this cluster end with the commit
     */
    static List<CommitStatus> of(ConfigRepository.Spec spec, CommitReport report, List<String> pending) {
        String overall = "drover/" + spec.clusterName();
        Optional<String> link = Links.page(spec, "commits/" + report.commit());
        Map<String, CommitStatus> statuses = new LinkedHashMap<>();
        if (report.state() != State.PENDING) {
            pending.stream()
                    .filter(context -> context.startsWith(overall + "/"))
                    .forEach(context -> statuses.put(
                            context, CommitStatus.of(context, report.state(), report.description(), link)));
        }
        for (CommitReport.PoolReport pool : report.pools()) {
            if (pool.changed()) {
                String context = overall + "/" + pool.pool();
                statuses.put(context, CommitStatus.of(context, pool.state(), pool.description(), link));
            }
        }
        statuses.put(overall, CommitStatus.of(overall, report.state(), report.description(), link));
        return List.copyOf(statuses.values());
    }
}
