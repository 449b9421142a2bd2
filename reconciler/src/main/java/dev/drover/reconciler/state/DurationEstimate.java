package dev.drover.reconciler.state;

import dev.drover.model.change.Disruption;
import dev.drover.model.kind.MaxUnavailable;
import dev.drover.model.kind.PoolRollout;
import dev.drover.model.kind.PoolRolloutStatus;
import dev.drover.policy.History;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** How long a rollout will take, by the pool's own history. */
public final class DurationEstimate {
    private static final int ROLLOUTS_TO_AVERAGE = 5;

    private DurationEstimate() {}

    /** The median time of one batch of nodes in the last few like rollouts, times the batches to come. */
    public static Optional<Duration> of(
            History history, MaxUnavailable batch, Disruption disruption, int outdated, int poolSize) {
        List<Duration> past = new ArrayList<>();
        for (PoolRollout rollout : history.rollouts()) {
            PoolRolloutStatus status = rollout.status();
            int nodes = status.progress().nodes();
            if (status.phase() == PoolRollout.Phase.SUCCEEDED
                    && status.startedAt() != null
                    && status.finishedAt() != null
                    && nodes > 0
                    && rollout.fromGit()
                    && status.disruption().drains() == disruption.drains()) {
                past.add(Duration.between(status.startedAt(), status.finishedAt())
                        .dividedBy(batches(nodes, batch.of(nodes))));
            }
        }
        List<Duration> recent = past.stream()
                .skip(Math.max(past.size() - ROLLOUTS_TO_AVERAGE, 0))
                .sorted()
                .toList();
        return recent.isEmpty()
                ? Optional.empty()
                : Optional.of(recent.get((recent.size() - 1) / 2).multipliedBy(batches(outdated, batch.of(poolSize))));
    }

    private static int batches(int nodes, int size) {
        return (nodes + size - 1) / size;
    }
}
