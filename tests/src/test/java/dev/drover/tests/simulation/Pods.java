package dev.drover.tests.simulation;

import dev.drover.model.kind.BlockedNode;
import dev.drover.model.kind.Hook;
import dev.drover.policy.DrainRules;
import dev.drover.reconciler.effect.DrainProgress;
import dev.drover.reconciler.effect.HookProgress;
import dev.drover.reconciler.effect.Task;
import dev.drover.reconciler.state.DisruptionBudget;
import dev.drover.reconciler.state.NodePods;
import dev.drover.reconciler.state.NodeState;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The cluster's pods and their budgets, with the Eviction API's rules, a scheduler, and the hooks' Jobs. */
final class Pods {
    /** One pod of an app whose budget has its name. A pod with a home can run nowhere else. */
    private static final class Replica {
        private final String app;
        private final String home;
        private String node;
        private boolean ready = true;

        Replica(String app, String node, boolean tied) {
            this.app = app;
            this.node = node;
            this.home = tied ? node : "";
        }
    }

    /** A Job that was made. */
    record Job(String name, Hook hook, Map<String, String> environment) {
        @Override
        public String toString() {
            return (hook.name() + " " + environment.get("NODE_NAME") + " " + environment.getOrDefault("OUTCOME", ""))
                    .strip();
        }
    }

    /** Nodes whose evictions something refuses that no budget shows. */
    final Set<String> undrainable = new HashSet<>();
    /** Nodes with a pod that has no controller. */
    final Set<String> withBarePod = new HashSet<>();

    final Set<String> lockedByKured = new HashSet<>();
    final Set<String> failingHooks = new HashSet<>();
    final Set<String> hangingHooks = new HashSet<>();
    final List<Job> jobs = new ArrayList<>();
    /** The nodes on which a budget has refused an eviction. */
    final Set<String> refusedOn = new TreeSet<>();

    private final Map<String, Integer> maxUnavailable = new TreeMap<>();
    private final List<Replica> replicas = new ArrayList<>();
    private final Map<String, HookProgress> endedJobs = new HashMap<>();

    /** An app with one pod on each of these nodes. */
    void deploy(String app, int budget, boolean tied, List<String> nodes) {
        maxUnavailable.put(app, budget);
        nodes.forEach(node -> replicas.add(new Replica(app, node, tied)));
    }

    void setBudget(String app, int budget) {
        maxUnavailable.put(app, budget);
    }

    /** Pods that were placed become ready, and others are placed, on the node that has the fewest. Returns whether any was. */
    boolean schedule(Collection<NodeState> nodes) {
        boolean busy = false;
        for (Replica replica : replicas) {
            if (replica.node.isEmpty()) {
                replica.node = nodes.stream()
                        .filter(node -> node.ready()
                                && !node.unschedulable()
                                && (replica.home.isEmpty() || replica.home.equals(node.name())))
                        .min(Comparator.comparing(
                                        (NodeState node) -> node.taints().size())
                                .thenComparing(node -> on(node.name()).count()))
                        .map(NodeState::name)
                        .orElse("");
                busy |= !replica.node.isEmpty();
            } else {
                busy |= !replica.ready;
                replica.ready = true;
            }
        }
        return busy;
    }

    boolean runsOn(String node) {
        return on(node).findAny().isPresent() || withBarePod.contains(node);
    }

    DrainProgress drain(Task.Drain task) {
        String node = task.node();
        Optional<String> protection = read(node, task.rules()).protectedPod();
        if (protection.isPresent()) {
            return new DrainProgress(DrainProgress.State.PROTECTED, protection.get(), List.of());
        }
        withBarePod.remove(node);
        for (Replica replica : on(node).toList()) {
            if (!replica.ready || budget(replica.app).allowed() > 0) {
                replica.node = "";
                replica.ready = false;
            } else {
                refusedOn.add(node);
            }
        }
        return undrainable.contains(node) || runsOn(node)
                ? new DrainProgress(DrainProgress.State.REFUSED, "in the way", List.of())
                : new DrainProgress(DrainProgress.State.EMPTY, "", List.of());
    }

    NodePods read(String node, DrainRules rules) {
        return new NodePods(
                on(node).collect(Collectors.toMap(
                        replica -> replica.app, replica -> replica.ready ? 1 : 0, Integer::sum)),
                Optional.of("pod debug has no controller").filter(why -> withBarePod.contains(node) && !rules.force()));
    }

    Map<String, DisruptionBudget> budgets() {
        return maxUnavailable.keySet().stream().collect(Collectors.toMap(app -> app, this::budget));
    }

    List<BlockedNode> blockedNodes(boolean onlyForGood) {
        return replicas.stream()
                .filter(replica -> replica.ready
                        && budget(replica.app).allowed() == 0
                        && (budget(replica.app).whole() || !onlyForGood))
                .map(replica -> new BlockedNode(replica.node, replica.app + "-pod", replica.app))
                .toList();
    }

    HookProgress run(Task.RunHook task) {
        if (jobs.stream().noneMatch(job -> job.name().equals(task.job()))) {
            if (!task.start()) {
                return HookProgress.SUCCEEDED;
            }
            jobs.add(new Job(task.job(), task.hook(), task.environment()));
        }
        String hook = task.hook().name();
        if (!hangingHooks.contains(hook)) {
            endedJobs.putIfAbsent(
                    task.job(),
                    failingHooks.contains(hook) ? HookProgress.failed("it exited with 1") : HookProgress.SUCCEEDED);
        }
        return endedJobs.getOrDefault(task.job(), HookProgress.RUNNING);
    }

    private DisruptionBudget budget(String app) {
        long down = replicas.stream()
                .filter(replica -> replica.app.equals(app) && !replica.ready)
                .count();
        return new DisruptionBudget(app, (int) Math.max(maxUnavailable.get(app) - down, 0), down == 0, true);
    }

    private Stream<Replica> on(String node) {
        return replicas.stream().filter(replica -> replica.node.equals(node));
    }
}
