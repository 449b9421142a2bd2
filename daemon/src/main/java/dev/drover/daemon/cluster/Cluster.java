package dev.drover.daemon.cluster;

import dev.drover.daemon.host.Unavailable;
import dev.drover.model.Checked;
import dev.drover.model.change.DisruptionPolicy;
import dev.drover.model.effect.NodeConfig;
import dev.drover.model.kind.KubeEvent;
import dev.drover.model.node.Outage;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The cluster, as one node sees it. */
public interface Cluster {
    /** The node as last seen, which may be stale. */
    ObservedNode node() throws Unavailable;

    /** The node as the API server has it now. */
    ObservedNode freshNode() throws Unavailable;

    /** Drops the open connections. A firewall may let those live on while it refuses new ones. */
    default void disconnect() {}

    /** The times in which the reconciler had no API server either. None for the only control-plane node, which may be their cause. */
    default List<Outage> outagesElsewhere() throws Unavailable {
        return List.of();
    }

    /** The effect of a rendered config; empty if it does not exist. */
    Optional<Checked<NodeConfig>> config(String name) throws Unavailable;

    DisruptionPolicy disruptionPolicy() throws Unavailable;

    /**
     * Sets annotations, unless the node has changed since it was seen. An empty value removes one.
     *
     * @return the node afterwards, or empty if it had changed
     */
    Optional<ObservedNode> annotate(ObservedNode seen, Map<String, String> annotations) throws Unavailable;

    /** Best effort: an Event that cannot be written is dropped. */
    void emit(KubeEvent event);
}
