package dev.drover.reconciler.decide.snapshot;

import dev.drover.model.kind.PoolRollout;
import dev.drover.model.node.NodeAnnotations;
import dev.drover.model.node.NodeGoal;
import dev.drover.reconciler.engine.NodeProgress;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** What one rollout asks of a node: to run its target, or to have rebooted. */
public record RolloutGoal(PoolRollout rollout) {
    /** The nodes that the rollout is about. */
    public List<NodeProgress> among(List<NodeProgress> pool) {
        return rollout.isReboot() ? pool.stream().filter(this::concerns).toList() : pool;
    }

    public boolean isMetBy(NodeProgress node) {
        if (!rollout.isReboot()) {
            return node.hasVerified(rollout.spec().to());
        }
        return !needsReboot(node) && (node.isIdle() || !node.attempt().rollout().equals(rollout.name()));
    }

    /** Whether the rollout, in any try, has sent the node on its way in its turn. */
    public boolean hasStarted(NodeProgress node) {
        return node.attempt().rollout().equals(rollout.name())
                && (rollout.isReboot()
                        ? !node.node().annotation(NodeAnnotations.REBOOT).isEmpty()
                                && node.startedAt().filter(since()::isAfter).isEmpty()
                        : node.desiredConfig().equals(rollout.spec().to()) && !node.joined());
    }

    /** One that is skipped is no canary any more. */
    public Stream<NodeProgress> started(List<NodeProgress> nodes) {
        return nodes.stream().filter(node -> hasStarted(node) && !node.skipped());
    }

    /** Whether the node finished an attempt that was to reboot it, and has not. An older daemon does that. */
    boolean ignoredReboot(NodeProgress node) {
        return rollout.isReboot() && !reboot().signalled() && hasStarted(node) && node.isIdle() && needsReboot(node);
    }

    static boolean asksForReboot(NodeProgress node) {
        return !node.skipped()
                && !node.node().annotation(NodeAnnotations.REBOOT_REQUIRED).isEmpty()
                && !node.node().annotation(NodeAnnotations.REBOOT_WHEN).isEmpty();
    }

    private boolean concerns(NodeProgress node) {
        return node.attempt().rollout().equals(rollout.name())
                || (reboot().signalled()
                        ? isListed(node) && (asksForReboot(node) || hasRebooted(node))
                        : isNamed(node));
    }

    /** One for the hosts' signals serves every signal until it lists its nodes, and then one reboot of each. */
    boolean needsReboot(NodeProgress node) {
        return reboot().signalled()
                ? asksForReboot(node) && (reboot().nodes().isEmpty() || (isListed(node) && !hasRebooted(node)))
                : isNamed(node) && !hasRebooted(node);
    }

    private boolean isListed(NodeProgress node) {
        return reboot().nodes().isEmpty() || reboot().nodes().contains(node.name());
    }

    /** A node that came after the request has booted since. */
    private boolean isNamed(NodeProgress node) {
        return isListed(node)
                && !node.currentConfig().isEmpty()
                && !node.node().meta().created().isAfter(since());
    }

    /** A reboot for a config counts too, so one serves both. */
    private boolean hasRebooted(NodeProgress node) {
        return NodeGoal.number(node.node().annotation(NodeAnnotations.REBOOTED)).orElse(0) >= since().toEpochMilli();
    }

    private Instant since() {
        return Objects.requireNonNull(rollout.status().startedAt()).truncatedTo(ChronoUnit.MILLIS);
    }

    private PoolRollout.Reboot reboot() {
        return Objects.requireNonNull(rollout.spec().reboot());
    }
}
