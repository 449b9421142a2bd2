package dev.drover.reconciler.engine.builtin;

import dev.drover.model.kind.KubeEvent;
import dev.drover.reconciler.state.NodeState;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** A node as it should be after this pass, with the Events that say why. */
record NodeChange(NodeState node, List<KubeEvent> events) {
    static NodeChange to(NodeState node, KubeEvent... events) {
        return new NodeChange(node, List.of(events));
    }

    NodeChange map(UnaryOperator<NodeState> further) {
        return new NodeChange(further.apply(node), events);
    }

    NodeChange withAll(List<KubeEvent> more) {
        return new NodeChange(
                node, Stream.concat(events.stream(), more.stream()).toList());
    }
}
