package dev.drover.reconciler.forge.review;

import dev.drover.kube.ApiException;
import dev.drover.model.kind.BlockedNode;
import dev.drover.reconciler.source.access.AccessException;
import dev.drover.reconciler.state.ClusterState;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells another planner which nodes a PodDisruptionBudget would hold up. It asks once for each batch of reviews. */
public final class BudgetAwarePlanner implements ReviewPlanner {
    private static final Logger LOG = LoggerFactory.getLogger(BudgetAwarePlanner.class);

    private final ReviewPlanner planner;
    private final Supplier<List<BlockedNode>> lookUp;
    private @Nullable List<BlockedNode> blocked;

    public BudgetAwarePlanner(ReviewPlanner planner, Supplier<List<BlockedNode>> lookUp) {
        this.planner = planner;
        this.lookUp = lookUp;
    }

    @Override
    public Review plan(ReviewRequest request, ClusterState cluster) throws AccessException {
        return planner.plan(
                new ReviewRequest(request.ref(), request.head(), request.base(), request.now(), blocked()), cluster);
    }

    @Override
    public void release() {
        blocked = null;
        planner.release();
    }

    @Override
    public void close() {
        planner.close();
    }

    private List<BlockedNode> blocked() {
        if (blocked == null) {
            try {
                blocked = lookUp.get();
            } catch (ApiException e) {
                LOG.warn("Plans will not say which nodes a budget blocks: {}", e.text());
                blocked = List.of();
            }
        }
        return blocked;
    }
}
