package dev.drover.reconciler.web;

import dev.drover.model.node.PreviewResult;
import dev.drover.reconciler.activity.ActivityLog;
import dev.drover.reconciler.overview.NodeUpdateView;
import dev.drover.reconciler.overview.NodeView;
import dev.drover.reconciler.overview.Overview;
import dev.drover.reconciler.overview.PoolView;
import dev.drover.reconciler.state.PoolPreview;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One node's page.
 *
 * @param pool null, like the node, if it is in no pool or has left the cluster
 * @param whereabouts says which of the two, and is otherwise empty
 * @param updates null while the activity log cannot be read
 */
public record NodePage(
        String name,
        @Nullable PoolView pool,
        @Nullable NodeView node,
        String whereabouts,
        @Nullable PreviewResult preview,
        @Nullable List<NodeUpdateView> updates) {
    /** Empty if neither the cluster nor the log knows the name. */
    static Optional<NodePage> of(String name, Overview overview, Optional<ActivityLog> log) {
        List<NodeUpdateView> updates =
                log.map(found -> NodeUpdateView.of(name, found)).orElse(null);
        Optional<PoolPreview> asked = overview.previews().stream()
                .filter(preview -> preview.nodes().anyMatch(name::equals))
                .findFirst();
        PreviewResult preview = asked.stream()
                .flatMap(found -> found.groups().stream())
                .filter(group -> group.nodes().contains(name))
                .map(PoolPreview.Group::result)
                .findFirst()
                .orElse(null);
        for (PoolView pool : overview.pools()) {
            for (NodeView node : pool.nodes()) {
                if (node.name().equals(name)) {
                    return Optional.of(new NodePage(name, pool, node, "", preview, updates));
                }
            }
        }
        return asked.map(found -> "It would be in the pool " + found.pool() + ".")
                .or(() -> overview.strayNodes().stream()
                        .filter(node -> node.name().equals(name))
                        .findFirst()
                        .map(node -> "No pool updates it: " + node.explanation() + "."))
                .or(() -> Optional.of("It is no longer in the cluster.")
                        .filter(unused -> updates != null && !updates.isEmpty()))
                .map(whereabouts -> new NodePage(name, null, null, whereabouts, preview, updates));
    }

    public Tone tone() {
        return node == null ? Tone.IDLE : Tone.of(node.stage());
    }
}
