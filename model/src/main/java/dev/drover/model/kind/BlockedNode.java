package dev.drover.model.kind;

/** A node with a pod that its PodDisruptionBudget will not let go. The pod and the budget are written as NAMESPACE/NAME. */
public record BlockedNode(String node, String pod, String budget) {
    @Override
    public String toString() {
        return node + " (PodDisruptionBudget " + budget + " holds pod " + pod + ")";
    }
}
