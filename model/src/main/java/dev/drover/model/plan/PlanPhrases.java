package dev.drover.model.plan;

import dev.drover.model.change.Disruption;
import dev.drover.model.kind.BlockedNode;
import dev.drover.model.text.Text;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The phrases that the forms of a plan share. */
final class PlanPhrases {
    static final String ADVICE =
            "If these need no reboot, add this to the spec of the MachineConfiguration named cluster:";

    private static final int MOST_LISTED = 5;

    private PlanPhrases() {}

    /** With the date only where the weekday alone could be misread. */
    static String time(Instant time, Instant now) {
        String day = Duration.between(now, time).toDays() < 6 ? "EEE" : "EEE d MMM";
        return DateTimeFormatter.ofPattern(day + " HH:mm 'UTC'", Locale.ENGLISH)
                .withZone(ZoneOffset.UTC)
                .format(time);
    }

    /** As coarse as the estimate is. */
    static String about(Duration duration) {
        long minutes = Math.round(duration.toSeconds() / 60.0);
        if (minutes == 0) {
            return "under a minute";
        }
        long halfHours = Math.round(minutes / 30.0);
        return "about " + (minutes < 90 ? minutes + " min" : halfHours / 2 + (halfHours % 2 == 0 ? " h" : ".5 h"));
    }

    /** Such as "a, b and c", or "a, b, c, d, e and 7 more". */
    static String list(List<String> words) {
        if (words.size() <= 1) {
            return String.join("", words);
        }
        boolean cut = words.size() > MOST_LISTED + 1;
        int head = cut ? MOST_LISTED : words.size() - 1;
        return String.join(", ", words.subList(0, head)) + " and "
                + (cut ? (words.size() - head) + " more" : words.get(head));
    }

    /** Empty for a start that is as good as now. */
    static Optional<String> from(Instant start, Instant now) {
        return start.isAfter(now.plus(Duration.ofMinutes(5)))
                ? Optional.of("from " + time(start, now))
                : Optional.empty();
    }

    /** A pool's facts, by label. */
    static Map<String, String> facts(PoolPlan pool, Instant now) {
        Map<String, String> facts = new LinkedHashMap<>();
        if (!pool.causes().isEmpty()) {
            facts.put("Caused by", list(pool.causes()));
        }
        if (pool.disruption() != Disruption.REBOOT && !pool.actions().isEmpty()) {
            facts.put("Actions", String.join(", ", pool.actions()));
        }
        pool.nodeUpdates().ifPresent(nodeUpdates -> {
            facts.put(
                    "Nodes",
                    nodeUpdates.nodes()
                            + (pool.disruption().drains() && nodeUpdates.nodes() > 1
                                    ? ", " + concurrency(nodeUpdates)
                                    : "")
                            + nodeUpdates
                                    .duration()
                                    .map(duration -> ", " + about(duration))
                                    .orElse("")
                            + nodeUpdates
                                    .earliestStart()
                                    .map(start -> ", " + from(start, now).orElse("starting on merge"))
                                    .orElse(""));
            if (!nodeUpdates.blocked().isEmpty()) {
                facts.put(
                        "Blocked by a budget",
                        list(nodeUpdates.blocked().stream()
                                .map(BlockedNode::toString)
                                .toList()));
            }
            if (!nodeUpdates.movedIn().isEmpty()) {
                facts.put("Moved into this pool", list(nodeUpdates.movedIn()));
            }
        });
        facts.put("Policy", pool.verdict().summary(now));
        pool.verdict()
                .behind()
                .ifPresent(commit -> facts.put(
                        "Waits behind", "the earlier commit " + commit + ", which is held; they roll out together"));
        pool.verdict()
                .removedHold()
                .ifPresent(hold -> facts.put("Hold removed", Text.quote(hold) + ", by this change's own policy"));
        pool.hint().ifPresent(hint -> facts.put("Hint", hint));
        return facts;
    }

    private static String concurrency(PoolPlan.NodeUpdates nodeUpdates) {
        return nodeUpdates.atATime() == 1
                ? "one at a time"
                : "up to " + Math.min(nodeUpdates.atATime(), nodeUpdates.nodes()) + " at a time";
    }
}
