package dev.drover.reconciler.decide.record;

import dev.drover.model.kind.PoolRollout;
import dev.drover.model.kind.PoolRolloutStatus;
import dev.drover.model.node.NodeAnnotations;
import dev.drover.model.text.Text;
import dev.drover.policy.Rule;
import dev.drover.policy.Verdict;
import dev.drover.reconciler.decide.schedule.UnavailableLimit;
import dev.drover.reconciler.decide.snapshot.PoolSnapshot;
import dev.drover.reconciler.engine.Failure;
import dev.drover.reconciler.engine.NodeProgress;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;

/** Says how far a rollout under way has come, and which rule or node it waits for. */
final class ProgressText {
    /** A node that has been busy for longer is named. */
    private static final Duration USUAL_SILENCE = Duration.ofMinutes(5);

    /** The reason when no rule holds a rollout, and yet it cannot move. */
    private static final String NO_ROOM = "MaxUnavailable";

    private static final int MOST_NAMED = 3;

    private ProgressText() {}

    static PoolRolloutStatus explain(
            PoolRollout rollout, PoolRolloutStatus status, PoolSnapshot pool, Verdict verdict, Instant now) {
        String count = status.progress().summary();
        String undrained = undrained(pool);
        if (verdict instanceof Verdict.Hold hold && hold.rule() != Rule.CHECKING) {
            return status.explained(
                            hold.rule().reason(),
                            count + "; " + hold.summary(now) + obstacle(pool, node -> isStuck(node, now)) + undrained,
                            rollout.isReboot() ? naming(rollout, hold.advice()) : hold.advice(),
                            hold.until().orElse(null))
                    .alsoHeldBy(OtherHolds.of(hold, now));
        }
        List<NodeProgress> out =
                UnavailableLimit.nodesFillingLimit(status.disruption(), pool.maxUnavailable(), pool.nodes());
        if (!out.isEmpty()
                && !pool.paused()
                && status.progress().updated() + status.progress().skipped()
                        < status.progress().nodes()) {
            return status.explained(
                    NO_ROOM,
                    count + "; held: no room ("
                            + Text.some(
                                    out.stream()
                                            .map(node -> node.name() + ": " + node.activity())
                                            .toList(),
                                    MOST_NAMED)
                            + ")",
                    "mend, uncordon, skip or delete those nodes, or raise the pool's maxUnavailable above "
                            + out.size(),
                    null);
        }
        if (status.progress().updating() == 0 && !pool.observation().activity().isEmpty()) {
            return status.explained("", count + "; " + pool.observation().activity(), "", null);
        }
        boolean moving = status.progress().updating() > 0;
        return status.explained(
                "",
                count + obstacle(pool, node -> moving ? isStuck(node, now) : node.unavailable()) + undrained,
                "",
                null);
    }

    /** Goes before the hold of a commit of which some configs were expedited. Otherwise empty. */
    static String wentAhead(PoolSnapshot pool) {
        List<String> configs = pool.history().expeditedInForce().stream()
                .flatMap(rollout -> Objects.requireNonNull(rollout.spec().expedited()).configs().stream())
                .distinct()
                .toList();
        if (configs.isEmpty()) {
            return "";
        }
        boolean underWay = pool.current()
                .filter(current -> current.status().phase() == PoolRollout.Phase.PROGRESSING)
                .isPresent();
        long reached = pool.nodes().stream()
                .filter(node -> node.hasVerified(pool.target()))
                .count();
        boolean partly = pool.current().filter(PoolRollout::isOver).isPresent()
                && reached < pool.nodes().size();
        return Text.some(configs, MOST_NAMED)
                + (underWay ? " going ahead" : " went ahead")
                + (partly ? " on " + reached + "/" + pool.nodes().size() + " nodes" : "")
                + "; ";
    }

    /** When a node that is still busy comes to be named. */
    static Optional<Instant> slowFrom(NodeProgress node) {
        return node.updatingSince().map(start -> start.plus(USUAL_SILENCE));
    }

    /** Without a name, these commands would steer a config that waits in the same pool. */
    private static String naming(PoolRollout reboot, String advice) {
        return advice.replaceFirst(
                "drover (override|approve) \\S+", "$0 --rollout " + Matcher.quoteReplacement(reboot.name()));
    }

    /** A drain that has missed its deadline fails the rollout only when the other nodes have been tried. */
    private static String undrained(PoolSnapshot pool) {
        return pool.nodes().stream()
                .filter(node -> !node.skipped())
                .flatMap(node -> node.failure().stream())
                .filter(failure -> failure.reason().equals(Failure.DRAIN_DEADLINE))
                .findFirst()
                .map(failure -> "; " + failure.message())
                .orElse("");
    }

    private static String obstacle(PoolSnapshot pool, Predicate<NodeProgress> inTheWay) {
        return pool.nodes().stream()
                .filter(node -> !node.activity().isEmpty() && !node.skipped() && inTheWay.test(node))
                .findFirst()
                .map(node -> "; " + node.name() + ": " + node.activity())
                .orElse("");
    }

    /** Every node that reboots is silent and not ready for a while. That is news only when it lasts. */
    private static boolean isStuck(NodeProgress node, Instant now) {
        boolean complains =
                !node.node().annotation(NodeAnnotations.DRAIN_BLOCKED).isEmpty()
                        || !node.node().annotation(NodeAnnotations.REASON).isEmpty();
        return node.isUpdating()
                && (complains
                        || slowFrom(node).filter(from -> !now.isBefore(from)).isPresent());
    }
}
