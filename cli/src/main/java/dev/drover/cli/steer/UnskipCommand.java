package dev.drover.cli.steer;

import dev.drover.model.node.NodeAnnotations;
import dev.drover.reconciler.state.NodeState;
import picocli.CommandLine.Command;

@Command(name = "unskip", description = "Takes a skipped node back into rollouts.")
public final class UnskipCommand extends NodeCommand {
    @Override
    Intervention decide(Caller caller) {
        NodeState state = node(caller);
        return state.annotation(NodeAnnotations.SKIP).isEmpty()
                ? Intervention.none("Node " + node + " is not skipped.")
                : Intervention.onNode(
                        state,
                        NodeAnnotations.SKIP,
                        null,
                        "Unskipped",
                        caller.user() + " unskipped node " + node,
                        "Unskipped node " + node + ". If it lacks its pool's config, it gets that under the policy.");
    }
}
