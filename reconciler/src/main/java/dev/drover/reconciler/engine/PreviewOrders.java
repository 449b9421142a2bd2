package dev.drover.reconciler.engine;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.render.Rendered;
import dev.drover.reconciler.state.NodeState;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Which hosts are to compare themselves with which target.
 *
 * @param machineConfiguration the object with the node disruption policy that would come with the targets
 * @param coming the targets that nodes may yet be sent to. Answers about these are left until a node starts, which saves it a write.
 */
public record PreviewOrders(List<OfPool> pools, Optional<ObjectNode> machineConfiguration, Set<String> coming) {
    public record OfPool(Rendered target, List<NodeState> nodes) {}
}
