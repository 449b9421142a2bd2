package dev.drover.reconciler.decide.schedule;

import dev.drover.model.change.Disruption;
import dev.drover.model.kind.PoolRollout;
import dev.drover.model.kind.RolloutPolicy;
import dev.drover.policy.CanaryRule;
import dev.drover.policy.NodeStart;
import dev.drover.policy.Rule;
import dev.drover.policy.Verdict;
import dev.drover.reconciler.decide.admit.CommitAdmission;
import dev.drover.reconciler.decide.admit.PoolAdmission;
import dev.drover.reconciler.decide.admit.PoolGate;
import dev.drover.reconciler.decide.snapshot.NodeNeeds;
import dev.drover.reconciler.decide.snapshot.PoolSnapshot;
import dev.drover.reconciler.decide.snapshot.RolloutGoal;
import dev.drover.reconciler.decide.snapshot.RolloutProgress;
import dev.drover.reconciler.effect.Inputs;
import dev.drover.reconciler.engine.Dispatch;
import dev.drover.reconciler.engine.NodeNeed;
import dev.drover.reconciler.engine.NodeProgress;
import dev.drover.reconciler.state.Pause;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** Whether one more node of a pool may start, apart from a free slot. It counts the starts of one pass as they come. */
final class StartRules {
    /**
     * Candidates of one group get the same answer from the pool's rules, until another node has started.
     *
     * @param again whether this rollout has started it before
     * @param awaitsNewer whether a target that is not admitted yet is the one for this node
     * @param arrivedAt when it came to the pool, if the rollout was asked for without it
     * @param fallsBack whether it joins on the last good config instead of the target
     */
    private record CandidateGroup(
            Disruption disruption,
            boolean joins,
            boolean fallsBack,
            boolean again,
            boolean awaitsNewer,
            Optional<Instant> arrivedAt) {
        static final CandidateGroup PLAIN =
                new CandidateGroup(Disruption.NONE, false, false, false, false, Optional.empty());
    }

    private final PoolAdmission admission;
    private final PoolSnapshot pool;
    private final PoolGate gate;
    private final NodeNeeds needs;
    private final PoolRollout rollout;
    private final RolloutGoal goal;
    private final CommitAdmission commit;
    private final FleetLimits limits;
    private final Inputs inputs;
    private final Map<CandidateGroup, Verdict> answered = new HashMap<>();
    private final int startedBefore;
    private final int verified;
    private final int waveSize;
    private int started;

    StartRules(
            PoolAdmission admission,
            NodeNeeds needs,
            PoolRollout rollout,
            CommitAdmission commit,
            FleetLimits limits,
            Inputs inputs) {
        this.admission = admission;
        this.pool = admission.pool();
        // A commit that lifts a pause does so when it is written, and one that sets a pause does so at once.
        boolean paused = pool.paused()
                || inputs.cluster()
                        .pool(pool.name())
                        .filter(live -> Pause.of(live).deliberate())
                        .isPresent();
        this.gate = admission.gate().with(admission.gate().situation().withPaused(paused));
        this.needs = needs;
        this.rollout = rollout;
        this.goal = new RolloutGoal(rollout);
        this.commit = commit;
        this.limits = limits;
        this.inputs = inputs;
        this.startedBefore = (int) goal.started(pool.nodes()).count();
        this.verified = (int) goal.started(pool.nodes()).filter(goal::isMetBy).count();
        this.waveSize = CanaryRule.waveSize(pool.policy(), pool.history(), rollout, verified);
        this.started = startedBefore;
    }

    boolean isPaused() {
        return gate.situation().paused();
    }

    /** Whether the pool's own rules let the node start, or will as soon as its health checks have answered. */
    boolean mayStartSoon(Dispatch.Start candidate) {
        Verdict verdict = answered.computeIfAbsent(groupOf(candidate), this::ofPool);
        return verdict.admits() || verdict.isHeldBy(Rule.CHECKING);
    }

    boolean fitsWave(Dispatch.Start candidate) {
        return started - verified < waveSize || candidate.joins() || goal.hasStarted(candidate.node());
    }

