package dev.drover.reconciler.decide.schedule;

import dev.drover.reconciler.state.DisruptionBudget;
import dev.drover.reconciler.state.NodePods;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** What each PodDisruptionBudget has left once the drains under way have taken theirs. It counts the starts of one pass as they come. */
final class BudgetLedger {
    /** How a node's pods fit the budgets, best first. */
    enum Fit {
        /** All can be evicted now. */
        AT_ONCE,
        /** Some have to wait until others are back. */
        IN_TURNS,
        /** A budget has no room, and will have when the nodes under way are back. */
        LATER,
        /** A budget has no room until its pods are healthy, and no node of Drover's is the cause. */
        UNHEALTHY,
        /** A budget has no room although all is well. Its operator may make some once it sees the drain. */
        BLOCKED
    }

    private final Map<String, DisruptionBudget> budgets;
    private final Map<String, Integer> claimed = new HashMap<>();
    private boolean anyNodeOut;

    BudgetLedger(Map<String, DisruptionBudget> budgets) {
        this.budgets = budgets;
    }

    void take(NodePods pods) {
        pods.claims().forEach((budget, count) -> claimed.merge(budget, count, Integer::sum));
        anyNodeOut = true;
    }

    Fit fit(NodePods pods) {
        return budgetsOf(pods)
                .map(budget -> fit(budget, pods))
                .max(Comparator.naturalOrder())
                .orElse(Fit.AT_ONCE);
    }

    /** The budget that the node fits worst. */
    String tightest(NodePods pods) {
        return budgetsOf(pods)
                .max(Comparator.comparing((DisruptionBudget budget) -> fit(budget, pods))
                        .thenComparing(DisruptionBudget::name))
                .map(DisruptionBudget::name)
                .orElse("");
    }

    /** How many rounds of evictions the node's busiest budget needs for this demand. */
    double rounds(NodePods pods, Map<String, Integer> demand) {
        return budgetsOf(pods)
                .mapToDouble(budget -> demand.getOrDefault(budget.name(), 0) / (double) Math.max(budget.allowed(), 1))
                .max()
                .orElse(0);
    }

    private Fit fit(DisruptionBudget budget, NodePods pods) {
        int needed = pods.claims().getOrDefault(budget.name(), 0);
        int room = budget.allowed() - claimed.getOrDefault(budget.name(), 0);
        if (needed == 0 ? budget.evictsUnready() : room >= needed) {
            return Fit.AT_ONCE;
        }
        if (room > 0) {
            return Fit.IN_TURNS;
        }
        if (budget.whole()) {
            return budget.allowed() > 0 ? Fit.LATER : Fit.BLOCKED;
        }
        return anyNodeOut ? Fit.LATER : Fit.UNHEALTHY;
    }

    private Stream<DisruptionBudget> budgetsOf(NodePods pods) {
        return pods.claims().keySet().stream().flatMap(name -> Stream.ofNullable(budgets.get(name)));
    }
}
