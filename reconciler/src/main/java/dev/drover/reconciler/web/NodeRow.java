package dev.drover.reconciler.web;

import dev.drover.reconciler.overview.Overview;
import dev.drover.reconciler.overview.PoolView;
import dev.drover.reconciler.state.PoolPreview;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One line of the list of nodes. */
public record NodeRow(String name, String pool, Tone tone, String state, String remarks) {
    /** Pool by pool, with the nodes that need attention first; and then those that are in no pool. */
    static List<NodeRow> of(Overview overview) {
        Map<String, NodeRow> rows = new LinkedHashMap<>();
        for (PoolView pool : overview.pools()) {
            Stream.concat(pool.notableNodes().stream(), pool.nodes().stream())
                    .forEach(node -> rows.computeIfAbsent(
                            node.name(),
                            name -> new NodeRow(
                                    name,
                                    pool.name(),
                                    Tone.of(node.stage()),
                                    node.stage().toString(),
                                    String.join(" · ", node.remarks()))));
        }
        for (PoolPreview preview : overview.previews()) {
            preview.groups()
                    .forEach(group -> group.nodes()
                            .forEach(name -> rows.merge(
                                    name,
                                    new NodeRow(
                                            name,
                                            preview.pool(),
                                            Tone.of(group.result()),
                                            "Observed",
                                            group.result().phrase()),
                                    NodeRow::alsoSaying)));
            preview.unanswered()
                    .forEach(name -> rows.merge(
                            name,
                            new NodeRow(name, preview.pool(), Tone.IDLE, "Observed", "has not answered the preview"),
                            NodeRow::alsoSaying));
        }
        overview.strayNodes()
                .forEach(node -> rows.putIfAbsent(
                        node.name(), new NodeRow(node.name(), "", Tone.IDLE, "No pool", node.explanation())));
        return List.copyOf(rows.values());
    }

    private NodeRow alsoSaying(NodeRow other) {
        return new NodeRow(
                name, pool, tone, state, remarks.isEmpty() ? other.remarks : remarks + " · " + other.remarks);
    }
}
