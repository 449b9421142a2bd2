package dev.drover.daemon.update;

import dev.drover.daemon.cluster.Cluster;
import dev.drover.daemon.cluster.ObservedNode;
import dev.drover.daemon.host.Unavailable;
import dev.drover.model.Checked;
import dev.drover.model.change.Disruption;
import dev.drover.model.change.DisruptionPolicy;
import dev.drover.model.effect.NodeConfig;
import dev.drover.model.kind.KubeEvent;
import dev.drover.model.node.NodeAnnotations;
import dev.drover.model.node.Outage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** One node's annotations, with the controller's side of the protocol. */
final class MemoryCluster implements Cluster {
    final Map<String, NodeConfig> configs = new HashMap<>();
    final List<KubeEvent> events = new ArrayList<>();
    /** Every version of the node. */
    final List<ObservedNode> history = new ArrayList<>(List.of(new ObservedNode("0", Map.of())));

    DisruptionPolicy policy = DisruptionPolicy.DEFAULT;
    Optional<ObservedNode> staleView = Optional.empty();
    boolean reachable = true;
    final List<Outage> outages = new ArrayList<>();
    BooleanSupplier cutOff = () -> false;
    Runnable onDisconnect = () -> {};
    private ObservedNode.KubeletReport kubelet = new ObservedNode.KubeletReport(true, "", "");
    Runnable afterWrite = () -> {};
    private int attempts;

    ObservedNode now() {
        return history.get(history.size() - 1);
    }

    void set(Map<String, String> changes) {
        Map<String, String> annotations = new HashMap<>(now().annotations());
        annotations.putAll(changes);
        annotations.values().removeIf(String::isEmpty);
        history.add(new ObservedNode(Integer.toString(history.size()), annotations, kubelet));
    }

    void kubeletReports(boolean ready, String bootId, String heartbeat) {
        kubelet = new ObservedNode.KubeletReport(ready, bootId, heartbeat);
        set(Map.of());
    }

    @Override
    public void disconnect() {
        onDisconnect.run();
    }

    @Override
    public List<Outage> outagesElsewhere() throws Unavailable {
        freshNode();
        return outages;
    }

    void target(String config, Disruption admitted) {
        set(Map.of(
                NodeAnnotations.DESIRED_CONFIG,
                config,
                NodeAnnotations.ATTEMPT,
                "t" + ++attempts,
                NodeAnnotations.DISRUPTION,
                admitted.toString(),
                NodeAnnotations.REASON,
                "",
                NodeAnnotations.STATE,
                now().is(NodeAnnotations.STATE, NodeAnnotations.DONE)
                        ? NodeAnnotations.DONE
                        : NodeAnnotations.WORKING));
    }

    /** Grants the present request, if there is one. */
    boolean acknowledge() {
        String request = now().get(NodeAnnotations.DESIRED_DRAIN);
        if (request.isEmpty() || now().granted(request) || !request.endsWith("-t" + attempts)) {
            return false;
        }
        set(Map.of(
                NodeAnnotations.LAST_APPLIED_DRAIN,
                request,
                NodeAnnotations.CORDON,
                now().askedForDrain() ? "true" : ""));
        return true;
    }

    boolean cordoned() {
        return !now().get(NodeAnnotations.CORDON).isEmpty();
    }

    List<String> everSaid(String annotation) {
        return history.stream()
                .map(node -> node.get(annotation))
                .filter(value -> !value.isEmpty())
                .distinct()
                .toList();
    }

    @Override
    public ObservedNode node() throws Unavailable {
        return staleView.isPresent() ? staleView.get() : freshNode();
    }

    @Override
    public ObservedNode freshNode() throws Unavailable {
        if (!reachable || cutOff.getAsBoolean()) {
            throw new Unavailable("waiting for the API server: cannot connect");
        }
        return now();
    }

    @Override
    public Optional<Checked<NodeConfig>> config(String name) throws Unavailable {
        freshNode();
        return Optional.ofNullable(configs.get(name)).map(config -> Checked.of(config, List.of()));
    }

    @Override
    public DisruptionPolicy disruptionPolicy() {
        return policy;
    }

    @Override
    public Optional<ObservedNode> annotate(ObservedNode seen, Map<String, String> annotations) throws Unavailable {
        if (!seen.resourceVersion().equals(freshNode().resourceVersion())) {
            return Optional.empty();
        }
        set(annotations);
        afterWrite.run();
        return Optional.of(now());
    }

    @Override
    public void emit(KubeEvent event) {
        if (reachable) {
            events.add(event);
        }
    }
}
