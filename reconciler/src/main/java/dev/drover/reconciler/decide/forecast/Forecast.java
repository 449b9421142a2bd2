package dev.drover.reconciler.decide.forecast;

import dev.drover.model.change.Change;
import dev.drover.model.change.Difference;
import dev.drover.model.change.Disruption;
import dev.drover.model.change.DisruptionPolicy;
import dev.drover.model.effect.NodeConfig;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What a proposed change would do to this cluster, together with whatever earlier commits still wait there.
 *
 * @param pools only those that it affects
 * @param refusal why it could not be applied at all
 * @param disruptionPolicy the one that would be in force
 */
public record Forecast(List<PoolForecast> pools, Optional<String> refusal, DisruptionPolicy disruptionPolicy) {

    /**
     * One pool.
     *
     * @param before the pool's render with the base, the cluster's other configs included
     * @param unnamed what else the nodes would be updated for
     * @param disruption the worst that any node needs, from what it runs now
     * @param nodes how many nodes would be updated
     * @param movedIn the nodes that would come from other pools
     * @param atATime the most of them that would be out together
     * @param toDrain those of them that would be drained
     * @param prediction what the rules say, leaving out settle and the checks that are asked at the time
     * @param earlier the held commit that it would wait behind, or take along
     * @param wholeChange from the config that the pool follows now, so with the earlier commit's part
     * @param earliestStart empty when more than time is needed
     * @param duration estimated from the pool's past rollouts, if there are any like it
     * @param expeditable the change's configs that could go ahead of its hold without a drain
     */
    public record PoolForecast(
            String pool,
            NodeConfig before,
            NodeConfig after,
            List<Difference> unnamed,
            Disruption disruption,
            int nodes,
            int atATime,
            Set<String> toDrain,
            List<String> movedIn,
            Prediction prediction,
            Optional<String> earlier,
            Change wholeChange,
            Optional<Instant> earliestStart,
            Optional<Duration> duration,
            List<String> expeditable) {}
}
