package dev.drover.policy;

import dev.drover.model.kind.PoolRollout;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The name under which a hold or a denial is reported, and the name by which an override lifts it. */
public enum Rule {
    INVALID_OBJECT("InvalidObject", "invalid object in the cluster"),
    FORBID("Forbidden", "forbidden"),
    IRRECONCILABLE("Irreconcilable", "cannot be applied"),
    NOT_RENDERED("NotRendered", "not rendered"),
    PAUSE("Paused", "paused"),
    APPROVAL("Approval", "needs approval", "approval"),
    REQUIRED_STATUS("RequiredStatus", "required status", "requireStatuses"),
    FLAPPING("Flapping", "flapping", "flapping"),
    RATE_LIMIT("RateLimit", "rate limit", "rateLimit"),
    SETTLE("Settle", "settling", "settle"),
    FREEZE("Freeze", "freeze", "freezes"),
    WINDOW("Window", "outside the window", "windows"),
    AFTER("After", "order of pools", "after"),
    UPGRADE("Upgrade", "cluster upgrade", "upgrade"),
    FAILED_POOL("FailedPool", "another pool failed", "failedPool"),
    CANARY("Canary", "canary", "canary"),
    FIRST_NODE("FirstNode", "another pool tries it first", "canary"),
    HEALTH_CHECK("HealthCheck", "health check", "healthChecks"),
    /** A health check has not answered yet. It lasts moments, so the pool keeps its turn. */
    CHECKING("Checking", "checking health", "healthChecks"),
    CONTROL_PLANE("ControlPlane", "control plane"),
    MAJORITY("ControlPlaneMajority", "control-plane majority"),
    SHARED_LIMIT("PolicyMaxUnavailable", "maxUnavailable across pools"),
    TOPOLOGY("Topology", "topology"),
    POD("WaitingForPod", "waiting for a pod"),
    BUDGET("DisruptionBudget", "disruption budget"),
    UNREADABLE("ClusterUnreadable", "cannot tell what a drain would meet"),
    ALL_SKIPPED("AllSkipped", "every node is skipped"),
    CONFIG_FIRST("ConfigFirst", "a config rollout goes first"),
    FAILED_REBOOT("FailedReboot", "another reboot failed"),
    FAILED_EXPEDITE("FailedExpedite", "an expedited part of it failed"),
    LOST_NODES("LostNodes", "nodes were deleted while updating"),
    NEWER_TARGET("NewerTarget", "a newer target is waiting"),
    COMMIT("Commit", "commit not applied yet");

    /** These watch for harm, which a change in a hurry is no less likely to do. */
    private static final Set<Rule> LIFTED_BY_NAME_ONLY =
            EnumSet.of(UPGRADE, CANARY, FIRST_NODE, HEALTH_CHECK, CHECKING);

    private final String reason;
    private final String label;
    private final String overrideName;

    Rule(String reason, String label) {
        this(reason, label, "");
    }

    Rule(String reason, String label, String overrideName) {
        this.reason = reason;
        this.label = label;
        this.overrideName = overrideName;
    }

    public static Optional<Rule> withReason(String reason) {
        return Stream.of(values()).filter(rule -> rule.reason.equals(reason)).findFirst();
    }

    /** Whether a PoolRollout with this reason was denied, not just held. */
    public static boolean denies(String reason) {
        return Stream.of(FORBID, IRRECONCILABLE, NOT_RENDERED).anyMatch(rule -> rule.reason.equals(reason));
    }

    /** The rules that an override of these names lifts. With no name, it lifts the default ones. */
    public static Set<Rule> liftedBy(Collection<String> names) {
        return Stream.of(values())
                .filter(rule -> !rule.overrideName.isEmpty())
                .filter(rule ->
                        names.isEmpty() ? !LIFTED_BY_NAME_ONLY.contains(rule) : names.contains(rule.overrideName))
                .collect(Collectors.toCollection(() -> EnumSet.noneOf(Rule.class)));
    }

    /** The rules that the rollout's override lifts. */
    public static Set<Rule> liftedFor(PoolRollout rollout) {
        PoolRollout.Waiver override = rollout.spec().override();
        return override == null ? Set.of() : liftedBy(override.rules());
    }

    /** The names by which an override lifts these rules, each once. */
    public static List<String> overrideNames(Collection<Rule> rules) {
        return rules.stream()
                .sorted()
                .map(rule -> rule.overrideName)
                .filter(name -> !name.isEmpty())
                .distinct()
                .toList();
    }

    /** For a PoolRollout's {@code status.reason}. */
    public String reason() {
        return reason;
    }

    /** For a sentence. */
    public String label() {
        return label;
    }
}
