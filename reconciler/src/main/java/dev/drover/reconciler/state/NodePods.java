package dev.drover.reconciler.state;

import java.util.Map;
import java.util.Optional;

/**
 * What a drain of one node would meet. It is all that a decision knows of pods.
 *
 * @param claims for each PodDisruptionBudget that selects a pod there, how many of those pods are ready
 * @param protectedPod says which pod must not be evicted, and why, if there is one
 */
public record NodePods(Map<String, Integer> claims, Optional<String> protectedPod) {
    public static final NodePods NONE = new NodePods(Map.of(), Optional.empty());
}
