package dev.drover.reconciler.overview;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.drover.model.EngineKind;
import dev.drover.model.node.NodeAnnotations;
import dev.drover.model.node.NodePhase;
import dev.drover.reconciler.state.NodeState;

/** How far a node has come toward the config that its pool is to run. The order is the order of urgency. */
public enum Stage {
    FAILED("Failed"),
    /** The drain is asked for, and pods are still leaving. */
    DRAINING("Draining"),
    REBOOTING("Rebooting"),
    /** Changed, and not yet verified and confirmed. */
    ON_TRIAL("OnTrial"),
    /** Drained, and being changed. */
    APPLYING("Applying"),
    UNCORDONING("Uncordoning"),
    /** Fetching what it needs, or applying a change that needs no drain. */
    WORKING("Working"),
    /** No daemon has reported what it runs. */
    UNMANAGED("Unmanaged"),
    /** It lacks the config, and a person has left it out. */
    SKIPPED("Skipped"),
    WAITING("Waiting"),
    UPDATED("Updated");

    private final String label;

    Stage(String label) {
        this.label = label;
    }

    /** The target is the rendered config that the node's pool is to run. */
    static Stage of(NodeState node, String target, EngineKind engine) {
        Stage stage = unlessSkipped(node, target, engine);
        return stage == UPDATED
                        || stage.updating()
                        || node.annotation(NodeAnnotations.SKIP).isEmpty()
                        || engine != EngineKind.BUILTIN
                ? stage
                : SKIPPED;
    }

    private static Stage unlessSkipped(NodeState node, String target, EngineKind engine) {
        NodePhase phase = node.phase(engine);
        if (phase instanceof NodePhase.Updating updating) {
            return of(updating.step());
        }
        if (phase instanceof NodePhase.Failed) {
            return FAILED;
        }
        String current = node.annotation(NodeAnnotations.CURRENT_CONFIG);
        if (phase instanceof NodePhase.Idle && current.isEmpty()) {
            return node.annotation(NodeAnnotations.PREVIEW_RESULT).isEmpty() ? UNMANAGED : WAITING;
        }
        return phase instanceof NodePhase.Idle && current.equals(target) ? UPDATED : WAITING;
    }

    private static Stage of(NodePhase.Step step) {
        return switch (step) {
            case UNANSWERED -> UNMANAGED;
            case WORKING -> WORKING;
            case DRAINING -> DRAINING;
            case APPLYING -> APPLYING;
            case REBOOTING -> REBOOTING;
            case ON_TRIAL -> ON_TRIAL;
            case UNCORDONING -> UNCORDONING;
            case RETRYING -> FAILED;
        };
    }

    /** Whether an update of the node is under way. */
    public boolean updating() {
        return compareTo(DRAINING) >= 0 && compareTo(WORKING) <= 0;
    }

    @JsonValue
    @Override
    public String toString() {
        return label;
    }
}
