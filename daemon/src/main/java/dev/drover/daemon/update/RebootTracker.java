package dev.drover.daemon.update;

import dev.drover.daemon.cluster.Cluster;
import dev.drover.daemon.cluster.ObservedNode;
import dev.drover.daemon.host.Host;
import dev.drover.daemon.journal.RebootLog;
import dev.drover.daemon.journal.Update;
import dev.drover.model.kind.KubeEvent;
import dev.drover.model.kind.RebootSignals;
import dev.drover.model.node.NodeAnnotations;
import dev.drover.model.node.NodeGoal;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells the cluster when the host last rebooted and whether it asks for a reboot, and decides whether one that the
 * controller asks for is still needed. A signal that outlives its reboot, or keeps coming back, asks for no further one.
 */
final class RebootTracker {
    private static final Logger LOG = LoggerFactory.getLogger(RebootTracker.class);
    /** The command reads the whole package database. */
    private static final Duration COMMAND_INTERVAL = Duration.ofMinutes(10);

    private static final int MOST_IN_A_DAY = 3;

    private record Answer(String bootId, Instant at, boolean raised, Optional<String> problem) {}

    /** The signals that ask for a reboot now, and remarks on those that are ignored. */
    private record Signals(List<String> asking, List<String> ignored) {}

    private final Cluster cluster;
    private final Host host;
    private final Clock clock;
    private @Nullable RebootLog log;
    private @Nullable RebootLog saved;
    private @Nullable Answer command;

    RebootTracker(Cluster cluster, Host host, Clock clock) {
        this.cluster = cluster;
        this.host = host;
        this.clock = clock;
    }

    /** For each step of an update, since its journal forgets the boot that it began in. */
    void noteReboot(Update update) throws IOException {
        if (!host.bootId().equals(update.bootId())) {
            remember(log().rebootedIn(update.attempt()));
        }
    }

    /** Why the goal's reboot has to happen, unless it has none or the host has had it. */
    Optional<String> reasonToReboot(ObservedNode node) throws IOException {
        NodeGoal.Reboot reboot = node.goal().flatMap(NodeGoal::reboot).orElse(null);
        if (reboot == null) {
            return Optional.empty();
        }
        if (reboot.unlessSince().isPresent()) {
            return Optional.of(reboot.reason())
                    .filter(reason -> NodeGoal.number(log().lastAttempt()).orElse(0)
                            < reboot.unlessSince().getAsLong());
        }
        List<String> asking = signals(node).asking();
        return asking.isEmpty()
                ? Optional.empty()
                : Optional.of("the host asks for it through " + String.join(" and ", asking));
    }

    /** It goes before the attempt's outcome, or the controller would ask again. Empty if the node has changed meanwhile. */
    Optional<ObservedNode> report(ObservedNode node) throws IOException {
        Signals signals = signals(node);
        Map<String, String> changes = new TreeMap<>(Map.of(
                NodeAnnotations.REBOOTED, log().lastAttempt(),
                NodeAnnotations.REBOOT_REQUIRED, String.join(",", signals.asking()),
                NodeAnnotations.REBOOT_IGNORED, NodeReporter.clip(String.join("; ", signals.ignored()))));
        changes.entrySet().removeIf(change -> node.is(change.getKey(), change.getValue()));
        Optional<ObservedNode> after = changes.isEmpty() ? Optional.of(node) : cluster.annotate(node, changes);
        String ignored = changes.getOrDefault(NodeAnnotations.REBOOT_IGNORED, "");
        if (after.isPresent() && !ignored.isEmpty()) {
            cluster.emit(KubeEvent.warning("RebootSignalIgnored", ignored));
        }
        return after;
    }

    private Signals signals(ObservedNode node) throws IOException {
        List<String> ignored = new ArrayList<>();
        List<String> raised = raised(RebootSignals.parse(node.get(NodeAnnotations.REBOOT_WHEN)), ignored);
        survey(
                raised,
                RebootSignals.parse(node.get(NodeAnnotations.REBOOT_REQUIRED)).names());
        List<String> asking = new ArrayList<>();
        for (String signal : raised) {
            if (log().survivors().contains(signal)) {
                ignored.add(signal + " still asks for a reboot after one");
            } else if (log().signalled().size() >= MOST_IN_A_DAY) {
                ignored.add(signal + " asks for a reboot again, after " + MOST_IN_A_DAY + " within a day");
            } else {
                asking.add(signal);
            }
        }
        return new Signals(asking, ignored);
    }

    /** Right after a reboot, the node still names the signals from before it. */
    private void survey(List<String> raised, List<String> reported) {
        RebootLog before = log();
        List<String> answered = before.surveyed() ? List.of() : reported;
        long now = clock.instant().getEpochSecond();
        remember(before.surveyed(
                raised.stream()
                        .filter(signal -> before.survivors().contains(signal) || answered.contains(signal))
                        .toList(),
                Stream.concat(before.signalled().stream(), answered.isEmpty() ? Stream.empty() : Stream.of(now))
                        .filter(time -> now - time < Duration.ofDays(1).toSeconds())
                        .toList()));
    }

    private List<String> raised(RebootSignals watched, List<String> problems) throws IOException {
        List<String> raised = new ArrayList<>();
        for (String file : watched.files()) {
            if (host.disk().exists(file)) {
                raised.add(file);
            }
        }
        if (watched.needsRestarting()) {
            Answer answer = askCommand();
            answer.problem().ifPresent(problems::add);
            raised.addAll(answer.raised() ? List.of(RebootSignals.COMMAND) : List.of());
        }
        return raised;
    }

    /** A command that fails asks for nothing, and a survivor stays one. */
    private Answer askCommand() throws IOException {
        String boot = host.bootId();
        Instant now = clock.instant();
        if (command == null
                || !command.bootId().equals(boot)
                || now.isAfter(command.at().plus(COMMAND_INTERVAL))) {
            try {
                command = new Answer(boot, now, host.needsRestarting(), Optional.empty());
            } catch (IOException e) {
                boolean raised = log().survivors().contains(RebootSignals.COMMAND);
                command = new Answer(
                        boot, now, raised, Optional.of("cannot ask " + RebootSignals.COMMAND + ": " + e.getMessage()));
            }
        }
        return command;
    }

    /** Neither a damaged log nor a full disk may hold up an update, or its undoing. */
    private RebootLog log() {
        if (log == null) {
            try {
                log = RebootLog.load(host.disk());
            } catch (IOException e) {
                LOG.warn("Cannot read the log of reboots: {}", e.getMessage());
                log = RebootLog.EMPTY;
            }
            saved = log;
        }
        return log;
    }

    private void remember(RebootLog next) {
        log = next;
        try {
            if (!next.equals(saved)) {
                next.save(host.disk());
                saved = next;
            }
        } catch (IOException e) {
            LOG.warn("Cannot save the log of reboots: {}", e.getMessage());
        }
    }
}
