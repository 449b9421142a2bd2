package dev.drover.cli.steer;

import dev.drover.cli.Refusal;
import dev.drover.model.EngineKind;
import dev.drover.reconciler.state.NodeState;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Parameters;

/** A command that steers one node. Only Drover's own engine picks nodes. */
abstract class NodeCommand extends SteeringCommand {
    @Parameters(paramLabel = "NODE", description = "The node.")
    String node;

    private record Json(String node, @Nullable String changed, String by, String message) {}

    NodeState node(Caller caller) {
        if (caller.engine() == EngineKind.OPENSHIFT) {
            throw new Refusal("on OpenShift the MCO picks the nodes, so " + command.name()
                    + " cannot be honoured; move the node into a paused pool instead");
        }
        return caller.node(node);
    }

    @Override
    Record json(Result result) {
        return new Json(node, result.changed(), result.by(), result.message());
    }
}
