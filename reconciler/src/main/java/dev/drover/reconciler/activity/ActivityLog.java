package dev.drover.reconciler.activity;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The stored log. Its pages, and their entries, are oldest first. */
public record ActivityLog(List<ActivityPage> pages) {
    public static final ActivityLog EMPTY = new ActivityLog(List.of());

    /** How many updates of each node are kept. */
    public static final int UPDATES_PER_NODE = 10;

    public ActivityLog {
        pages = pages.stream()
                .sorted(Comparator.comparingLong(ActivityPage::number))
                .toList();
    }

    public Stream<Activity> entries() {
        return pages.stream().flatMap(page -> page.entries().stream());
    }

    /** The node's last updates, newest first. */
    public List<Activity> ofNode(String node) {
        return entries()
                .filter(entry -> entry.isAboutNode() && entry.node().equals(node))
                .sorted(Comparator.comparingLong(Activity::sequence).reversed())
                .limit(UPDATES_PER_NODE)
                .toList();
    }

    public long lastSequence() {
        return entries().mapToLong(Activity::sequence).max().orElse(0);
    }

    /**
     * The pages to write, in this order, so that the log ends with these entries. Sequences follow the clock, so they go on
     * rising after the log was deleted or restored from a backup.
     */
    List<ActivityPage> appending(List<Activity> news, Instant now) {
        long sequence = Math.max(lastSequence(), now.toEpochMilli());
        ActivityPage page = pages.isEmpty() ? new ActivityPage(1, "", List.of()) : pages.get(pages.size() - 1);
        List<ActivityPage> written = new ArrayList<>();
        int next = 0;
        while (next < news.size()) {
            if (page.entries().size() >= ActivityPage.CAPACITY) {
                page = new ActivityPage(page.number() + 1, "", List.of());
            }
            List<Activity> entries = new ArrayList<>(page.entries());
            while (next < news.size() && entries.size() < ActivityPage.CAPACITY) {
                entries.add(news.get(next++).numbered(++sequence));
            }
            page = page.with(List.copyOf(entries));
            written.add(page);
        }
        return written;
    }
}
