package dev.drover.reconciler.decide.schedule;

import dev.drover.model.change.Disruption;
import dev.drover.model.kind.PoolRollout;
import dev.drover.model.kind.PoolRollout.Phase;
import dev.drover.policy.CanaryRule;
import dev.drover.policy.LostNodesRule;
import dev.drover.policy.Rule;
import dev.drover.policy.Verdict;
import dev.drover.reconciler.decide.admit.CommitAdmission;
import dev.drover.reconciler.decide.admit.PoolAdmission;
import dev.drover.reconciler.decide.snapshot.NodeNeeds;
import dev.drover.reconciler.decide.snapshot.PoolSnapshot;
import dev.drover.reconciler.decide.snapshot.RolloutGoal;
import dev.drover.reconciler.decide.snapshot.StartedNodes;
import dev.drover.reconciler.effect.Effects;
import dev.drover.reconciler.effect.Inputs;
import dev.drover.reconciler.engine.Dispatch;
import dev.drover.reconciler.engine.Engine;
import dev.drover.reconciler.engine.Oversight;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Picks the nodes that start. This is the one door to a drain or a reboot. For each pool in turn, and in a pool for its
 * config before its reboots:
 *
 * <ol>
 *   <li>The {@link Candidates} are the nodes that join, and those that a rollout under way has yet to move.
 *   <li>They go in {@link NodeOrder}, as far as their pods allow that in the {@link DrainQueue}.
 *   <li>Each needs a slot of the pool's {@link UnavailableLimit}, and meets the {@link StartRules}.
 *   <li>None starts before the PoolRollout says all that its start needs.
 * </ol>
 */
public final class NodeScheduler {
    private final CommitAdmission commit;
    private final FleetLimits limits;
    private final Workloads workloads;
    private final Engine engine;
    private final Inputs inputs;

    private NodeScheduler(List<PoolSnapshot> pools, CommitAdmission commit, Engine engine, Inputs inputs) {
        this.commit = commit;
        this.limits = new FleetLimits(pools, engine, inputs);
        this.workloads = new Workloads(pools, inputs);
        this.engine = engine;
        this.inputs = inputs;
    }

    /** The control plane is scheduled first, and then the pools whose rollouts began first. */
    public static List<PoolDecision> schedule(
            List<PoolAdmission> admissions,
            CommitAdmission commit,
            Engine engine,
            Inputs inputs,
            Effects.Builder effects) {
        NodeScheduler scheduler =
                new NodeScheduler(admissions.stream().map(PoolAdmission::pool).toList(), commit, engine, inputs);
        Comparator<PoolSnapshot> inTurn = Comparator.comparing((PoolSnapshot pool) -> !pool.controlPlane())
                .thenComparing(pool -> pool.current()
                        .map(rollout -> rollout.status().startedAt())
                        .orElse(Instant.MAX));
        List<PoolDecision> decisions = new ArrayList<>();
        for (PoolAdmission admission : admissions.stream()
                .sorted(Comparator.comparing(PoolAdmission::pool, inTurn))
                .toList()) {
            decisions.add(scheduler.decide(admission));
        }
        scheduler.workloads.asked().forEach(effects::run);
        return decisions;
    }

    private PoolDecision decide(PoolAdmission admission) {
        PoolSnapshot pool = admission.pool();
        if (admission.aboutToDisrupt()) {
            limits.claimTurn(pool.name());
        }
        if (pool.needs().isEmpty()) {
            return new PoolDecision(admission, NodeQueue.CLOSED, Map.of());
        }
        NodeNeeds needs = pool.needs().get();
        SlotFiller slots = new SlotFiller(pool, limits, workloads, engine.rollouts(), inputs);
        NodeQueue forConfig = queueForConfig(admission, needs, slots);
        Map<String, NodeQueue> forReboots = new LinkedHashMap<>();
        for (PoolRollout reboot : pool.reboots()) {
            if (reboot.status().phase() == Phase.PROGRESSING) {
                forReboots.put(
                        reboot.name(),
                        fill(
                                admission,
                                needs,
                                reboot,
                                Candidates.toReboot(pool, reboot, inputs.now(), inputs.ownNode()),
                                slots));
            }
        }
        return new PoolDecision(admission, forConfig, forReboots);
    }

