package dev.drover.cli.steer;

import dev.drover.model.EngineKind;
import dev.drover.model.node.NodeAnnotations;
import dev.drover.model.node.NodePhase;
import dev.drover.reconciler.state.NodeState;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "skip", description = "Leaves a node out of rollouts and reboots, until it is unskipped.")
public final class SkipCommand extends NodeCommand {
    @Option(
            names = "--reason",
            converter = Reason.class,
            required = true,
            paramLabel = "TEXT",
            description = "Why. It is shown with the node.")
    private String reason;

    @Override
    Intervention decide(Caller caller) {
        NodeState state = node(caller);
        String note = caller.user() + ": " + reason;
        if (state.annotation(NodeAnnotations.SKIP).equals(note)) {
            return Intervention.none("Node " + node + " is already skipped.");
        }
        return Intervention.onNode(
                state,
                NodeAnnotations.SKIP,
                note,
                "Skipped",
                caller.user() + " skipped node " + node + ": " + reason,
                "Skipped node " + node + ". " + effect(state) + "To take it back: drover unskip " + node);
    }

    private static String effect(NodeState node) {
        NodePhase phase = node.phase(EngineKind.BUILTIN);
        if (phase instanceof NodePhase.Failed) {
            return "It goes back into service although it has failed. If other nodes are left, its rollout goes on with drover retry. ";
        }
        if (phase instanceof NodePhase.Updating
                && node.goal().filter(goal -> goal.disruption().drains()).isPresent()) {
            return node.isDrained()
                    ? "It is drained already, so its update goes on, but no rollout waits for it. "
                    : "Its drain is called off. ";
        }
        return "";
    }
}
