package dev.drover.reconciler.forge.review;

import dev.drover.reconciler.source.access.AccessException;
import dev.drover.reconciler.state.ClusterState;

/** Works out the reviews of pull requests, one at a time. */
public interface ReviewPlanner extends AutoCloseable {
    /** Throws only for a fault that is not the pull request's, and may pass. */
    Review plan(ReviewRequest reviewRequest, ClusterState cluster) throws AccessException;

    /** There is nothing more to do for now. */
    default void release() {}

    @Override
    default void close() {}
}
