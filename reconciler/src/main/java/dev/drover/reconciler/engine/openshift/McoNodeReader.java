package dev.drover.reconciler.engine.openshift;

import dev.drover.model.EngineKind;
import dev.drover.model.change.Disruption;
import dev.drover.model.kind.PoolRollout;
import dev.drover.model.node.NodeAnnotations;
import dev.drover.model.node.NodePhase;
import dev.drover.reconciler.engine.Failure;
import dev.drover.reconciler.engine.NodeProgress;
import dev.drover.reconciler.engine.RolloutAttempt;
import dev.drover.reconciler.state.NodeState;
import java.util.Optional;

/** Reads what the MCO's daemons say of one pool's nodes. */
final class McoNodeReader {
    private final String target;
    private final Optional<PoolRollout> current;
    private final McoRenderedConfigs configs;
    private final NodeStartTimes clocks;
    private final boolean upgrading;

    /** There is no pool yet when a commit is about to create it. */
    McoNodeReader(
            Optional<McoPool> pool, Optional<PoolRollout> current, McoRenderedConfigs configs, boolean upgrading) {
        this.upgrading = upgrading;
        this.target = pool.map(McoPool::target).orElse("");
        this.current = current;
        this.configs = configs;
        this.clocks = NodeStartTimes.parse(
                pool.map(found -> found.annotation(NodeStartTimes.ANNOTATION)).orElse(""),
                current.map(RolloutAttempt::of).orElse(RolloutAttempt.NONE));
    }

    /**
     * Any stuck node holds the MCO's pool up, so every node belongs to the current try. The daemon retries while it is
     * Degraded, and most causes pass, so such a node is still updating until its deadline.
     */
    NodeProgress read(NodeState node) {
        String running = node.annotation(NodeAnnotations.CURRENT_CONFIG);
        String desired = node.annotation(NodeAnnotations.DESIRED_CONFIG);
        NodePhase phase = node.phase(EngineKind.OPENSHIFT);
        Optional<Failure> failure = Optional.of(node)
                .filter(failed -> phase instanceof NodePhase.Failed && !refusedAnEarlierTarget(failed))
                .map(RepairAdvice::ofFailedNode)
                .map(repair -> new Failure(
                        "NodeDegraded",
                        "node " + node.name() + " needs a repair: " + repair + " (" + complaint(node) + ")",
                        repair));
        String desiredConfig = nameOf(desired);
        Disruption disruption = current.filter(rollout -> rollout.spec().to().equals(desiredConfig))
                .map(rollout -> rollout.status().disruption())
                .orElse(Disruption.REBOOT);
        return new NodeProgress(
                node,
                phase,
                nameOf(running),
                desiredConfig,
                clocks.attempt(),
                Optional.ofNullable(clocks.started().get(node.name())),
                disruption,
                failure,
                activity(node, phase),
                false,
                false);
    }

    /** That is no failure of the rollout which is to give it another. */
    private boolean refusedAnEarlierTarget(NodeState node) {
        String refused = configs.nameOf(node.annotation(NodeAnnotations.DESIRED_CONFIG));
        return node.annotation(NodeAnnotations.STATE).equals(NodeAnnotations.UNRECONCILABLE)
                && current.filter(rollout -> !rollout.spec().to().equals(refused))
                        .isPresent();
    }

    /** An upgrade that waits for the current rollout must not make that rollout's own nodes look outdated. */
    private String nameOf(String config) {
        // The new image can be rendered a few seconds before the new release is named.
        boolean upgradeWaits = (configs.areOfDifferentReleases(config, target)
                        || (upgrading && configs.differInBaseImage(config, target)))
                && current.filter(rollout -> rollout.spec().upgrade() == null
                                && rollout.fromGit()
                                && rollout.status().phase() != PoolRollout.Phase.SUCCEEDED)
                        .isPresent();
        return upgradeWaits ? configs.nameOf(config) : configs.nameOf(config, target);
    }

    private String activity(NodeState node, NodePhase phase) {
        if (phase instanceof NodePhase.Failed) {
            return trouble(node);
        }
        if (phase instanceof NodePhase.Updating updating) {
            return switch (updating.step()) {
                case RETRYING -> trouble(node);
                case DRAINING -> "draining";
                default -> "";
            };
        }
        if (node.unschedulable()) {
            return "cordoned";
        }
        return node.ready() ? "" : "not ready";
    }

    private String trouble(NodeState node) {
        return RepairAdvice.ofStrandedNode(node, target)
                .map(repair -> "needs a repair: " + repair + " (" + complaint(node) + ")")
                .orElse(complaint(node));
    }

    /** A report of drift can quote the file, so only its first line is shown. */
    private static String complaint(NodeState node) {
        return "NodeDegraded: "
                + McoMessages.of(node.annotation(NodeAnnotations.REASON)
                        .lines()
                        .findFirst()
                        .orElse("no reason given"));
    }
}
