package dev.drover.model.node;

import java.util.List;

/**
 * The annotations through which a node is updated: the MCO's, and Drover's additions. Their format is version 1; a
 * later one would use new keys.
 *
 * <ol>
 *   <li>The controller sets a {@link NodeGoal}: {@link #DESIRED_CONFIG}, {@link #DISRUPTION} and a new {@link #ATTEMPT}.
 *       If a daemon has ever reported, the same write sets {@link #STATE} to Working and clears {@link #REASON}.
 *   <li>The daemon fetches what it needs, and asks for a drain in {@link #DESIRED_DRAIN}.
 *   <li>The controller cordons and evicts, then copies the request to {@link #LAST_APPLIED_DRAIN}.
 *   <li>The daemon applies, acts and verifies, and asks for the uncordon in the same way.
 *   <li>The daemon sets {@link #CURRENT_CONFIG} and Done; or it undoes the change and sets Degraded, leaving the
 *       cordon for the next attempt to lift.
 * </ol>
 *
 * <p>Both sides write with the node's resourceVersion as a precondition. So a state is always about the attempt beside
 * it: a daemon that finds a newer attempt reports neither Done nor Degraded, and turns to it. Until it has begun to
 * change the host, it drops an outdated attempt at once.
 */
public final class NodeAnnotations {
    private static final String MCO = "machineconfiguration.openshift.io/";
    private static final String DROVER = "drover.dev/";

    // Written by the controller.
    public static final String DESIRED_CONFIG = MCO + "desiredConfig";
    public static final String LAST_APPLIED_DRAIN = MCO + "lastAppliedDrain";
    /** A number that rises with every start, retry and withdrawal. */
    public static final String ATTEMPT = DROVER + "attempt";

    /** The last attempt that the controller has seen end. Nothing more is granted to it. */
    public static final String ENDED_ATTEMPT = DROVER + "ended-attempt";
    /** The PoolRollout that started the attempt, and how often it had been retried: {@code worker-r7/0}. */
    public static final String ROLLOUT = DROVER + "rollout";

    /** That rollout's commit and its subject, for the node's Events. */
    public static final String COMMIT = DROVER + "commit";

    /** The target that the daemon is to compare with its host, as a {@link PreviewRequest}. */
    public static final String PREVIEW = DROVER + "preview";

    /** Set if the node took that rollout's target on joining the pool. */
    public static final String JOINED = DROVER + "joined";

    public static final String STARTED_AT = DROVER + "started-at";
    /** The disruption that the attempt was admitted with. */
    public static final String DISRUPTION = DROVER + "disruption";
    /** Why the attempt is to reboot the node although its config needs no reboot. */
    public static final String REBOOT = DROVER + "reboot";
    /** With {@link #REBOOT}: a reboot since this attempt will do. Without it, the host's signals say whether one is needed. */
    public static final String REBOOT_UNLESS_SINCE = DROVER + "reboot-unless-since";
    /** With the next two, the attempt's {@link Safeguards}. */
    public static final String CONFIRM_WITHIN = DROVER + "confirm-within";

    public static final String STABLE_FOR = DROVER + "stable-for";
    public static final String IGNORE_UNITS = DROVER + "ignore-units";
    /** Marks a cordon as Drover's own. It is set and removed in the same write as the cordon. */
    public static final String CORDON = DROVER + "cordon";

    /** While Drover's cordon stands, these keep autoscalers from deleting the node for being empty. */
    public static final List<String> SCALE_DOWN_GUARDS =
            List.of("cluster-autoscaler.kubernetes.io/scale-down-disabled", "karpenter.sh/do-not-disrupt");

    /** Those of {@link #SCALE_DOWN_GUARDS} that Drover set, separated by commas. It removes no other. */
    public static final String OWN_GUARDS = DROVER + "scale-down-guards";

    /** The pod, and the PodDisruptionBudget, that a drain is waiting for. */
    public static final String DRAIN_BLOCKED = DROVER + "drain-blocked";
    /** Why the controller called the last attempt off, before the node had changed. */
    public static final String WITHDRAWN = DROVER + "withdrawn";

    /** The kind of that cause, if it is not the drain's deadline. */
    public static final String WITHDRAWN_FOR = DROVER + "withdrawn-for";
    /** When the evictions of the drain under way began. */
    public static final String DRAINING_SINCE = DROVER + "draining-since";
    /** The try of a rollout in which the node's blocked drain has made way for other nodes. */
    public static final String MADE_WAY = DROVER + "made-way";
    /** The hooks that are still owed for the node, as JSON. */
    public static final String HOOKS = DROVER + "hooks";
    /** Which hook failed while the node was drained, as after its update. The node keeps what it runs, and its cordon. */
    public static final String HOOK_FAILED = DROVER + "hook-failed";
    /** The signals of {@code rebootWhen} that the daemon is to watch. */
    public static final String REBOOT_WHEN = DROVER + "reboot-when";

    // Written by the daemon.
    /** The signals by which the host asks for a reboot, separated by commas. */
    public static final String REBOOT_REQUIRED = DROVER + "reboot-required";
    /** The signals that cause no reboot, and why. */
    public static final String REBOOT_IGNORED = DROVER + "reboot-ignored";
    /** The last attempt in which the node rebooted. */
    public static final String REBOOTED = DROVER + "rebooted";

    public static final String CURRENT_CONFIG = MCO + "currentConfig";
    public static final String STATE = MCO + "state";
    /** Why the node is Degraded, or what it is waiting for while Working. */
    public static final String REASON = MCO + "reason";

    public static final String DESIRED_DRAIN = MCO + "desiredDrain";
    /** {@link #REBOOTING} or {@link #ON_TRIAL}. */
    public static final String POST_CONFIG_ACTION = MCO + "post-config-action";
    /** The managed paths that differ from the current config, separated by commas. */
    public static final String DRIFT = DROVER + "drift";
    /**
     * The disruption that the update turned out to need, when that is a drain or a reboot and {@link #DISRUPTION} is
     * neither; or {@code none}, when the attempt rests on an outdated view of the node, or its guard undid it during an outage. The node stays Working and
     * untouched until a new attempt comes.
     */
    public static final String NEEDS = DROVER + "needs";

    /** The answer to {@link #PREVIEW}, as a {@link PreviewResult}. The controller removes both together. */
    public static final String PREVIEW_RESULT = DROVER + "preview-result";

    /** Written by the controller, for the daemon: {@code Repair} when drift is to be put back. */
    public static final String DRIFT_POLICY = DROVER + "drift-policy";

    /** Written by an administrator: Drover's cordon stays after the update, as theirs. */
    public static final String KEEP_CORDON = DROVER + "keep-cordon";

    /** Written by {@code drover skip}: who has left the node out of rollouts, and why. */
    public static final String SKIP = DROVER + "skip";
    /** Written by kured, while it drains and reboots the node. */
    public static final String KURED_REBOOTING = "weave.works/kured-reboot-in-progress";

    public static final String DONE = "Done";
    public static final String WORKING = "Working";
    public static final String DEGRADED = "Degraded";
    public static final String UNRECONCILABLE = "Unreconcilable";

    public static final String REBOOTING = "Rebooting";
    public static final String ON_TRIAL = "OnTrial";

    /** A drain request is this, the config's name, a dash and the attempt. */
    public static final String DRAIN_PREFIX = "drain-";

    public static final String UNCORDON_PREFIX = "uncordon-";

    private NodeAnnotations() {}
}
