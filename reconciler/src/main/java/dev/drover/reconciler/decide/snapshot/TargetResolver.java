package dev.drover.reconciler.decide.snapshot;

import dev.drover.model.change.Change;
import dev.drover.model.change.Difference;
import dev.drover.model.change.Disruption;
import dev.drover.model.effect.NodeConfig;
import dev.drover.model.effect.SecretVersion;
import dev.drover.model.kind.ConfigRepository;
import dev.drover.model.kind.PoolRollout;
import dev.drover.model.kind.PoolRolloutSpec;
import dev.drover.model.render.Rendered;
import dev.drover.policy.History;
import dev.drover.policy.Proposal;
import dev.drover.reconciler.effect.Inputs;
import dev.drover.reconciler.engine.Engine;
import dev.drover.reconciler.engine.NodeNeed;
import dev.drover.reconciler.engine.NodeProgress;
import dev.drover.reconciler.engine.Oversight;
import dev.drover.reconciler.engine.UpgradeStage;
import dev.drover.reconciler.state.Membership;
import dev.drover.reconciler.state.NodeState;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Works out, for one pass, which newer target each pool is asked to take. */
final class TargetResolver {
    private final Engine engine;
    private final Revisions revisions;
    private final Membership membership;
    private final Membership nextMembership;
    private final DisruptionCache withHead;
    private final MassRemoval removal;
    private final Inputs inputs;

    /** The second membership, the disruptions and the removal are those that the pending head would bring. */
    TargetResolver(
            Engine engine,
            Revisions revisions,
            Membership membership,
            Membership nextMembership,
            DisruptionCache withHead,
            MassRemoval removal,
            Inputs inputs) {
        this.withHead = withHead;
        this.removal = removal;
        this.engine = engine;
        this.revisions = revisions;
        this.membership = membership;
        this.nextMembership = nextMembership;
        this.inputs = inputs;
    }

    /** The flag says whether the pool has to keep an upgrade waiting, and so takes nothing new but a commit. */
    PoolSnapshot attachTo(PoolSnapshot pool, boolean blocksUpgrade) {
        Optional<Rendered> wanted = pool.rendered().value();
        if (wanted.isEmpty() || !knowsTarget(pool, wanted.get())) {
            return pool.withRequest(Optional.empty(), false);
        }

        // Where others' changes are not gated, one that is under way is recorded before the head is looked at.
        Optional<TargetRequest> underWay = pool.applied()
                .value()
                .filter(applied -> !blocksUpgrade)
                .flatMap(applied -> upgradeRequest(pool, applied)
                        .or(() -> rollsByItself(pool, applied)
                                ? Optional.of(request(pool, applied, false, 0))
                                : Optional.empty()));
        if (underWay.isPresent()) {
            return pool.withRequest(
                    underWay, revisions.pending().isEmpty() || (!pool.renders().differ() && movedIn(pool) == 0));
        }
        Optional<TargetRequest> request =
                wasReplacedInGit(pool, wanted.get()) ? Optional.empty() : requestFor(pool, wanted.get());
        return pool.withRequest(
                request.filter(asked -> !blocksUpgrade || asked.awaitsCommit() || mendsRollout(pool, asked)), true);
    }

    /** A written commit that is newer than the rollout which keeps the upgrade waiting. */
    private static boolean mendsRollout(PoolSnapshot pool, TargetRequest asked) {
        return asked.record().fromGit()
                && !pool.current()
                        .map(current -> current.spec().commit())
                        .equals(Optional.ofNullable(asked.record().spec().commit()));
    }

    /** An upgrade is a rollout of its own, which takes along whatever else the cluster's objects hold for the pool. */
    private Optional<TargetRequest> upgradeRequest(PoolSnapshot pool, Rendered applied) {
        if (!(pool.observation().upgrade() instanceof UpgradeStage.Rolling rolling)
                || pool.target().isEmpty()
                || pool.paused()
                || pool.observation().delivering()
                || !pool.renders().isSynced()) {
            return Optional.empty();
        }
        Predicate<PoolRollout> isThisUpgrade = rollout -> rollout.spec().to().equals(applied.name())
                && Optional.ofNullable(rollout.spec().upgrade())
                        .filter(upgrade -> upgrade.release().equals(rolling.release()))
                        .isPresent();
        if (pool.current().filter(isThisUpgrade).isPresent()) {
            return Optional.empty();
        }
        PoolRollout record = pool.history().held().filter(isThisUpgrade).orElseGet(() -> {
            PoolRollout fresh = newRecord(pool, applied, commit(pool, false), false);
            return fresh.with(fresh.spec().upgrading(new PoolRollout.Upgrade(rolling.release(), List.of())));
        });
        return Optional.of(request(pool, applied, record, false, 0));
    }

