package dev.drover.reconciler.forge.review;

import dev.drover.model.config.Repository;
import dev.drover.model.secret.Secrecy;
import dev.drover.reconciler.engine.Engine;
import dev.drover.reconciler.plan.ChangePlanner;
import dev.drover.reconciler.source.RevisionReader;
import dev.drover.reconciler.source.access.AccessException;
import dev.drover.reconciler.source.access.AccessException.Reason;
import dev.drover.reconciler.source.git.Mirror;
import dev.drover.reconciler.state.ClusterState;
import dev.drover.reconciler.state.Revision;
import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.revwalk.RevCommit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Fetches a pull request into a mirror of its own, merges it there, and plans the result, all in this process. */
public final class InProcessPlanner implements ReviewPlanner {
    private static final Logger LOG = LoggerFactory.getLogger(InProcessPlanner.class);
    private static final String LAST_GOOD_REF = "refs/drover/last-good";

    /** What the pull requests of one base share. */
    private record Prepared(
            ReviewRequest.Base base, MergeBaseFetcher forkPoints, TrialMerge merge, Repository lastGood) {}

    private final Mirror mirror;
    private final RevisionReader revisions;
    private final Engine engine;
    private @Nullable Prepared prepared;

    public InProcessPlanner(Mirror mirror, Engine engine) {
        this.mirror = mirror;
        this.revisions = new RevisionReader(mirror, engine.kind());
        this.engine = engine;
    }

    @Override
    public Review plan(ReviewRequest reviewRequest, ClusterState cluster) throws AccessException {
        return plan(reviewRequest, () -> {}, () -> cluster);
    }

    /**
     * @param started runs before the first byte of the pull request is read; what fails until then is not its fault
     * @param cluster is asked only if the config changes
     */
    Review plan(ReviewRequest reviewRequest, Runnable started, Supplier<ClusterState> cluster) throws AccessException {
        try {
            Prepared base = prepare(reviewRequest.base());
            started.run();
            return review(reviewRequest, base, cluster);
        } catch (IOException e) {
            throw AccessException.local("merge it", e);
        }
    }

    private Prepared prepare(ReviewRequest.Base base) throws AccessException, IOException {
        if (mirror.emptyIfBloated() || prepared == null || !prepared.base().equals(base)) {
            prepared = null;
            ObjectId commit = ObjectId.fromString(base.commit());
            mirror.fetch(base.remote(), base.ref());
            if (!mirror.has(commit)) {
                throw new AccessException(Reason.COMMIT_NOT_FOUND, base.ref() + " has moved on from " + base.commit());
            }
            TrialMerge merge = new TrialMerge(revisions, base.spec().path(), commit);
            prepared = new Prepared(base, new MergeBaseFetcher(mirror, base), merge, lastGood(base, merge));
        }
        return prepared;
    }

    private Repository lastGood(ReviewRequest.Base base, TrialMerge merge) throws AccessException, IOException {
        Revision.Commit commit = base.lastGood();
        if (commit == null) {
            return Repository.EMPTY;
        }
        if (commit.is(base.commit(), base.spec().path()) && merge.baseConfig().isPresent()) {
            return merge.baseConfig().get();
        }
        ObjectId id = ObjectId.fromString(commit.sha());
        if (!mirror.has(id)) {
            try {
                mirror.fetch(base.remote(), id, LAST_GOOD_REF);
            } catch (AccessException e) {
                // A force-push took it away. That must not hold up the pull request that mends the branch.
                LOG.debug("cannot fetch the applied commit {}: {}", commit.sha(), e.getMessage());
                return Repository.EMPTY;
            }
        }
        return revisions.loadApplied(id, commit.path()) instanceof Revision.Valid valid
                ? valid.repository()
                : Repository.EMPTY;
    }

    private Review review(ReviewRequest reviewRequest, Prepared base, Supplier<ClusterState> cluster)
            throws AccessException, IOException {
        try {
            List<RevCommit> forkPoints = base.forkPoints().fetch(reviewRequest);
            MergeResult merged = base.merge().of(ObjectId.fromString(reviewRequest.head()), forkPoints);
            if (merged instanceof MergeResult.Loaded loaded) {
                return Review.of(ChangePlanner.against(
                        engine,
                        cluster.get(),
                        reviewRequest.blocked(),
                        base.lastGood(),
                        loaded.repository(),
                        reviewRequest.now(),
                        Secrecy.HIDE));
            }
            if (merged instanceof MergeResult.Conflicting conflicting) {
                return Review.conflicting(conflicting.files());
            }
            return merged instanceof MergeResult.Unreadable unreadable
                    ? Review.unreadable(unreadable.why())
                    : Review.untouched();
        } catch (AccessException e) {
            if (e.reason() == Reason.TOO_LARGE) {
                return Review.unreadable(e.outcome().message());
            }
            throw e;
        } catch (RuntimeException | StackOverflowError e) {
            LOG.error("cannot plan {}", reviewRequest.ref(), e);
            return Review.unreadable("Drover failed on it; the reconciler's log has the cause");
        }
    }
}
