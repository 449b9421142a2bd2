package dev.drover.tests.benchmark;

import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Times one rollout, from the moment it is made, by what the agents see. */
final class Progress implements Consumer<Agents.Seen> {
    private final long start = System.nanoTime();
    private final CompletableFuture<Duration> firstTargeted = new CompletableFuture<>();
    private final CompletableFuture<Duration> allDone = new CompletableFuture<>();
    private final Set<String> updating = new HashSet<>();
    private final Set<String> done = ConcurrentHashMap.newKeySet();
    private final int nodes;
    private final String from;
    private volatile int mostAtOnce;

    Progress(int nodes, String from) {
        this.nodes = nodes;
        this.from = from;
    }

    @Override
    public void accept(Agents.Seen node) {
        if (node.desired().equals(from)) {
            return;
        }
        Duration elapsed = Duration.ofNanos(System.nanoTime() - start);
        firstTargeted.complete(elapsed);
        if (node.finished()) {
            updating.remove(node.name());
            done.add(node.name());
        } else {
            updating.add(node.name());
            mostAtOnce = Math.max(mostAtOnce, updating.size());
        }
        if (done.size() == nodes) {
            allDone.complete(elapsed);
        }
    }

    CompletableFuture<Duration> firstTargeted() {
        return firstTargeted;
    }

    CompletableFuture<Duration> allDone() {
        return allDone;
    }

    int doneCount() {
        return done.size();
    }

    int mostAtOnce() {
        return mostAtOnce;
    }
}