    private NodeQueue queueForConfig(PoolAdmission admission, NodeNeeds needs, SlotFiller slots) {
        PoolRollout rollout = needs.current();
        if (engine.rollouts().oversight(rollout) != Oversight.FULL) {
            return NodeQueue.UNGATED;
        }
        Optional<Candidates.Target> fallback = needs.lastGoodConfig()
                .filter(good -> isUnproven(admission.pool(), good))
                .flatMap(this::target);
        boolean open =
                switch (rollout.status().phase()) {
                    case PROGRESSING -> true;
                    case SUCCEEDED -> engine.rollouts().takesJoiners(rollout);
                    case FAILED -> fallback.isPresent();
                    case HELD, SUPERSEDED -> false;
                };
        if (!open) {
            return NodeQueue.CLOSED;
        }
        return target(rollout.spec().to())
                .map(target ->
                        Candidates.of(admission.pool(), needs, target, fallback.orElse(target), inputs.ownNode()))
                .map(candidates -> fill(admission, needs, rollout, candidates, slots))
                .orElseGet(() -> NodeQueue.closedBy(Verdict.Hold.open(
                        Rule.NOT_RENDERED,
                        "the rendered config " + rollout.spec().to() + " is missing",
                        "restore it, or push a change to this pool")));
    }

    /** Whether a new node is better off with the last good config than with the pool's target. */
    private boolean isUnproven(PoolSnapshot pool, String lastGood) {
        PoolRollout rollout = pool.current().orElseThrow();
        if (!engine.rollouts().startsPickedNodes() || rollout.isOver()) {
            return false;
        }
        int started = (int) new RolloutGoal(rollout).started(pool.nodes()).count();
        return rollout.status().phase() == Phase.FAILED
                || pool.request()
                        .filter(request -> request.target().name().equals(lastGood))
                        .isPresent()
                || CanaryRule.isUnproven(pool.policy(), pool.history(), rollout, started, inputs.now());
    }

    private Optional<Candidates.Target> target(String config) {
        return engine.effect(config, inputs.cluster()).map(effect -> new Candidates.Target(config, effect));
    }

    private NodeQueue fill(
            PoolAdmission admission,
            NodeNeeds needs,
            PoolRollout rollout,
            List<Dispatch.Start> candidates,
            SlotFiller slots) {
        StartRules rules = new StartRules(admission, needs, rollout, commit, limits, inputs);
        SlotFiller.Picks picks = slots.fill(candidates, rules);
        Verdict hold = picks.hold().then(() -> LostNodesRule.judge(rollout)).then(() -> unlessAllAreSkipped(rollout));
        List<Dispatch.Start> inRollout =
                picks.starts().stream().filter(start -> !start.joins()).toList();
        Disruption worst =
                inRollout.stream().map(Dispatch.Start::disruption).reduce(Disruption.NONE, Disruption::worst);
        List<PoolRollout.StartedNode> recordFirst = recordFirst(admission.pool(), rollout, inRollout);
        boolean mayStart = isOnRecord(rollout, worst, recordFirst) && !awaitsFirstFetch();
        Dispatch dispatch = new Dispatch(
                mayStart ? picks.starts() : List.of(),
                picks.queued(),
                hold.admits(),
                rules.canaryAllowance(),
                picks.othersWait());
        return new NodeQueue(dispatch, hold, !candidates.isEmpty(), worst, recordFirst);
    }

    private static Verdict unlessAllAreSkipped(PoolRollout rollout) {
        PoolRollout.Progress progress = rollout.status().progress();
        return progress.skipped() > 0 && progress.skipped() == progress.nodes()
                ? Verdict.Hold.open(Rule.ALL_SKIPPED, "one node has to verify the config", "run: drover unskip NODE")
                : Verdict.admit();
    }

    /** A canary, or the node after a lost one, is recorded before it starts, so that its deletion is never missed. */
    private List<PoolRollout.StartedNode> recordFirst(
            PoolSnapshot pool, PoolRollout rollout, List<Dispatch.Start> starts) {
        PoolRollout.Progress progress = rollout.status().progress();
        boolean unproven = !progress.lost().isEmpty()
                || (progress.updated() == 0 && !pool.policy().canaries().isEmpty());
        return unproven && engine.rollouts().startsPickedNodes()
                ? StartedNodes.of(starts.stream()
                        .filter(start -> start.disruption() != Disruption.NONE)
                        .map(Dispatch.Start::node))
                : List.of();
    }

    private boolean isOnRecord(PoolRollout rollout, Disruption worst, List<PoolRollout.StartedNode> recordFirst) {
        return PoolSnapshot.storedInItsPhase(rollout, inputs.cluster())
                .map(PoolRollout::status)
                .filter(stored -> (!worst.drains() || stored.disruption().drains())
                        && stored.progress().started().containsAll(recordFirst))
                .isPresent();
    }

    /** The cluster's state may be a restored one, and only Git can tell of a later freeze or target. */
    private boolean awaitsFirstFetch() {
        return engine.rollouts().startsPickedNodes()
                && inputs.cluster().repository().isPresent()
                && inputs.source().fetch().isEmpty();
    }
}
