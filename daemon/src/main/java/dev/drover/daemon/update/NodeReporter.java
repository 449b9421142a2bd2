package dev.drover.daemon.update;

import static dev.drover.model.node.NodeAnnotations.CORDON;
import static dev.drover.model.node.NodeAnnotations.CURRENT_CONFIG;
import static dev.drover.model.node.NodeAnnotations.DEGRADED;
import static dev.drover.model.node.NodeAnnotations.DESIRED_DRAIN;
import static dev.drover.model.node.NodeAnnotations.DONE;
import static dev.drover.model.node.NodeAnnotations.NEEDS;
import static dev.drover.model.node.NodeAnnotations.ON_TRIAL;
import static dev.drover.model.node.NodeAnnotations.POST_CONFIG_ACTION;
import static dev.drover.model.node.NodeAnnotations.REASON;
import static dev.drover.model.node.NodeAnnotations.REBOOTING;
import static dev.drover.model.node.NodeAnnotations.STATE;
import static dev.drover.model.node.NodeAnnotations.UNRECONCILABLE;
import static dev.drover.model.node.NodeAnnotations.WORKING;

import dev.drover.daemon.cluster.Cluster;
import dev.drover.daemon.cluster.ObservedNode;
import dev.drover.daemon.host.Unavailable;
import dev.drover.daemon.journal.Attempt;
import dev.drover.daemon.journal.AttemptOutcome;
import dev.drover.daemon.journal.Journal;
import dev.drover.model.change.Disruption;
import dev.drover.model.kind.KubeEvent;
import dev.drover.model.node.NodeAnnotations;
import dev.drover.model.secret.Secrets;
import dev.drover.model.text.Text;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The daemon's side of the annotation protocol. It writes only what the node does not say already. */
final class NodeReporter {
    private static final int MAX_REASON = 2000;

    private final Cluster cluster;

    NodeReporter(Cluster cluster) {
        this.cluster = cluster;
    }

    /** Returns the node afterwards, or empty if it has changed meanwhile. */
    Optional<ObservedNode> working(ObservedNode node, Journal journal, String reason) throws Unavailable {
        return write(node, status(journal, WORKING, reason));
    }

    StepResult requestDrain(ObservedNode node, Journal journal, Attempt attempt) throws Unavailable {
        Map<String, String> status = status(journal, WORKING, "");
        status.put(DESIRED_DRAIN, attempt.drainRequest());
        return resultOf(node, write(node, status));
    }

    /** Says what is in the way. A node that looks finished stays so, since Working would claim a slot. */
    void waiting(ObservedNode node, String reason) throws Unavailable {
        write(node, whileWaiting(node, reason, Map.of()));
    }

    private static Map<String, String> whileWaiting(ObservedNode node, String reason, Map<String, String> ifWorking) {
        Map<String, String> status = new HashMap<>(Map.of(REASON, clip(reason)));
        if (!node.looksFinished() && node.attempt().isPresent()) {
            status.putAll(Map.of(STATE, WORKING, NEEDS, ""));
            status.putAll(ifWorking);
        }
        return status;
    }

    /** Reports a failure whose undoing is still held up. */
    void undoBlocked(ObservedNode node, Journal journal, String reason) throws Unavailable {
        write(node, status(journal, DEGRADED, reason));
    }

    void rebooting(ObservedNode node, String caveat) throws Unavailable {
        write(
                node,
                caveat.isEmpty()
                        ? Map.of(POST_CONFIG_ACTION, REBOOTING)
                        : Map.of(POST_CONFIG_ACTION, REBOOTING, REASON, caveat));
    }

    /** False if the node has changed meanwhile. As in {@link #waiting}, a node that looks finished stays so. */
    boolean onTrial(ObservedNode node, String reason) throws Unavailable {
        return write(node, whileWaiting(node, reason, Map.of(POST_CONFIG_ACTION, ON_TRIAL)))
                .isPresent();
    }

