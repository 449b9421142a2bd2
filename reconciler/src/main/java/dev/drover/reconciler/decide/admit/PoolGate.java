package dev.drover.reconciler.decide.admit;

import dev.drover.policy.Gate;
import dev.drover.policy.NodeStart;
import dev.drover.policy.Rule;
import dev.drover.policy.Situation;
import dev.drover.policy.Verdict;
import dev.drover.reconciler.decide.snapshot.FleetSnapshot;
import dev.drover.reconciler.decide.snapshot.PoolSnapshot;
import dev.drover.reconciler.decide.snapshot.TargetRequest;
import dev.drover.reconciler.effect.Inputs;
import java.time.Instant;
import java.util.List;

/** The one place where the policy is asked about a pool of the cluster. */
public record PoolGate(PoolSnapshot pool, Gate rules, Situation situation) {
    /**
     * The policy's answers to the pool's request. Both admit when there is none.
     *
     * @param onCommit whether the head's objects may be written, as far as this pool goes
     * @param onRollout whether the pool may take the target
     */
    public record Answers(PoolGate gate, Verdict onCommit, Verdict onRollout) {}

    public static PoolGate of(PoolSnapshot pool, FleetSnapshot fleet, Inputs inputs) {
        List<Situation.OtherPool> others = fleet.pools().stream()
                // A pool that the commit removes will never finish, and must not keep that commit out.
                .filter(other -> !other.name().equals(pool.name())
                        && fleet.desired().pools().containsKey(other.name()))
                .map(PoolSnapshot::asOther)
                .toList();
        return new PoolGate(
                pool,
                pool.gate(),
                new Situation(
                        inputs.now(),
                        pool.history(),
                        pool.paused(),
                        others,
                        ExternalChecks.health(pool, inputs),
                        ExternalChecks.statuses(pool, fleet, inputs),
                        // The upgrade waits for a pool whose objects are being changed, so what mends them cannot wait
                        // for the upgrade.
                        pool.observation()
                                .upgrade()
                                .awaited()
                                .filter(why -> !pool.observation().delivering())));
    }

    /** What no time and no approval can lift. */
    static Verdict denial(PoolSnapshot pool) {
        return pool.request()
                .map(TargetRequest::proposal)
                .map(proposal -> pool.gate().deny(proposal.change(), proposal.obstacles()))
                .orElse(Verdict.admit());
    }

    public Answers judgeRequest() {
        return pool.request()
                .map(request -> new Answers(
                        this,
                        request.awaitsCommit() ? rules.commit(request.proposal(), situation) : Verdict.admit(),
                        switch (request.oversight()) {
                            case FULL -> rules.admit(request.proposal(), situation);
                            case LOOPS_ONLY -> rules.admitUnlessFlapping(request.proposal(), situation);
                            case NONE -> Verdict.admit();
                        }))
                .orElseGet(() -> new Answers(this, Verdict.admit(), Verdict.admit()));
    }

    /** The rules that an upgrade takes this request past. */
    public List<Rule> skippedByUpgrade(TargetRequest request) {
        return request.record().fromGit() ? rules.skippedByUpgrade(request.proposal(), situation) : List.of();
    }

    Verdict judgeExpedited(TargetRequest request) {
        return rules.admit(request.proposal(), situation);
    }

    public Verdict judgeNode(NodeStart start) {
        return rules.start(start, situation);
    }

    public Verdict judgeJoiner() {
        return rules.join(situation);
    }

    /** What the rules would say to the request at that time, if every health check passed. */
    public Verdict predictAt(Instant time) {
        return pool.request()
                .map(request ->
                        rules.admit(request.proposal(), situation.at(time).assumingHealthy(rules.policy())))
                .orElse(Verdict.admit());
    }

    public Verdict predictAfterSettling() {
        return predictAt(situation.now().plus(rules.policy().settle()));
    }

    public PoolGate with(Gate otherRules) {
        return new PoolGate(pool, otherRules, situation);
    }

    public PoolGate with(Situation other) {
        return new PoolGate(pool, rules, other);
    }
}
