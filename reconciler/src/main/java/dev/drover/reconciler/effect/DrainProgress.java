package dev.drover.reconciler.effect;

import dev.drover.model.text.Text;
import java.util.List;

/**
 * How far a drain has come.
 *
 * @param detail what it waits for; empty while all goes as it should
 * @param evicted the pods that it has evicted so far, as NAMESPACE/NAME
 */
public record DrainProgress(State state, String detail, List<String> evicted) {
    private static final int MOST_NAMED = 12;

    public enum State {
        /** Pods are ending, or their volumes detaching. */
        WAITING,
        /** An eviction is refused, as by a budget. */
        REFUSED,
        /** The node has a pod that must not be evicted, so none is. */
        PROTECTED,
        EMPTY
    }

    /** Such as "evicted 2 pods: shop/web-1, shop/db-0". */
    public String summary() {
        return evicted.isEmpty()
                ? "evicted no pod"
                : "evicted " + Text.count(evicted.size(), "pod") + ": " + Text.some(evicted, MOST_NAMED);
    }
}
