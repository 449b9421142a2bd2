package dev.drover.reconciler.decide;

import dev.drover.reconciler.decide.admit.CommitAdmission;
import dev.drover.reconciler.decide.admit.CommitRefusals;
import dev.drover.reconciler.decide.admit.ExpediteAdmission;
import dev.drover.reconciler.decide.admit.ExternalChecks;
import dev.drover.reconciler.decide.admit.MissingSecrets;
import dev.drover.reconciler.decide.admit.PoolAdmission;
import dev.drover.reconciler.decide.admit.PoolGate;
import dev.drover.reconciler.decide.record.RolloutRecorder;
import dev.drover.reconciler.decide.report.PreviewTargets;
import dev.drover.reconciler.decide.report.RepositoryStatus;
import dev.drover.reconciler.decide.schedule.NodeQueue;
import dev.drover.reconciler.decide.schedule.NodeScheduler;
import dev.drover.reconciler.decide.schedule.PoolDecision;
import dev.drover.reconciler.decide.snapshot.ConfigRebuilder;
import dev.drover.reconciler.decide.snapshot.ExpediteResolver;
import dev.drover.reconciler.decide.snapshot.FleetSnapshot;
import dev.drover.reconciler.decide.snapshot.Revisions;
import dev.drover.reconciler.decide.snapshot.SecretResolver;
import dev.drover.reconciler.decide.snapshot.SnapshotBuilder;
import dev.drover.reconciler.decide.sync.SyncPlan;
import dev.drover.reconciler.effect.Effects;
import dev.drover.reconciler.effect.Inputs;
import dev.drover.reconciler.engine.Engine;
import dev.drover.reconciler.engine.Orders;
import dev.drover.reconciler.engine.PoolOrder;
import dev.drover.reconciler.state.Outcome;
import dev.drover.reconciler.state.Revision;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * One pass over the whole cluster: from what is known now, to what should be written now.
 *
 * <p>A pass runs one way: it takes a snapshot (again without the head, if that cannot be applied), syncs Git's objects, admits the commit and the pools, schedules nodes,
 * records the rollouts, gives the engine its orders, and reports.
 *
 * <p>A commit takes several passes, since each step waits until it sees the write of the one before:
 *
 * <ol>
 *   <li>Its policies are written. Each pool that it affects gets a Held PoolRollout.
 *   <li>When no pool blocks it and one would be admitted, it is recorded as the applied commit.
 *   <li>Its objects are written. Where an engine would act on them by itself, those of held pools wait for another round.
 *   <li>Each pool is admitted when its policy allows: the PoolRollout turns Progressing.
 *   <li>Nodes start, within {@code maxUnavailable} and the rules that are checked before each node.
 *   <li>When every node has verified the target, the PoolRollout succeeds, and then the commit.
 * </ol>
 *
 * <p>So the policy's memory is written before a pool moves, no node gets half a commit, and the process may stop after
 * any write. No pass waits for anything. Between passes it keeps only renders and the pace of its status writes.
 */
public final class Decider {
    private final Engine engine;
    private final SecretResolver secrets;
    private final SnapshotBuilder snapshots;
    private final ConfigRebuilder rebuilder;
    private final ExpediteResolver expedites;
    private final RolloutRecorder recorder = new RolloutRecorder();

    public Decider(Engine engine) {
        this.engine = engine;
        this.secrets = new SecretResolver(engine);
        this.snapshots = new SnapshotBuilder(engine);
        this.rebuilder = new ConfigRebuilder(engine);
        this.expedites = new ExpediteResolver(engine);
    }

    public Effects decide(Inputs observed) {
        Inputs inputs = secrets.resolve(observed);
        Effects.Builder effects = new Effects.Builder();
        FleetSnapshot fleet = snapshot(inputs);
        if (fleet.observeOnly()) {
            engine.move(new Orders(List.of(), List.of(), true), inputs, effects);
            engine.preview(PreviewTargets.observed(fleet, inputs.cluster()), inputs, effects);
            RepositoryStatus.observed(fleet, engine, inputs, effects);
            return effects.build();
        }

        Revisions revisions = fleet.revisions();
        SyncPlan sync = SyncPlan.of(
                revisions.policies().map(Revision.Valid::repository),
                revisions.base().map(Revision.Valid::repository),
                revisions.deferred(),
                engine,
                inputs);
        sync.due().forEach(effects::add);

        List<PoolGate.Answers> answers = fleet.pools().stream()
                .map(pool -> PoolGate.of(pool, fleet, inputs).judgeRequest())
                .toList();
        CommitAdmission commit = CommitAdmission.decide(fleet, answers, sync, engine, inputs.cluster());
        List<PoolAdmission> admissions = answers.stream()
                .map(answer -> PoolAdmission.decide(answer, commit, engine, inputs))
                .map(admission ->
                        admission.with(ExpediteAdmission.decide(admission, expedites, fleet, engine, inputs, effects)))
                .toList();

        List<PoolDecision> decisions = NodeScheduler.schedule(admissions, commit, engine, inputs, effects);
        recorder.record(decisions, fleet, engine, inputs, effects);

        List<PoolOrder> orders = new ArrayList<>();
        for (PoolDecision decision : decisions) {
            ExternalChecks.ask(
                    decision.admission(), decision.queues().anyMatch(NodeQueue::awaitsChecks), fleet, effects);
            orders.add(decision.order(rebuilder.rebuild(decision.pool(), revisions, inputs, effects), fleet, inputs));
        }
        engine.move(new Orders(orders, sync.waiting(), false), inputs, effects);

        engine.preview(PreviewTargets.held(admissions, fleet, inputs.cluster()), inputs, effects);
        RepositoryStatus.applied(fleet, commit, admissions, engine, inputs, effects);
        return effects.build();
    }

    /** With the head, unless that cannot be applied. Then the applied commit stays in force, and others' changes still roll. */
    private FleetSnapshot snapshot(Inputs inputs) {
        FleetSnapshot fleet = snapshots.build(Revisions.of(inputs), inputs);
        if (fleet.revisions().newer().isEmpty()) {
            return fleet;
        }
        // A commit that may be an accident must not lift the freeze that it deletes.
        if (fleet.hasUnapprovedRemoval()) {
            fleet = snapshots.build(fleet.revisions().withoutPolicies(), inputs);
        }
        Revisions withoutHead = fleet.revisions().withoutHead();
        Optional<Outcome> refusal = CommitRefusals.ofPending(fleet, engine, inputs.cluster());
        return MissingSecrets.holdOfPending(fleet, inputs)
                .or(() -> refusal)
                .map(why -> snapshots.build(withoutHead, inputs).refused(why))
                .orElse(fleet);
    }
}
