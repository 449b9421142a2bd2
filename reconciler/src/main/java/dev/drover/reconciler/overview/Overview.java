package dev.drover.reconciler.overview;

import dev.drover.model.EngineKind;
import dev.drover.model.kind.CommitReport;
import dev.drover.model.kind.ConfigRepository;
import dev.drover.reconciler.state.ClusterState;
import dev.drover.reconciler.state.LivePool;
import dev.drover.reconciler.state.Membership;
import dev.drover.reconciler.state.PoolPreview;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Everything that Drover has to say about a cluster at one moment.
 *
 * @param repository null until a ConfigRepository exists
 * @param commits the branch heads that Drover remembers, newest first
 * @param history every rollout that is kept, newest first
 * @param previews of the targets that are held, or only observed
 */
public record Overview(
        @Nullable RepositoryView repository,
        List<CommitReport> commits,
        List<PoolView> pools,
        List<StrayNode> strayNodes,
        List<RolloutView> history,
        List<PoolPreview> previews) {

    public static Overview of(ClusterState cluster, EngineKind engine) {
        Membership membership = Membership.of(cluster, engine);
        List<PoolView> pools = cluster.pools().stream()
                .sorted(Comparator.comparing(LivePool::name))
                .map(pool -> PoolView.of(pool, membership.nodesOf(pool.name()), cluster.rollouts(), engine))
                .toList();
        return new Overview(
                cluster.repository()
                        .map(repository -> RepositoryView.of(repository, engine))
                        .orElse(null),
                cluster.repository()
                        .map(repository -> repository.status().commits())
                        .orElse(List.of()),
                pools,
                StrayNode.of(membership),
                RolloutView.newestFirst(cluster.rollouts()),
                previews(cluster, pools));
    }

    /** Nodes keep their answers until their turn comes, but once a rollout has begun its progress says more. */
    private static List<PoolPreview> previews(ClusterState cluster, List<PoolView> pools) {
        boolean observing = cluster.repository()
                .filter(repository -> repository.spec().mode() == ConfigRepository.Mode.OBSERVE)
                .isPresent();
        Set<String> held = pools.stream()
                .flatMap(pool -> Stream.ofNullable(pool.held()))
                .map(RolloutView::to)
                .collect(Collectors.toSet());
        return PoolPreview.of(cluster.nodes()).stream()
                .filter(preview -> observing || held.contains(preview.target()))
                .toList();
    }

    public Optional<PoolPreview> preview(String pool) {
        return previews.stream().filter(preview -> preview.pool().equals(pool)).findFirst();
    }

    /** The newest head of the branch. */
    public Optional<CommitReport> head() {
        return commits.stream().findFirst();
    }

    public Optional<PoolView> pool(String name) {
        return pools.stream().filter(pool -> pool.name().equals(name)).findFirst();
    }

    /** The same, cut down to one commit and the rollouts that it started or waits for. */
    public Overview about(CommitReport commit) {
        Set<String> awaited = commit.pools().stream()
                .filter(part -> part.changed() || part.state() != CommitReport.State.SUCCESS)
                .map(CommitReport.PoolReport::rollout)
                .collect(Collectors.toSet());
        List<RolloutView> rollouts = history.stream()
                .filter(rollout ->
                        awaited.contains(rollout.name()) || commit.commit().equals(rollout.commit()))
                .toList();
        return new Overview(repository, List.of(commit), pools, strayNodes, rollouts, previews);
    }
}
