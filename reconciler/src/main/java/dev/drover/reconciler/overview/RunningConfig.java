package dev.drover.reconciler.overview;

import dev.drover.model.EngineKind;
import dev.drover.model.kind.ChangeSummary;
import dev.drover.model.kind.PoolRollout;
import dev.drover.policy.History;
import dev.drover.reconciler.state.Commits;
import dev.drover.reconciler.state.LivePool;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Some of a pool's nodes, and where the config that they run came from.
 *
 * @param rollout the one that brought the config; null if they have none, or none that is on record
 * @param commit null also if that rollout did not come from Git
 * @param partial whether only some configs of that commit were expedited
 */
public record RunningConfig(
        int nodes,
        boolean configured,
        @Nullable String rollout,
        @Nullable String commit,
        String subject,
        boolean partial) {
    /** The largest group first. */
    static List<RunningConfig> of(LivePool pool, List<NodeView> nodes, List<PoolRollout> all, EngineKind engine) {
        Map<String, Long> counts =
                nodes.stream().collect(Collectors.groupingBy(NodeView::config, TreeMap::new, Collectors.counting()));
        Map<RunningConfig, Integer> groups = new LinkedHashMap<>();
        counts.forEach((config, count) -> {
            Optional<String> target = engine == EngineKind.BUILTIN
                    ? Optional.of(config)
                    : targetNamedByMco(config, count, pool, History.of(pool.name(), all));
            groups.merge(
                    origin(!config.isEmpty(), target.flatMap(name -> bringing(name, all))),
                    count.intValue(),
                    Integer::sum);
        });
        return groups.entrySet().stream()
                .map(group -> group.getKey().on(group.getValue()))
                .sorted(Comparator.comparingInt(RunningConfig::nodes).reversed())
                .toList();
    }

    /** The abbreviated commit, or what stands in for one. */
    public String words() {
        if (commit != null) {
            return (partial ? "part of " : "") + Commits.abbreviate(commit);
        }
        if (!configured) {
            return "no config yet";
        }
        return rollout == null ? "an earlier config" : "a config from outside Git";
    }

    /** The MCO has names of its own for configs. The pool tells which one it is moving to, and which all nodes last had. */
    private static Optional<String> targetNamedByMco(String config, long nodes, LivePool pool, History history) {
        boolean isLastComplete = config.equals(pool.status().configuration().name());
        return history.current()
                .filter(current -> current.status().progress().updated() > 0)
                .filter(current -> config.equals(pool.target().name())
                        || (!isLastComplete && current.status().progress().updated() == nodes))
                .or(() -> history.lastGood().filter(unused -> isLastComplete))
                .map(rollout -> rollout.spec().to());
    }

    private static Optional<PoolRollout> bringing(String config, List<PoolRollout> all) {
        return all.stream()
                .filter(rollout -> rollout.admitted()
                        && rollout.spec().to().equals(config)
                        && (rollout.changesTarget() || rollout.fromGit()))
                .max(Comparator.comparingLong(rollout -> rollout.spec().sequence()));
    }

    private static RunningConfig origin(boolean configured, Optional<PoolRollout> rollout) {
        return new RunningConfig(
                0,
                configured,
                rollout.map(PoolRollout::name).orElse(null),
                rollout.map(found -> found.spec().commit()).orElse(null),
                rollout.map(found -> ChangeSummary.of(found.spec()).title()).orElse(""),
                rollout.filter(PoolRollout::isExpedited).isPresent());
    }

    private RunningConfig on(int count) {
        return new RunningConfig(count, configured, rollout, commit, subject, partial);
    }
}
