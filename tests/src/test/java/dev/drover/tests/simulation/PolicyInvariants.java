package dev.drover.tests.simulation;

import static dev.drover.tests.simulation.Invariants.require;

import dev.drover.model.kind.PoolRollout;
import dev.drover.model.kind.PoolRollout.Phase;
import dev.drover.reconciler.effect.Inputs;
import dev.drover.reconciler.effect.Task;
import dev.drover.tests.simulation.Admissions.Admitted;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** The rules of docs/policy.md. Each goes by what the test knows, and by what Drover had been shown when it decided. */
final class PolicyInvariants {
    private final World world;
    private final Rules rules;
    private final Coverage coverage;
    private Admissions admissions = new Admissions();
    /** The pools of which some history is gone, so that what is a revert is no longer plain. */
    private final Set<String> forgetful = new HashSet<>();

    PolicyInvariants(World world, Coverage coverage) {
        this.world = world;
        this.rules = world.rules;
        this.coverage = coverage;
    }

    Admissions admissions() {
        return admissions;
    }

    void restore(Admissions backup) {
        admissions = backup.copy();
    }

    void deleted(PoolRollout rollout) {
        admissions.forget(rollout.name());
        forgetful.add(rollout.spec().pool());
    }

    boolean hasLostHistory() {
        return !forgetful.isEmpty();
    }

    void rolloutWritten(Optional<PoolRollout> before, PoolRollout rollout, Inputs inputs) {
        coverage.saw(rollout.status().reason());
        if (before.isEmpty() && !rules.builtin()) {
            carryDecisions(rollout);
        }
        if (before.isEmpty()) {
            carryPastExpedite(rollout);
        }
        if (!rollout.admitted() || rollout.isReboot()) {
            return;
        }
        List<Admitted> earlier = admissions.of(rollout.spec().pool());
        Admitted record = admissions.record(rollout, world.chance.instant());
        boolean admittedNow = before.filter(held -> !held.admitted()).isPresent();
        if (admittedNow && isGated(rollout) && hasPolicy(inputs)) {
            coverage.saw(record.rescue() ? "rescue" : record.revert() ? "revert" : record.change() ? "" : "catch-up");
            require(
                    !rules.manual() || admissions.isLifted(record.name(), "approval"),
                    record.name() + " is admitted without approval");
            if (!forgetful.contains(record.pool())) {
                requirePace(record, earlier);
                requireSettled(rollout, record, earlier);
            }
        }
    }

    /** An expedited rollout skips the canaries, and the rest of its commit keeps what was decided on the whole. */
    private void carryPastExpedite(PoolRollout rollout) {
        if (rollout.isExpedited()) {
            admissions.lift(rollout.name(), List.of("canary"));
        }
        world.store.rollouts.values().stream()
                .filter(whole -> whole.spec().expedite() != null
                        && whole.spec().to().equals(rollout.spec().to())
                        && !rollout.isReboot())
                .forEach(whole -> admissions.carry(whole.name(), rollout.name()));
    }

    /** On OpenShift, what was decided on a commit stays with it when other controllers change the pool's target. */
    private void carryDecisions(PoolRollout rollout) {
        world.store.rollouts.values().stream()
                .filter(earlier -> earlier.fromGit()
                        && earlier.spec().pool().equals(rollout.spec().pool())
                        && earlier.spec().commit().equals(rollout.spec().commit()))
                .forEach(earlier -> admissions.carry(earlier.name(), rollout.name()));
    }

    /** On OpenShift, what does not come from Git is only recorded. */
    boolean isGated(PoolRollout rollout) {
        return rules.builtin() || rollout.fromGit();
    }

