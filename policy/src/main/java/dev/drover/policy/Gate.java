package dev.drover.policy;

import dev.drover.model.change.Change;
import dev.drover.model.kind.PoolRollout;
import dev.drover.model.kind.PoolRolloutSpec;
import dev.drover.model.kind.RolloutPolicy;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Asks the rules about one pool, at the three points of {@link PolicyRule}.
 *
 * <p>{@link Exemptions} says which rules a revert or an override skips. Nothing skips a denial, a pause, a limit on
 * unavailable nodes or the {@link ControlPlaneRule}.
 *
 * @param fault why the policy cannot be known; that holds everything, since it must never mean "no policy"
 */
public record Gate(PoolPolicy policy, Optional<String> fault) {

    /** The first group that objects gives the verdict. Within a group, it is the hold that lasts longest. */
    private static final List<List<PolicyRule>> RULES = List.of(
            List.of(new ApprovalRule()),
            List.of(new RequiredStatusRule()),
            List.of(new PauseRule()),
            List.of(new LostNodesRule()),
            List.of(new UpgradeRule()),
            List.of(new FlappingRule(), new RateLimitRule(), new FreezeRule(), new WindowRule(), new SettleRule()),
            List.of(new AfterRule()),
            List.of(new FailedPoolRule()),
            List.of(new FirstNodeRule()),
            List.of(new CanaryRule()),
            List.of(new HealthCheckRule()));

    /** The faults are those of objects in the cluster that could not be read. */
    public static Gate of(String pool, Collection<RolloutPolicy> policies, List<String> faults) {
        Optional<String> cycle = AfterRule.isInCycle(pool, policies)
                ? Optional.of("through after, pool " + pool + " waits for itself")
                : Optional.empty();
        return new Gate(
                PoolPolicy.of(pool, policies), faults.stream().findFirst().or(() -> cycle));
    }

    /** How a target that is first asked for now is remembered. */
    public PoolRollout.Request request(String target, History history, Instant now) {
        boolean flapping = !history.follows(target)
                && !history.isRevert(target)
                && FlappingRule.isFlapping(policy, history, target, now);
        return new PoolRollout.Request(now, SettleRule.burstStart(policy, history, now), flapping);
    }

    /** For a plan made with no cluster: a rollout of a pool that has no history. */
    public PoolRollout firstRollout(Instant now) {
        return PoolRollout.requested(
                PoolRolloutSpec.of(policy.pool(), 1, null, null, "", false), request("", History.NONE, now));
    }

    /** Anything but an admission here, on any pool, keeps the whole commit out of the cluster. */
    public Verdict commit(Proposal proposal, Situation situation) {
        return deny(proposal.change(), proposal.obstacles())
                .then(() ->
                        ask(exemptions(proposal, situation), rule -> rule.beforeCommit(policy, proposal, situation)));
    }

    public Verdict admit(Proposal proposal, Situation situation) {
        return deny(proposal.change(), proposal.obstacles())
                .then(() ->
                        ask(exemptions(proposal, situation), rule -> rule.beforeRollout(policy, proposal, situation)));
    }

    /** The rules that a change would have had to wait for, if an upgrade did not take it along. */
    public List<Rule> skippedByUpgrade(Proposal proposal, Situation situation) {
        Exemptions exemptions = exemptions(proposal, situation);
        Stream<Rule> holding = RULES.stream()
                .flatMap(List::stream)
                .map(rule -> exemptions.applyTo(rule.beforeRollout(policy, proposal, situation)))
                .flatMap(verdict -> verdict instanceof Verdict.Hold hold ? Stream.of(hold.rule()) : Stream.empty());
        // An upgrade waits for a soak, so canaries that have this change have had theirs.
        int tried = situation
                .history()
                .current()
                .filter(rollout -> rollout.status().phase() == PoolRollout.Phase.PROGRESSING && rollout.fromGit())
                .map(rollout -> rollout.status().progress().updated())
                .orElse(0);
        Stream<Rule> perNode = Stream.concat(
                policy.canaries().stream()
                        .filter(canary -> tried < canary.nodes())
                        .map(canary -> Rule.CANARY),
                policy.healthChecks().stream().map(check -> Rule.HEALTH_CHECK));
        return Stream.concat(holding, perNode.filter(rule -> !exemptions.rules().contains(rule)))
                .filter(rule -> !Set.of(Rule.UPGRADE, Rule.SETTLE, Rule.CHECKING, Rule.APPROVAL)
                        .contains(rule))
                .distinct()
                .toList();
    }

    /** For a change that is under way without Drover's leave, as another controller's is on OpenShift. Only a loop is stopped. */
    public Verdict admitUnlessFlapping(Proposal proposal, Situation situation) {
        return exemptions(proposal, situation).applyTo(new FlappingRule().beforeRollout(policy, proposal, situation));
    }

    public Verdict start(NodeStart start, Situation situation) {
        return ask(Exemptions.of(start, situation.history()), rule -> rule.beforeNode(policy, start, situation));
    }

    /** A node that joins the pool takes the last admitted target, whatever the time. */
    public Verdict join(Situation situation) {
        return known().then(() -> PauseRule.judge(policy.pool(), situation.paused()));
    }

    /** What no time and no approval can lift. */
    public Verdict deny(Change change, List<String> obstacles) {
        if (!obstacles.isEmpty()) {
            return new Verdict.Deny(
                    Rule.IRRECONCILABLE,
                    "pool " + policy.pool() + ": " + String.join("; ", obstacles),
                    "take it out of the change, or reinstall the nodes with it");
        }
        return ForbidRule.judge(policy, change);
    }

    private Verdict ask(Exemptions exemptions, Function<PolicyRule, Verdict> question) {
        Verdict verdict = known();
        for (List<PolicyRule> group : RULES) {
            verdict = verdict.then(
                    () -> Verdict.strictest(group.stream().map(question).map(exemptions::applyTo)));
        }
        return verdict.alongWith(
                RULES.stream().flatMap(List::stream).map(question).map(exemptions::applyTo));
    }

    private static Exemptions exemptions(Proposal proposal, Situation situation) {
        History history = situation.history();
        return Exemptions.of(
                Exemptions.waivedFor(proposal.rollout()),
                history.isRevert(proposal.target()),
                history.isRevertOfFailure(proposal.target()));
    }

    private Verdict known() {
        return fault.<Verdict>map(why -> Verdict.Hold.open(Rule.INVALID_OBJECT, why, "mend or delete that object"))
                .orElse(Verdict.admit());
    }
}
