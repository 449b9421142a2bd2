package dev.drover.reconciler.state;

/**
 * Where a PodDisruptionBudget stands.
 *
 * @param name as NAMESPACE/NAME
 * @param allowed how many ready pods it lets go now
 * @param whole whether all of its pods are healthy, so that waiting will not raise that number
 * @param evictsUnready whether it lets go a pod that is not ready
 */
public record DisruptionBudget(String name, int allowed, boolean whole, boolean evictsUnready) {}
