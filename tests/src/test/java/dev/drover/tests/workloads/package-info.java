/** Rollouts through pods, budgets and hooks, with Kubernetes' real scheduler and controllers. */
@NullMarked
package dev.drover.tests.workloads;

import org.jspecify.annotations.NullMarked;