    private Optional<TargetRequest> requestFor(PoolSnapshot pool, Rendered target) {
        int movedIn = movedIn(pool);
        boolean first = pool.target().isEmpty();
        boolean fromHead = revisions.pending().isPresent()
                && ((first && !isWrittenPartOfCommit(pool))
                        || movedIn > 0
                        || pool.renders().differ()
                        || (removal.onlyPolicies() && !pool.nodes().isEmpty()));
        boolean asked = first
                ? fromHead || isWholeFirstTarget(target)
                : !target.name().equals(pool.target())
                        || fromHead
                        || hasPendingMove(pool)
                        || hasUnnamedChange(pool)
                        || hasFallenBehind(pool);
        return asked ? Optional.of(request(pool, target, fromHead, movedIn)) : Optional.empty();
    }

    /** Whether all that is pending is the rest of the commit that has already made this pool. */
    private boolean isWrittenPartOfCommit(PoolSnapshot pool) {
        return revisions.newer().isEmpty() && inputs.cluster().pool(pool.name()).isPresent();
    }

    /** How many nodes the pending commit moves into the pool. */
    private int movedIn(PoolSnapshot pool) {
        return revisions.pending().isPresent()
                ? nextMembership.nodesNotIn(membership, pool.name()).size()
                : 0;
    }

    /** Whether an applied commit that leaves the target's name as it is has yet to reach the nodes. */
    private boolean hasUnnamedChange(PoolSnapshot pool) {
        return pool.history()
                        .held()
                        .filter(held -> held.fromGit()
                                && !held.changesTarget()
                                && !held.spec().movesNodes())
                        .isPresent()
                && (revisions.applied().filter(applied -> !applied.complete()).isPresent()
                        || pool.observation().delivering()
                        || !pool.hasSettledOn(pool.target()));
    }

    /** Whether nodes lack the pool's target, and no rollout is left to bring it to them, as when one has been relabelled. */
    private static boolean hasFallenBehind(PoolSnapshot pool) {
        boolean askedBefore =
                pool.history().held().filter(held -> !held.changesTarget()).isPresent();
        return pool.needs()
                .filter(needs -> switch (needs.current().status().phase()) {
                    case SUCCEEDED ->
                        pool.nodes().stream()
                                .map(needs::of)
                                .anyMatch(need ->
                                        need == NodeNeed.UPDATE || (askedBefore && need == NodeNeed.WORKLOAD_CHECK));
                    case SUPERSEDED ->
                        !needs.current().status().progress().lost().isEmpty() || !pool.hasSettledOn(pool.target());
                    case HELD, PROGRESSING, FAILED -> false;
                })
                .isPresent();
    }

    private boolean rollsByItself(PoolSnapshot pool, Rendered rendered) {
        return engine.rollouts().followsObjectsUnasked(pool.name(), pool.observation(), inputs.cluster())
                && !pool.target().isEmpty()
                && pool.renders().isSynced()
                && (!rendered.name().equals(pool.target()) || (hasFallenBehind(pool) && !hasNodesOfOtherPools(pool)));
    }

    /** Without the head, the cluster's objects say nothing about a commit that was held before they were written. */
    private boolean knowsTarget(PoolSnapshot pool, Rendered wanted) {
        if (revisions.isPartlyWritten() && revisions.newer().isEmpty()) {
            return false;
        }
        // The applied commit may be older than what has gone ahead, and must not take that back.
        boolean isStillAskedFor = pool.history()
                .held()
                .filter(held -> held.spec().to().equals(wanted.name()))
                .isPresent();
        if (!pool.history().expedited().isEmpty()
                && !isStillAskedFor
                && (!revisions.isHeadInForce(inputs.source()) || guessesSecret(pool, wanted))) {
            return false;
        }
        return revisions.headKnown()
                || (inputs.source().fetch().isPresent()
                        && pool.history()
                                .held()
                                .filter(held ->
                                        held.fromGit() && !held.spec().to().equals(wanted.name()))
                                .isEmpty());
    }

    /** A missing Secret gives the value that Git's configs have in the cluster, which may be the one that was revoked ahead of them. */
    private boolean guessesSecret(PoolSnapshot pool, Rendered wanted) {
        List<SecretVersion> running = engine.effect(pool.target(), inputs.cluster()).stream()
                .flatMap(TargetResolver::secretVersions)
                .toList();
        return secretVersions(wanted.effect())
                .filter(guess ->
                        inputs.source().secrets().find(guess.reference()).isEmpty())
                .anyMatch(guess -> running.stream()
                        .anyMatch(value -> value.reference().equals(guess.reference()) && !value.equals(guess)));
    }

