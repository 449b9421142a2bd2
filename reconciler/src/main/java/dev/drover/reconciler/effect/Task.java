package dev.drover.reconciler.effect;

import dev.drover.model.config.Repository;
import dev.drover.model.config.UnappliedObject;
import dev.drover.model.kind.BlockedNode;
import dev.drover.model.kind.Hook;
import dev.drover.model.kind.RolloutPolicy;
import dev.drover.policy.DrainRules;
import dev.drover.reconciler.state.DisruptionBudget;
import dev.drover.reconciler.state.NodePods;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Slow work that a decision wants done. It runs beside the loop, again and again for as long as each pass asks for it,
 * and later passes see its newest result. A result is forgotten once its task is no longer asked for.
 *
 * @param <R> the type of its result
 */
public sealed interface Task<R> {
    /** Has a method for each kind of task, so that the compiler demands a handler for a new one. */
    interface Visitor<T> {
        T drain(Drain task);

        T workloadCheck(WorkloadCheck task);

        T readPods(ReadPods task);

        T readBudgets(ReadBudgets task);

        T readKuredLocks(ReadKuredLocks task);

        T findBlockedNodes(FindBlockedNodes task);

        T runHook(RunHook task);

        T healthQuery(HealthQuery task);

        T requiredStatus(RequiredStatus task);

        T objectMatch(ObjectMatch task);

        T readCommit(ReadCommit task);
    }

    <T> T accept(Visitor<T> visitor);

    /** One round of evictions. */
    record Drain(String node, String request, DrainRules rules) implements Task<DrainProgress> {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.drain(this);
        }
    }

    /** What a drain of the node would meet. A new attempt of the node gets a new answer. */
    record ReadPods(String node, String attempt, DrainRules rules) implements Task<Reading<NodePods>> {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.readPods(this);
        }
    }

    /**
     * Every PodDisruptionBudget, by name.
     *
     * @param after describes the drains under way, so that no answer is older than their last known eviction
     */
    record ReadBudgets(List<String> after) implements Task<Reading<Map<String, DisruptionBudget>>> {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.readBudgets(this);
        }
    }

    /** The nodes that hold kured's lock. */
    record ReadKuredLocks() implements Task<Reading<Set<String>>> {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.readKuredLocks(this);
        }
    }

    /** The nodes that a budget would hold up now. With the flag, only by budgets whose pods are all healthy. */
    record FindBlockedNodes(boolean onlyForGood) implements Task<Reading<List<BlockedNode>>> {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.findBlockedNodes(this);
        }
    }

    /**
     * Follows a hook's Job to its end.
     *
     * @param start false to only wait for a Job that may have been made
     */
    record RunHook(String job, Hook hook, Map<String, String> environment, boolean start)
            implements Task<HookProgress> {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.runHook(this);
        }
    }

    /** Passes if a drain would evict no pod from the node. */
    record WorkloadCheck(String node, String uid) implements Task<Result> {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.workloadCheck(this);
        }
    }

    /**
     * Passes on an empty result.
     *
     * @param notBefore sets this query apart from earlier ones, so that no node starts on an answer older than the last node's update
     */
    record HealthQuery(RolloutPolicy.HealthCheck check, Instant notBefore) implements Task<Result> {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.healthQuery(this);
        }
    }

    /** Passes if the context has been green for that long on any commit from the last change of this cluster's config to the head. */
    record RequiredStatus(String context, String head, Duration greenFor) implements Task<Result> {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.requiredStatus(this);
        }
    }

    /** Passes if the cluster has this object as Git has it. */
    record ObjectMatch(UnappliedObject object) implements Task<Result> {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.objectMatch(this);
        }
    }

    /** Loads an earlier commit. The result is empty while it cannot be read. */
    record ReadCommit(String sha, String path) implements Task<Optional<Repository>> {
        @Override
        public <T> T accept(Visitor<T> visitor) {
            return visitor.readCommit(this);
        }
    }

    /** The detail says what is in the way, such as a pod and its PodDisruptionBudget. */
    record Result(boolean passed, String detail) {}
}
