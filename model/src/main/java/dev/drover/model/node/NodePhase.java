package dev.drover.model.node;

import static dev.drover.model.node.NodeAnnotations.ATTEMPT;
import static dev.drover.model.node.NodeAnnotations.CORDON;
import static dev.drover.model.node.NodeAnnotations.CURRENT_CONFIG;
import static dev.drover.model.node.NodeAnnotations.DEGRADED;
import static dev.drover.model.node.NodeAnnotations.DESIRED_CONFIG;
import static dev.drover.model.node.NodeAnnotations.DESIRED_DRAIN;
import static dev.drover.model.node.NodeAnnotations.DONE;
import static dev.drover.model.node.NodeAnnotations.DRAIN_PREFIX;
import static dev.drover.model.node.NodeAnnotations.LAST_APPLIED_DRAIN;
import static dev.drover.model.node.NodeAnnotations.NEEDS;
import static dev.drover.model.node.NodeAnnotations.POST_CONFIG_ACTION;
import static dev.drover.model.node.NodeAnnotations.REASON;
import static dev.drover.model.node.NodeAnnotations.STATE;
import static dev.drover.model.node.NodeAnnotations.UNCORDON_PREFIX;
import static dev.drover.model.node.NodeAnnotations.UNRECONCILABLE;

import dev.drover.model.EngineKind;
import dev.drover.model.change.Disruption;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Where a node stands with its {@link NodeGoal}. All of Drover reads that from the annotations here, and nowhere else. */
public sealed interface NodePhase {
    /** Nothing is asked of it, or it has acknowledged its attempt. */
    record Idle() implements NodePhase {}

    record Updating(Step step) implements NodePhase {}

    /** It declined the attempt and touched nothing: that takes more than was admitted, or rests on an outdated view of the node. */
    record Declined(Disruption needs) implements NodePhase {}

    /** It stays so until a new attempt comes or, under the MCO, until a person repairs it. */
    record Failed() implements NodePhase {}

    enum Step {
        /** No daemon has ever reported from it. */
        UNANSWERED,
        /** Fetching what it needs, or applying a change that needs no drain. */
        WORKING,
        DRAINING,
        /** Drained, and being changed or verified. */
        APPLYING,
        REBOOTING,
        /** The change is coming into force, and is not verified and confirmed yet. */
        ON_TRIAL,
        UNCORDONING,
        /** The MCO's daemon says Degraded, and tries again by itself. Most causes pass. */
        RETRYING
    }

    static NodePhase of(Map<String, String> annotations, EngineKind engine) {
        UnaryOperator<String> node = key -> annotations.getOrDefault(key, "");
        return switch (engine) {
            case BUILTIN -> underDrover(node);
            case OPENSHIFT -> underMco(node);
        };
    }

    /** Whether the MCO's daemon gives edited files as its reason, which no retry mends. */
    static boolean isMcoDrift(String reason) {
        return Stream.of("unexpected on-disk state", "content mismatch for", "mode mismatch for")
                .anyMatch(reason::contains);
    }

    private static NodePhase underDrover(UnaryOperator<String> node) {
        String state = node.apply(STATE);
        if (state.equals(DEGRADED)
                || state.equals(UNRECONCILABLE)
                || !node.apply(NodeAnnotations.HOOK_FAILED).isEmpty()) {
            return new Failed();
        }
        String desired = node.apply(DESIRED_CONFIG);
        if (desired.isEmpty() || (state.equals(DONE) && desired.equals(node.apply(CURRENT_CONFIG)))) {
            // A node has not finished while Drover's cordon stands, whatever its daemon says.
            return node.apply(CORDON).isEmpty() ? new Idle() : new Updating(Step.UNCORDONING);
        }
        return node.apply(NEEDS).isEmpty()
                ? new Updating(step(node))
                : new Declined(Disruption.orWorst(node.apply(NEEDS)));
    }

    private static NodePhase underMco(UnaryOperator<String> node) {
        String state = node.apply(STATE);
        if (state.equals(UNRECONCILABLE)) {
            return new Failed();
        }
        if (state.equals(DEGRADED)) {
            return isMcoDrift(node.apply(REASON)) ? new Failed() : new Updating(Step.RETRYING);
        }
        boolean atRest = state.equals(DONE) || state.isEmpty();
        return atRest && node.apply(CURRENT_CONFIG).equals(node.apply(DESIRED_CONFIG))
                ? new Idle()
                : new Updating(step(node));
    }

    private static Step step(UnaryOperator<String> node) {
        if (node.apply(STATE).isEmpty()) {
            return Step.UNANSWERED;
        }
        if (node.apply(POST_CONFIG_ACTION).equals(NodeAnnotations.REBOOTING)) {
            return Step.REBOOTING;
        }
        if (node.apply(POST_CONFIG_ACTION).equals(NodeAnnotations.ON_TRIAL)) {
            return Step.ON_TRIAL;
        }
        String request = node.apply(DESIRED_DRAIN);
        if (!request.endsWith(node.apply(ATTEMPT))) {
            return Step.WORKING;
        }
        boolean granted = request.equals(node.apply(LAST_APPLIED_DRAIN));
        if (request.startsWith(DRAIN_PREFIX)) {
            return granted ? Step.APPLYING : Step.DRAINING;
        }
        return request.startsWith(UNCORDON_PREFIX) && !granted ? Step.UNCORDONING : Step.WORKING;
    }
}
