package dev.drover.reconciler.activity;

import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Tells what is news from what the log has already. After a restart, all that the cluster still shows is noticed again. */
final class Duplicates {
    /** Paths come from nodes, so the entries that they can cause are bounded. */
    private static final int DRIFTS_PER_POOL_AND_DAY = 10;

    private final Set<String> keys = new HashSet<>();
    private final Map<String, List<Activity>> ofNode = new HashMap<>();
    private final Map<String, Activity> lastPause = new HashMap<>();
    private final Map<String, Integer> drifts = new HashMap<>();

    private Duplicates() {}

    static List<Activity> remove(Collection<Activity> noticed, ActivityLog log) {
        Set<String> nodes = noticed.stream().map(Activity::node).collect(Collectors.toSet());
        Duplicates known = new Duplicates();
        log.entries().filter(entry -> nodes.contains(entry.node())).forEach(known::add);
        List<Activity> news = new ArrayList<>();
        for (Activity entry : noticed) {
            if (!known.has(entry)) {
                known.add(entry);
                news.add(entry);
            }
        }
        return news;
    }

    private void add(Activity entry) {
        if (entry.isAboutNode()) {
            ofNode.computeIfAbsent(entry.node(), unused -> new ArrayList<>()).add(entry);
        } else if (entry.isAboutPause()) {
            lastPause.put(entry.pool(), entry);
        } else {
            keys.add(entry.key());
            if (entry.type() == Activity.Type.DRIFT) {
                drifts.merge(poolAndDay(entry), 1, Integer::sum);
            }
        }
    }

    private boolean has(Activity entry) {
        if (entry.isAboutNode()) {
            return hasUpdate(entry, ofNode.getOrDefault(entry.node(), List.of()));
        }
        if (entry.isAboutPause()) {
            return hasPause(entry, lastPause.get(entry.pool()));
        }
        return keys.contains(entry.key())
                || (entry.type() == Activity.Type.DRIFT
                        && drifts.getOrDefault(poolAndDay(entry), 0) >= DRIFTS_PER_POOL_AND_DAY);
    }

    /** An update ends once. One whose start is unknown is news only if it leaves the node elsewhere than the log does. */
    private static boolean hasUpdate(Activity entry, List<Activity> earlier) {
        if (entry.startedAt() != null) {
            return earlier.stream().anyMatch(other -> Objects.equals(other.startedAt(), entry.startedAt()));
        }
        return earlier.stream()
                .filter(other -> entry.type() == Activity.Type.NODE_FAILED || other.type() == entry.type())
                .reduce((older, newer) -> newer)
                .filter(last -> last.type() == entry.type() && last.config().equals(entry.config()))
                .isPresent();
    }

    /** A pool that is paused can be paused again, by someone who gives a new reason. */
    private static boolean hasPause(Activity entry, @Nullable Activity last) {
        if (last == null || last.type() == Activity.Type.RESUMED) {
            return entry.type() == Activity.Type.RESUMED;
        }
        return entry.type() == Activity.Type.PAUSED
                && (entry.by().isEmpty()
                        || (entry.at().equals(last.at()) && entry.message().equals(last.message())));
    }

    private static String poolAndDay(Activity entry) {
        return entry.pool() + " " + entry.at().truncatedTo(ChronoUnit.DAYS);
    }
}
