package dev.drover.model.node;

import dev.drover.model.change.Disruption;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * What the controller has asked of a node.
 *
 * @param config the rendered config to run
 * @param attempt tells this request from every other one for the node; empty under the MCO, which has no attempts
 * @param disruption the most that the attempt was admitted to do
 * @param reboot set if the node is to reboot even if the config takes no reboot
 */
public record NodeGoal(
        String config, String attempt, Disruption disruption, Optional<Reboot> reboot, Safeguards safeguards) {
    /**
     * A reboot with no change of config. The daemon decides whether it is still needed, so a stale request causes none.
     *
     * @param unlessSince a reboot in this attempt or a later one will do; empty if the host's signals decide
     */
    public record Reboot(String reason, OptionalLong unlessSince) {}

    /** Empty if nothing is asked. */
    public static Optional<NodeGoal> of(Map<String, String> annotations) {
        return Optional.ofNullable(annotations.get(NodeAnnotations.DESIRED_CONFIG))
                .filter(config -> !config.isEmpty())
                .map(config -> new NodeGoal(
                        config,
                        annotations.getOrDefault(NodeAnnotations.ATTEMPT, ""),
                        Disruption.orWorst(annotations.getOrDefault(NodeAnnotations.DISRUPTION, "")),
                        Optional.ofNullable(annotations.get(NodeAnnotations.REBOOT))
                                .filter(reason -> !reason.isEmpty())
                                .map(reason -> new Reboot(
                                        reason,
                                        number(annotations.getOrDefault(NodeAnnotations.REBOOT_UNLESS_SINCE, "")))),
                        Safeguards.of(annotations)));
    }

    /** A node's attempts are numbered upward, by the clock, so the order outlasts a restore of the cluster's state. */
    public static String attemptAfter(String previous, Instant now) {
        return Long.toString(Math.max(now.toEpochMilli(), number(previous).orElse(0) + 1));
    }

    /** Whether this goal was set before that attempt. */
    public boolean precedes(String laterAttempt) {
        return number(attempt).orElse(Long.MAX_VALUE) < number(laterAttempt).orElse(0);
    }

    /** An attempt's number, which is the time at which it was made, in milliseconds. */
    public static OptionalLong number(String attempt) {
        return attempt.matches("\\d{1,18}") ? OptionalLong.of(Long.parseLong(attempt)) : OptionalLong.empty();
    }
}