    /** The limits across pools hold only a node that has a slot in its own pool. */
    Verdict judge(Dispatch.Start candidate, boolean hasSlot) {
        CandidateGroup group = groupOf(candidate);
        Verdict own = answered.computeIfAbsent(group, this::ofPool)
                .then(() -> hasSlot ? limits.majority(candidate) : Verdict.admit());
        boolean wantsTurn = group.disruption.drains() && ((own.admits() && hasSlot) || own.isHeldBy(Rule.CHECKING));
        Verdict shared = hasSlot || wantsTurn ? limits.sharedLimits(pool.name(), candidate) : Verdict.admit();
        // A pool that has no room must not keep out the one whose fix would make room.
        if (wantsTurn && shared.admits()) {
            limits.claimTurn(pool.name());
        }
        boolean needsTurn = group.disruption.drains() && !pool.isDisrupting(candidate.node(), inputs.now());
        return own.then(() -> needsTurn ? limits.turn(pool.name()) : Verdict.admit())
                .then(() -> hasSlot ? shared : Verdict.admit());
    }

    void take(Dispatch.Start start) {
        CandidateGroup group = groupOf(start);
        limits.take(pool.name(), start);
        started += group.joins || group.again ? 0 : 1;
        answered.clear();
    }

    /** How many nodes may have started in all, while canaries limit that. */
    OptionalInt canaryAllowance() {
        return pool.policy().canaries().stream()
                .mapToInt(RolloutPolicy.Canary::nodes)
                .filter(nodes -> nodes >= startedBefore
                        && judgeNode(CandidateGroup.PLAIN, nodes).isHeldBy(Rule.CANARY))
                .min();
    }

    private Verdict ofPool(CandidateGroup group) {
        if (!commit.written()) {
            return commit.untilWritten();
        }
        if (group.fallsBack) {
            return gate.judgeJoiner();
        }
        if (rollout.isReboot()) {
            return RebootOrder.judge(admission, rollout).then(() -> judgeNode(group, started));
        }
        if (group.awaitsNewer || hasLostItsTarget() || admission.supersedesCurrent(commit, group.joins)) {
            return Verdict.Hold.open(
                    Rule.NEWER_TARGET, "nodes would have to be updated twice", "see: drover status " + pool.name());
        }
        return group.joins ? gate.judgeJoiner() : judgeNode(group, started).then(this::ofEngine);
    }

    /** An engine that follows the cluster's objects cannot go on with a rollout once a newer commit's are written. */
    private boolean hasLostItsTarget() {
        return needs.semantics().holdsByPausing()
                && pool.request()
                        .filter(asked -> asked.gated()
                                && !asked.awaitsCommit()
                                && asked.record().changesTarget())
                        .isPresent();
    }

    private Verdict judgeNode(CandidateGroup group, int nodesBefore) {
        return gate.judgeNode(new NodeStart(
                rollout,
                group.disruption,
                nodesBefore,
                group.again,
                group.arrivedAt,
                limits.firstNodeOf(pool.name()),
                rollout.isReboot() ? List.of() : limits.firstNodesBeside(pool.name())));
    }

    private Verdict ofEngine() {
        return needs.semantics()
                .threatToMajority(
                        pool.pool(),
                        pool.nodes().stream().map(NodeProgress::node).toList(),
                        inputs.cluster())
                .<Verdict>map(threat -> Verdict.Hold.open(Rule.MAJORITY, threat, "lower the pool's maxUnavailable"))
                .orElse(Verdict.admit());
    }

    private CandidateGroup groupOf(Dispatch.Start candidate) {
        NodeProgress node = candidate.node();
        boolean again = goal.hasStarted(node);
        if (rollout.isReboot()) {
            return new CandidateGroup(candidate.disruption(), false, false, again, false, Optional.empty());
        }
        boolean awaitsMove = node.isNewTo(pool.name())
                && pool.hasUnadmittedMove()
                && (pool.request().isPresent() || !pool.isTargetKnown());

        return new CandidateGroup(
                candidate.disruption(),
                candidate.joins(),
                !candidate.config().equals(rollout.spec().to()),
                again,
                awaitsMove || needs.of(node) == NodeNeed.KEEP,
                again || candidate.joins() ? Optional.empty() : RolloutProgress.lateArrival(rollout, node));
    }
}
