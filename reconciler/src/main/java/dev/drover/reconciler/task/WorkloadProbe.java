package dev.drover.reconciler.task;

import dev.drover.kube.KubeApi;
import dev.drover.model.kind.BlockedNode;
import dev.drover.policy.DrainRules;
import dev.drover.reconciler.effect.Task;
import dev.drover.reconciler.state.DisruptionBudget;
import dev.drover.reconciler.state.NodePods;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads pods and PodDisruptionBudgets, and boils them down at once, so that no pod is kept in memory. Thread-safe. */
public final class WorkloadProbe {
    static final String PODS = "api/v1/pods";

    private static final String BUDGETS = "apis/policy/v1/poddisruptionbudgets";
    /** Which pods a budget is for seldom changes, so many nodes are read against one list. */
    private static final Duration SELECTOR_SHELF_LIFE = Duration.ofSeconds(5);
    /** A list that was slow to come is kept longer, or the nodes would wait for one list each. */
    private static final int SHELF_LIFE_PER_LIST_TIME = 10;

    /** Each costs a list of pods. */
    private static final int MOST_EXHAUSTED_BUDGETS = 200;

    private record Listed(Map<String, List<BudgetObject>> byNamespace, long expires) {}

    private final KubeApi api;
    private volatile @Nullable Listed listed;

    public WorkloadProbe(KubeApi api) {
        this.api = api;
    }

    static String onNode(String node) {
        return "spec.nodeName=" + node;
    }

    Map<String, DisruptionBudget> budgets() {
        return list().stream()
                .map(BudgetObject::budget)
                .collect(Collectors.toUnmodifiableMap(DisruptionBudget::name, budget -> budget));
    }

    NodePods pods(String node, DrainRules rules) {
        Map<String, List<BudgetObject>> budgets = recentBudgets();
        Map<String, Integer> claims = new TreeMap<>();
        List<String> protections = new ArrayList<>();
        api.listCached(PODS, onNode(node), json -> {
            Pod pod = new Pod(json);
            pod.protection(rules).ifPresent(protections::add);
            if (isEvictedUnderBudgets(pod)) {
                budgets.getOrDefault(pod.namespace(), List.of()).stream()
                        .filter(object -> object.selects(pod))
                        .forEach(object -> claims.merge(object.budget().name(), pod.isReady() ? 1 : 0, Integer::sum));
            }
        });
        return new NodePods(Map.copyOf(claims), protections.stream().sorted().findFirst());
    }

    /** Passes if a drain would evict no pod. */
    Task.Result checkForWorkload(String node) {
        List<Boolean> leaving = new ArrayList<>();
        api.list(PODS, onNode(node), pod -> leaving.add(new Pod(pod).hasToLeave(Instant.MAX)));
        return new Task.Result(!leaving.contains(true), "");
    }

    /**
     * The nodes whose drain a budget would hold up now, each once, in order of name.
     *
     * @param onlyForGood whether to leave out the budgets that have room again once their pods are healthy
     */
    public List<BlockedNode> blockedNodes(boolean onlyForGood) {
        Map<String, BlockedNode> blocked = new TreeMap<>();
        list().stream()
                .filter(object ->
                        object.budget().allowed() == 0 && (object.budget().whole() || !onlyForGood))
                .limit(MOST_EXHAUSTED_BUDGETS)
                .forEach(object -> api.listLabelled(
                        "api/v1/namespaces/" + object.namespace() + "/pods",
                        object.selector().query(),
                        json -> {
                            Pod pod = new Pod(json);
                            if (isEvictedUnderBudgets(pod)
                                    && (pod.isReady() || !object.budget().evictsUnready())) {
                                blocked.putIfAbsent(
                                        pod.node(),
                                        new BlockedNode(
                                                pod.node(),
                                                pod.toString(),
                                                object.budget().name()));
                            }
                        }));
        return List.copyOf(blocked.values());
    }

    private static boolean isEvictedUnderBudgets(Pod pod) {
        return pod.hasToLeave(Instant.MAX) && pod.meetsBudgets();
    }

    private synchronized Map<String, List<BudgetObject>> recentBudgets() {
        Listed last = listed;
        if (last == null || System.nanoTime() - last.expires() > 0) {
            list();
        }
        return Objects.requireNonNull(listed).byNamespace();
    }

    private List<BudgetObject> list() {
        long start = System.nanoTime();
        List<BudgetObject> budgets = new ArrayList<>();
        api.list(BUDGETS, "", json -> BudgetObject.of(json).ifPresent(budgets::add));
        long end = System.nanoTime();
        long shelfLife = Math.max(SELECTOR_SHELF_LIFE.toNanos(), (end - start) * SHELF_LIFE_PER_LIST_TIME);
        listed = new Listed(budgets.stream().collect(Collectors.groupingBy(BudgetObject::namespace)), end + shelfLife);
        return budgets;
    }
}