    /** The rule that forbids this rollout to start a node now, if one does. Limits on nodes are checked elsewhere. */
    Optional<String> obstacle(PoolRollout rollout, boolean reboots, Inputs inputs) {
        Optional<Phase> phase = rollout.isReboot()
                ? Optional.of(rollout.status().phase())
                : admissions.find(rollout.name()).map(Admitted::phase);
        if (!phase.equals(Optional.of(Phase.PROGRESSING))) {
            return Optional.of("the rollout is not under way");
        }
        if (rollout.isReboot() && rules.manual() && binds(rollout, "approval", inputs)) {
            return Optional.of("a missing approval");
        }
        Predicate<String> binds = rule -> binds(rollout, rule, inputs);
        if (reboots && binds.test("freezes") && isFrozen(inputs)) {
            return Optional.of("a freeze");
        }
        if (reboots && binds.test("windows") && !rules.isOpen(inputs.now())) {
            return Optional.of("a closed window");
        }
        return rules.healthCheck() && binds.test("healthChecks") && !isHealthy(inputs)
                ? Optional.of("a health check")
                : Optional.empty();
    }

    private static boolean isHealthy(Inputs inputs) {
        return inputs.results().entries().values().stream()
                .anyMatch(answer -> answer.task() instanceof Task.HealthQuery
                        && answer.result() instanceof Task.Result result
                        && result.passed());
    }

    /** For the rules that a rescue skips. */
    boolean binds(PoolRollout rollout, String rule, Inputs inputs) {
        boolean rescue =
                admissions.find(rollout.name()).filter(Admitted::rescue).isPresent()
                        || (forgetful.contains(rollout.spec().pool())
                                && rollout.status().revert());
        return hasPolicy(inputs) && !rescue && !admissions.isLifted(rollout.name(), rule);
    }

    /** The head's policy is in force at once. Without a head that counts, it is the cluster's, which someone may have deleted. */
    boolean hasPolicy(Inputs inputs) {
        return world.branch.askedIn(inputs).isPresent()
                || !inputs.cluster().policies().isEmpty();
    }

    private boolean isFrozen(Inputs inputs) {
        return world.branch
                .askedIn(inputs)
                .map(Tree::frozen)
                .orElseGet(() -> inputs.cluster().policies().stream()
                        .anyMatch(policy -> policy.json().path("spec").has("freezes")));
    }

    private void requirePace(Admitted record, List<Admitted> earlier) {
        Instant now = record.at();
        if (record.counts() && rules.per() > 0 && !admissions.isLifted(record.name(), "rateLimit")) {
            long recent = 1
                    + earlier.stream()
                            .filter(past ->
                                    past.counts() && past.at().isAfter(now.minus(Duration.ofMinutes(rules.per()))))
                            .count();
            boolean fix = !earlier.isEmpty() && earlier.get(earlier.size() - 1).phase() == Phase.FAILED;
            require(
                    recent <= rules.rollouts() + (record.revert() ? 2 : fix ? 1 : 0),
                    record.name() + " is disruptive rollout " + recent);
        }
        boolean flaps = record.change()
                && earlier.stream()
                        .anyMatch(past -> past.undid().equals(Optional.of(record.to()))
                                && now.isBefore(past.at().plus(Duration.ofMinutes(rules.flapping()))));
        require(!flaps || record.revert() || admissions.isLifted(record.name(), "flapping"), record.name() + " flaps");
    }

    /** Its commit is as old as settle, or the last admission ten times that, so that a burst may have run out. */
    private void requireSettled(PoolRollout rollout, Admitted record, List<Admitted> earlier) {
        if (!rollout.fromGit() || record.rescue() || admissions.isLifted(record.name(), "settle")) {
            return;
        }
        Instant lastAdmission = earlier.isEmpty()
                ? world.branch.find("0").at()
                : earlier.get(earlier.size() - 1).at();
        Duration settle = Duration.ofSeconds(rules.settleSeconds());
        boolean quiet =
                !world.branch.find(rollout.spec().commit()).at().plus(settle).isAfter(record.at());
        boolean longBurst = !lastAdmission.isAfter(record.at().minus(settle.multipliedBy(10)));
        require(quiet || longBurst, record.name() + " did not settle");
    }
}