    private static Stream<SecretVersion> secretVersions(NodeConfig effect) {
        return effect.secretFiles().values().stream().flatMap(content -> content.secret().stream());
    }

    /** A bad head leaves the applied commit in force. But a target of that commit which Git has replaced since does not come back. */
    private boolean wasReplacedInGit(PoolSnapshot pool, Rendered target) {
        boolean badHead = revisions.newer().isEmpty()
                && inputs.source()
                        .head()
                        .filter(head -> !revisions.isApplied(head))
                        .isPresent();
        if (!badHead) {
            return false;
        }
        long current = pool.current().map(rollout -> rollout.spec().sequence()).orElse(0L);
        List<PoolRollout> asked = pool.history().rollouts().stream()
                .filter(rollout -> rollout.spec().sequence() > current)
                .toList();
        Predicate<PoolRollout> isForTarget = rollout -> rollout.spec().to().equals(target.name());
        return asked.stream().filter(PoolRollout::fromGit).anyMatch(isForTarget)
                && pool.history()
                        .newest()
                        .filter(PoolRollout::fromGit)
                        .filter(isForTarget.negate())
                        .isPresent();
    }

    /** A first target must be whole: on nodes that an earlier install set up, a part of it would undo the rest. */
    private boolean isWholeFirstTarget(Rendered target) {
        return inputs.cluster().repository().isPresent()
                ? revisions.applied().isPresent()
                : !target.sources().isEmpty();
    }

    /** Whether nodes that a written commit moved here still wait for their rollout. */
    private boolean hasPendingMove(PoolSnapshot pool) {
        return pool.hasUnadmittedMove() && hasNodesOfOtherPools(pool);
    }

    private boolean isApplied(PoolRollout rollout) {
        return revisions
                .applied()
                .filter(applied -> applied.commit().equals(rollout.spec().commit()))
                .isPresent();
    }

    private boolean hasNodesOfOtherPools(PoolSnapshot pool) {
        return nextNodes(pool).stream().anyMatch(node -> node.isNewTo(pool.name()) && !node.skipped());
    }

    private List<NodeProgress> nextNodes(PoolSnapshot pool) {
        List<NodeState> members = nextMembership.nodesOf(pool.name());
        return members.equals(membership.nodesOf(pool.name()))
                ? pool.nodes()
                : engine.observe(pool.name(), members, pool.history().current(), inputs)
                        .nodes();
    }

    private TargetRequest request(PoolSnapshot pool, Rendered target, boolean fromHead, int movedIn) {
        boolean moves = movedIn > 0 || hasNodesOfOtherPools(pool);
        PoolRollout record = pool.history()
                .held()
                .filter(held -> held.spec().to().equals(target.name())
                        && held.spec().upgrade() == null
                        && agreesOnMoves(held, moves, movedIn))
                .filter(held -> !fromHead
                        || pool.renders().unnamed().isEmpty()
                        || commit(pool, true)
                                .equals(Optional.ofNullable(held.spec().commit())))
                .or(() -> restAfterExpedite(pool, target, moves))
                .orElseGet(() -> newRecord(pool, target, commit(pool, fromHead), moves));
        return request(pool, target, record, fromHead, movedIn);
    }

    private TargetRequest request(
            PoolSnapshot pool, Rendered target, PoolRollout record, boolean fromHead, int movedIn) {
        List<NodeProgress> members = nextNodes(pool);
        List<NodeProgress> nodes =
                members.stream().filter(node -> !node.skipped()).toList();
        List<Difference> unnamed = fromHead ? pool.renders().unnamed() : List.of();
        DisruptionCache disruptions = fromHead ? withHead : pool.disruptions();
        // An estimate only spares a pool the pause. One that has it already is judged on what the engine then renders.
        Disruption estimate =
                nodes.isEmpty() || pool.observation().delivering() ? Disruption.NONE : disruptions.of(unnamed);
        Disruption disruption = nodes.stream()
                .map(node -> disruptions.of(node, target.name(), target.effect()))
                .reduce(estimate, Disruption::worst);
        Optional<NodeConfig> before = engine.effect(pool.target(), inputs.cluster());
        Change change =
                Change.between(before.orElse(NodeConfig.EMPTY), target.effect()).plus(unnamed);
        List<NodeProgress> settled =
                nodes.stream().filter(node -> node.isSettledIn(pool.name())).toList();
        boolean settledGoAhead =
                engine.rollouts().startsPickedNodes() && movedIn == 0 && record.changesTarget() && !settled.isEmpty();
        Disruption fromStart = settledGoAhead
                ? settled.stream()
                        .map(node -> disruptions.of(node, target.name(), target.effect()))
                        .reduce(Disruption.NONE, Disruption::worst)
                : disruption;
        Proposal proposal = new Proposal(
                record,
                change,
                before.isPresent() ? change.obstacles(engine.kind()) : List.of(),
                disruption,
                fromStart,
                fromHead ? removal.concerning(movedIn > 0) : Optional.empty());
        Oversight oversight = fromHead ? Oversight.FULL : engine.rollouts().oversight(record);
        int outdated = (int) nodes.stream()
                .filter(node -> !unnamed.isEmpty() || !node.hasVerified(target.name()))
                .count();
        int skipped = (int) members.stream()
                .filter(node -> node.skipped() && !node.hasVerified(target.name()))
                .count();
        return new TargetRequest(target, proposal, fromHead, oversight, members.size(), outdated, skipped, movedIn);
    }

