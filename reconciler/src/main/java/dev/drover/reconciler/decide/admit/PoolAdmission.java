package dev.drover.reconciler.decide.admit;

import dev.drover.model.kind.PoolRollout;
import dev.drover.model.render.Rendered;
import dev.drover.policy.Rule;
import dev.drover.policy.Verdict;
import dev.drover.reconciler.decide.snapshot.PoolSnapshot;
import dev.drover.reconciler.decide.snapshot.TargetRequest;
import dev.drover.reconciler.effect.Inputs;
import dev.drover.reconciler.engine.Engine;
import dev.drover.reconciler.engine.Readiness;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The answer to one pool's request.
 *
 * @param policy what the rules say; an admission if there is no request
 * @param verdict the same, unless the pool still waits for the commit's objects or for its engine
 */
public record PoolAdmission(PoolGate gate, Verdict policy, Verdict verdict, ExpediteAdmission expedite) {
    public static PoolAdmission decide(PoolGate.Answers answers, CommitAdmission commit, Engine engine, Inputs inputs) {
        Verdict policy = answers.onCommit().then(answers::onRollout).alongWith(Stream.of(answers.onRollout()));
        Verdict verdict = answers.gate()
                .pool()
                .request()
                .map(request -> policy.then(() -> inCluster(request, commit))
                        .then(() -> ready(engine.readiness(request.target(), inputs))))
                .orElse(policy);
        return new PoolAdmission(answers.gate(), policy, verdict, ExpediteAdmission.NONE);
    }

    public PoolAdmission with(ExpediteAdmission decided) {
        return new PoolAdmission(gate, policy, verdict, decided);
    }

    public PoolSnapshot pool() {
        return gate.pool();
    }

    /** Whether the request is admitted in this pass. It must be on record first, and the rollout before it up to date. */
    public boolean admitsNow() {
        return verdict.admits()
                && pool().isPhaseStored()
                && pool().request().filter(TargetRequest::recorded).isPresent();
    }

    /** The target that only waits for its objects or its engine. */
    public Optional<Rendered> upcoming() {
        return pool().request()
                .filter(request -> policy.admits() && !request.awaitsCommit())
                .or(expedite::upcoming)
                .map(TargetRequest::target);
    }

    /** Whether a node that started on the present target now would most likely have to go again. */
    public boolean supersedesCurrent(CommitAdmission commit, boolean joiner) {
        // The held rest follows an urgent fix, and must not keep it back while it settles.
        if (pool().current().filter(PoolRollout::isExpedited).isPresent() && policy.isHeldBy(Rule.SETTLE)) {
            return false;
        }
        // A revert may wait for weeks, and a new node is better off with a verified config than with none.
        boolean mindsRevert =
                !joiner || !pool().history().lastGood().equals(pool().history().current());
        boolean imminent = upcoming().isPresent()
                || policy.isHeldBy(Rule.CHECKING)
                || (policy.admits() && commit.awaitsOnlyWrites());
        return pool().request()
                .filter(request -> request.gated()
                        && request.record().changesTarget()
                        && (imminent
                                || policy.isHeldBy(Rule.SETTLE)
                                || (mindsRevert && pool().isTakenBackBy(request.target()))))
                .isPresent();
    }

    /** Whether the pool is moments from draining a node for its request. */
    public boolean aboutToDisrupt() {
        return pool().request()
                        .filter(request -> request.proposal().disruption().drains() && !request.awaitsCommit())
                        .isPresent()
                && (policy.admits() || policy.isHeldBy(Rule.CHECKING))
                && !(verdict instanceof Verdict.Deny);
    }

    private static Verdict inCluster(TargetRequest request, CommitAdmission commit) {
        if (request.awaitsCommit()) {
            return commit.untilGranted();
        }
        if (commit.written() || !request.gated()) {
            return Verdict.admit();
        }
        return ready(commit.intake()).then(commit::untilWritten);
    }

    private static Verdict ready(Readiness readiness) {
        if (readiness instanceof Readiness.Preparing preparing) {
            return Verdict.Hold.open(Rule.COMMIT, preparing.what(), "wait");
        }
        return readiness instanceof Readiness.Failed failed
                ? new Verdict.Deny(Rule.NOT_RENDERED, failed.why(), failed.advice())
                : Verdict.admit();
    }
}
