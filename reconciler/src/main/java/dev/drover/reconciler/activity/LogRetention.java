package dev.drover.reconciler.activity;

import dev.drover.reconciler.state.ClusterState;
import dev.drover.reconciler.state.LivePool;
import dev.drover.reconciler.state.NodeState;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Keeps the log bounded. What stays is: the newest entries; the last updates of each node that exists; and whatever the cluster
 * still shows, which would be news again if it were forgotten.
 */
final class LogRetention {
    static final int NEWEST = 2000;

    private final Set<String> causes;
    private final Set<String> nodes;
    private final Set<String> pools;
    private final Instant yesterday;
    private final Map<String, Integer> newerOfNode = new HashMap<>();
    private int newer;

    private LogRetention(ClusterState cluster, Instant now) {
        causes = Stream.concat(
                        cluster.rollouts().stream().map(Cause::keyOf),
                        cluster.repository().stream()
                                .flatMap(repository -> repository.status().commits().stream())
                                .map(Cause::keyOf))
                .collect(Collectors.toSet());
        nodes = cluster.nodes().stream().map(NodeState::name).collect(Collectors.toSet());
        pools = cluster.pools().stream().map(LivePool::name).collect(Collectors.toCollection(HashSet::new));
        yesterday = now.minus(Duration.ofDays(1));
    }

    /** The pages of which at least half can go, with what is left of them. The newest page is never among them. */
    static List<ActivityPage> thinned(ActivityLog log, ClusterState cluster, Instant now) {
        LogRetention retention = new LogRetention(cluster, now);
        List<ActivityPage> thinned = new ArrayList<>();
        for (int index = log.pages().size() - 1; index >= 0; index--) {
            ActivityPage page = log.pages().get(index);
            Deque<Activity> kept = new ArrayDeque<>();
            for (int position = page.entries().size() - 1; position >= 0; position--) {
                if (retention.keeps(page.entries().get(position))) {
                    kept.addFirst(page.entries().get(position));
                }
            }
            if (index < log.pages().size() - 1
                    && kept.size() * 2 <= page.entries().size()) {
                thinned.add(page.with(List.copyOf(kept)));
            }
        }
        return thinned;
    }

    /** To be asked about each entry once, newest first. */
    private boolean keeps(Activity entry) {
        boolean recent = ++newer <= NEWEST;
        return isStillNeeded(entry) || recent;
    }

    private boolean isStillNeeded(Activity entry) {
        if (entry.isAboutNode()) {
            return nodes.contains(entry.node())
                    && newerOfNode.merge(entry.node(), 1, Integer::sum) <= ActivityLog.UPDATES_PER_NODE;
        }
        if (entry.isAboutPause()) {
            return pools.remove(entry.pool());
        }
        return entry.cause() == null
                ? entry.at().isAfter(yesterday)
                : causes.contains(entry.cause().key());
    }
}