    /** Whether the held rollout, which may be approved, still says what is asked as far as moving nodes goes. */
    private boolean agreesOnMoves(PoolRollout held, boolean moves, int movedIn) {
        if (movedIn > 0) {
            return held.spec().movesNodes() && held.fromGit();
        }
        return held.spec().movesNodes() ? moves || isApplied(held) || !held.fromGit() : !moves || held.changesTarget();
    }

    /** The commit that a request is recorded under. One that replaces a request from Git keeps that commit. */
    private Optional<String> commit(PoolSnapshot pool, boolean fromHead) {
        if (fromHead) {
            return revisions.pending().map(head -> head.commit().sha());
        }
        // With the ConfigRepository gone, the history still knows the commit.
        return revisions
                .applied()
                .map(ConfigRepository.Applied::commit)
                .or(() -> lastFromGit(pool).map(earlier -> earlier.spec().commit()))
                .filter(applied -> isStillBeingWritten(pool)
                        || engine.rollouts().carriesAppliedCommit(pool.history(), pool.current(), pool.observation()));
    }

    /** The applied commit's target can change meanwhile, with a Secret. It is that commit's all the same. */
    private boolean isStillBeingWritten(PoolSnapshot pool) {
        return revisions.applied().filter(applied -> !applied.complete()).isPresent()
                && !pool.renders().isSynced();
    }

    /** What has not gone ahead is asked for again, with all that was decided on it and the time that it has waited. */
    private Optional<PoolRollout> restAfterExpedite(PoolSnapshot pool, Rendered target, boolean moves) {
        History history = pool.history();
        return history.rollouts().stream()
                .filter(rollout -> !rollout.isExpedited())
                .reduce((earlier, later) -> later)
                .filter(whole -> whole.spec().to().equals(target.name()) && history.madeWayForExpedited(whole))
                .map(whole -> PoolRollout.requested(
                        PoolRolloutSpec.of(
                                        pool.name(),
                                        pool.nextSequence(inputs.cluster()),
                                        whole.spec().commit(),
                                        pool.target(),
                                        target.name(),
                                        moves)
                                .approved(whole.spec().approval())
                                .overridden(whole.spec().override()),
                        whole.status().request()));
    }

    private PoolRollout newRecord(PoolSnapshot pool, Rendered target, Optional<String> commit, boolean moves) {
        PoolRolloutSpec spec = PoolRolloutSpec.of(
                pool.name(),
                pool.nextSequence(inputs.cluster()),
                commit.orElse(null),
                pool.target().isEmpty() ? null : pool.target(),
                target.name(),
                moves);
        PoolRollout.Request request = pool.gate().request(target.name(), pool.history(), inputs.now());
        // Whoever approved the commit has not approved a Secret's value that came later.
        boolean rotates = engine.effect(pool.target(), inputs.cluster())
                .filter(before ->
                        !Change.between(before, target.effect()).rotations().isEmpty())
                .isPresent();
        return lastFromGit(pool)
                .filter(earlier -> engine.rollouts().keepsDecisions()
                        && !rotates
                        && commit.equals(Optional.ofNullable(earlier.spec().commit())))
                .map(earlier -> PoolRollout.requested(
                        spec.approved(earlier.spec().approval())
                                .overridden(
                                        earlier.admitted()
                                                ? null
                                                : earlier.spec().override()),
                        earlier.admitted() || request.flapping()
                                ? request
                                : earlier.status().request()))
                .orElseGet(() -> PoolRollout.requested(spec, request));
    }

    private static Optional<PoolRollout> lastFromGit(PoolSnapshot pool) {
        return pool.history().rollouts().stream().filter(PoolRollout::fromGit).reduce((earlier, later) -> later);
    }
}
