package dev.drover.daemon.cluster;

import dev.drover.daemon.journal.Attempt;
import dev.drover.model.EngineKind;
import dev.drover.model.node.NodeAnnotations;
import dev.drover.model.node.NodeGoal;
import dev.drover.model.node.NodePhase;
import java.util.Map;
import java.util.Optional;

/** The node's annotations, and what its kubelet has reported, at one moment. */
public record ObservedNode(String resourceVersion, Map<String, String> annotations, KubeletReport kubelet) {

    /** What the kubelet has not reported is empty. */
    public record KubeletReport(boolean ready, String bootId, String heartbeat) {}

    /** A node that is Ready. */
    public ObservedNode(String resourceVersion, Map<String, String> annotations) {
        this(resourceVersion, annotations, new KubeletReport(true, "", ""));
    }

    /** Empty when the annotation is absent. */
    public String get(String annotation) {
        return annotations.getOrDefault(annotation, "");
    }

    public boolean is(String annotation, String value) {
        return get(annotation).equals(value);
    }

    public Optional<NodeGoal> goal() {
        return NodeGoal.of(annotations);
    }

    public NodePhase phase() {
        return NodePhase.of(annotations, EngineKind.BUILTIN);
    }

    public Optional<Attempt> attempt() {
        return goal().map(goal -> new Attempt(goal.attempt(), goal.config()));
    }

    public boolean wants(Attempt attempt) {
        return attempt().equals(Optional.of(attempt));
    }

    /** Whether the controller takes the node to be up to date, and so holds no slot for it. */
    public boolean looksFinished() {
        return phase() instanceof NodePhase.Idle;
    }

    /** Whether the attempt may drain and reboot the node. */
    public boolean admitsDrain() {
        return !looksFinished()
                && goal().filter(goal -> goal.disruption().drains()).isPresent();
    }

    public boolean asked(String request) {
        return is(NodeAnnotations.DESIRED_DRAIN, request);
    }

    public boolean granted(String request) {
        return asked(request) && is(NodeAnnotations.LAST_APPLIED_DRAIN, request);
    }

    public boolean awaits(String request) {
        return asked(request) && !granted(request);
    }

    public boolean askedForDrain() {
        return get(NodeAnnotations.DESIRED_DRAIN).startsWith(NodeAnnotations.DRAIN_PREFIX);
    }
}