    /** Takes back all that the daemon said about an attempt, once no config is desired. */
    StepResult unmanaged(ObservedNode node, Journal journal) throws Unavailable {
        boolean hasConfig =
                journal.applied().isPresent() || !node.get(CURRENT_CONFIG).isEmpty();
        Map<String, String> status = status(journal, hasConfig ? DONE : "", "");
        if (node.askedForDrain()) {
            status.put(DESIRED_DRAIN, "");
        }
        return resultOf(node, write(node, status));
    }

    StepResult outcome(ObservedNode node, Journal journal, AttemptOutcome outcome) throws Unavailable {
        Map<String, String> status =
                switch (outcome.result()) {
                    case DONE -> done(node, journal, outcome.attempt());
                    case FAILED -> status(journal, DEGRADED, outcome.message());
                    case REFUSED -> status(journal, UNRECONCILABLE, outcome.message());
                    case OUTDATED, UNCONFIRMED -> needs(journal, outcome, Disruption.NONE);
                    case NEEDS_DRAIN -> needs(journal, outcome, Disruption.DRAIN);
                    case NEEDS_REBOOT -> needs(journal, outcome, Disruption.REBOOT);
                };
        Optional<ObservedNode> after = write(node, status);
        after.filter(now -> !now.is(STATE, node.get(STATE)))
                .flatMap(now -> event(now, outcome))
                .ifPresent(cluster::emit);
        if (outcome.result() == AttemptOutcome.Result.UNCONFIRMED
                && after.isPresent()
                && node.get(NEEDS).isEmpty()) {
            cluster.emit(KubeEvent.warning("UpdateUnconfirmed", outcome.message()));
        }
        return resultOf(node, after);
    }

    private static Map<String, String> done(ObservedNode node, Journal journal, Attempt attempt) {
        String request = attempt.uncordonRequest();
        boolean cordoned = node.asked(request)
                ? !node.granted(request)
                : node.askedForDrain() || !node.get(CORDON).isEmpty();
        Map<String, String> status = status(journal, cordoned ? WORKING : DONE, "");
        if (cordoned) {
            status.put(DESIRED_DRAIN, request);
            status.remove(CURRENT_CONFIG);
        }
        return status;
    }

    private static Map<String, String> needs(Journal journal, AttemptOutcome outcome, Disruption disruption) {
        Map<String, String> status = status(journal, WORKING, outcome.message());
        status.put(NEEDS, disruption.toString());
        return status;
    }

    private static Optional<KubeEvent> event(ObservedNode node, AttemptOutcome outcome) {
        String commit = node.get(NodeAnnotations.COMMIT);
        String ofCommit = commit.isEmpty() ? "" : " (commit " + commit + ")";
        return switch (node.get(STATE)) {
            case DONE ->
                Optional.of(KubeEvent.normal(
                        "ConfigVerified", "Runs " + outcome.attempt().config() + ofCommit));
            case DEGRADED -> Optional.of(KubeEvent.warning("UpdateFailed", node.get(REASON) + ofCommit));
            case UNRECONCILABLE -> Optional.of(KubeEvent.warning("UpdateRefused", node.get(REASON) + ofCommit));
            default -> Optional.empty();
        };
    }

    private static Map<String, String> status(Journal journal, String state, String reason) {
        Map<String, String> status =
                new HashMap<>(Map.of(STATE, state, REASON, clip(reason), NEEDS, "", POST_CONFIG_ACTION, ""));
        journal.applied().ifPresent(applied -> status.put(CURRENT_CONFIG, applied.name()));
        return status;
    }

    private Optional<ObservedNode> write(ObservedNode node, Map<String, String> annotations) throws Unavailable {
        Map<String, String> changes = new TreeMap<>(annotations);
        changes.entrySet().removeIf(change -> node.is(change.getKey(), change.getValue()));
        return changes.isEmpty() ? Optional.of(node) : cluster.annotate(node, changes);
    }

    private static StepResult resultOf(ObservedNode before, Optional<ObservedNode> after) {
        return after.equals(Optional.of(before)) ? StepResult.IDLE : StepResult.ADVANCED;
    }

    static String clip(String message) {
        return Text.oneLine(Secrets.maskMessage(message), MAX_REASON);
    }
}
