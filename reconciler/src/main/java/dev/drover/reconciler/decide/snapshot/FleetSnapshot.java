package dev.drover.reconciler.decide.snapshot;

import dev.drover.model.config.Repository;
import dev.drover.model.kind.ChangeSummary;
import dev.drover.model.plan.ChangeSummaries;
import dev.drover.policy.Verdict;
import dev.drover.reconciler.state.Membership;
import dev.drover.reconciler.state.Outcome;
import dev.drover.reconciler.state.Revision;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What is asked of each pool, and where it stands.
 *
 * @param revisions without the head if that was refused
 * @param refusal why a valid head cannot be applied to this cluster
 * @param desired the cluster with the pending head, or else the applied commit
 * @param membership by the pools that are in the cluster now
 * @param nextMembership by the desired pools
 * @param upgradeBlocks by pool, why a cluster upgrade must not reach it yet
 */
public record FleetSnapshot(
        Revisions revisions,
        Optional<Outcome> refusal,
        DesiredObjects desired,
        Membership membership,
        List<PoolSnapshot> pools,

        Membership nextMembership,
        MassRemoval removal,
        Map<String, Verdict.Hold> upgradeBlocks,
        boolean observeOnly) {

    public FleetSnapshot refused(Outcome why) {
        return new FleetSnapshot(
                revisions,
                Optional.of(why),
                desired,
                membership,
                pools,
                nextMembership,
                removal,
                upgradeBlocks,
                observeOnly);
    }

    /** Whether the pending head removes a great deal, and no one has said yet that this is meant. */
    public boolean hasUnapprovedRemoval() {
        return removal.any()
                && (affected().isEmpty()
                        || affected().stream()
                                .map(pool -> pool.request().orElseThrow().proposal())
                                .anyMatch(proposal -> proposal.removal().isPresent() && !proposal.approved()));
    }

    /** What the request changes, for people. */
    public ChangeSummary summarize(TargetRequest request) {
        Optional<Revision.Commit> commit = Stream.concat(revisions.pending().stream(), revisions.base().stream())
                .map(Revision::commit)
                .filter(found -> found.sha().equals(request.record().spec().commit()))
                // A rotation is recorded under the applied commit, but is not the doing of its author.
                .filter(found -> !request.proposal().change().onlyRotatesSecrets())
                .findFirst();
        return ChangeSummaries.of(
                commit.map(Revision.Commit::author).orElse(""),
                commit.map(Revision.Commit::subject).orElse(""),
                desired.disruptionPolicy().impact(request.proposal().change()),
                revisions.base().map(Revision.Valid::repository).orElse(Repository.EMPTY),
                revisions.pending().map(Revision.Valid::repository).orElse(Repository.EMPTY));
    }

    public boolean gainsNodes(String pool) {
        return !nextMembership.nodesNotIn(membership, pool).isEmpty();
    }

    public boolean losesNodes(String pool) {
        return !membership.nodesNotIn(nextMembership, pool).isEmpty();
    }

    /** The pools that the pending head affects. */
    public List<PoolSnapshot> affected() {
        return pools.stream().filter(PoolSnapshot::awaitsCommit).toList();
    }
}
