package dev.drover.reconciler.web;

import dev.drover.reconciler.overview.NodeView;
import dev.drover.reconciler.overview.PoolView;
import dev.drover.reconciler.overview.Stage;
import java.util.List;
import java.util.stream.Stream;

/** How a pool's nodes are drawn: a few as named tiles, many as cells that shrink with their number. */
public record Grid(PoolView pool) {
    private static final int MOST_NAMED = 25;
    private static final int SHORT_NAME = 10;
    private static final int MOST_ROOMY = 400;
    private static final int MOST_DENSE = 1500;

    /** A run of the progress bar, and an entry of the legend. */
    public record Segment(Tone tone, String label, int start, int nodes) {}

    public boolean named() {
        return pool.nodes().size() <= MOST_NAMED;
    }

    public boolean longNames() {
        return pool.nodes().stream().anyMatch(node -> node.name().length() > SHORT_NAME);
    }

    public String density() {
        if (pool.nodes().size() <= MOST_ROOMY) {
            return "roomy";
        }
        return pool.nodes().size() <= MOST_DENSE ? "dense" : "densest";
    }

    public List<Segment> segments() {
        PoolView.Counts counts = pool.counts();
        return Stream.of(
                        new Segment(Tone.GOOD, "updated", 0, counts.updated()),
                        new Segment(Tone.BUSY, "updating", counts.updated(), counts.updating()),
                        new Segment(Tone.BAD, "failed", counts.updated() + counts.updating(), counts.failed()),
                        new Segment(
                                Tone.HELD,
                                "skipped",
                                counts.nodes() - counts.waiting() - counts.skipped(),
                                counts.skipped()),
                        new Segment(Tone.IDLE, "waiting", counts.nodes() - counts.waiting(), counts.waiting()))
                .filter(segment -> segment.nodes > 0)
                .toList();
    }

    /** The nodes that get a row below the grid, because it cannot say all there is to say. */
    public List<NodeView> listed() {
        return pool.notableNodes().stream()
                .filter(node -> !named() || !node.remarks().isEmpty())
                .toList();
    }

    public boolean anyFlagged() {
        return pool.nodes().stream().anyMatch(Grid::flagged);
    }

    public static String classes(NodeView node) {
        return Tone.of(node.stage()) + (flagged(node) ? " flagged" : "");
    }

    public static String tooltip(NodeView node) {
        return node.name() + ": " + node.stage() + (flagged(node) ? ", " + String.join(", ", node.remarks()) : "");
    }

    /** Whether something is amiss with a node that is at rest. */
    private static boolean flagged(NodeView node) {
        return (node.stage() == Stage.UPDATED || node.stage() == Stage.WAITING) && node.notable();
    }
}
