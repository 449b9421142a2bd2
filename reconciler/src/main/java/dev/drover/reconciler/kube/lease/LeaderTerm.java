package dev.drover.reconciler.kube.lease;

import dev.drover.model.node.Outage;
import java.util.List;
import java.util.function.LongSupplier;

/**
 * One spell of leadership. It is valid only while the Lease was renewed so recently, by this process's monotonic clock,
 * that no other replica can have taken it. So a leader that was frozen finds its term over before it has asked anyone.
 */
public final class LeaderTerm {
    private final LongSupplier nanoTime;
    private long validUntil;
    private List<Outage> outages;
    private boolean over;

    LeaderTerm(LongSupplier nanoTime, long validUntil, List<Outage> outages) {
        this.outages = outages;
        this.nanoTime = nanoTime;
        this.validUntil = validUntil;
    }

    /** Once false, false for good. */
    public synchronized boolean valid() {
        over |= nanoTime.getAsLong() - validUntil >= 0;
        return !over;
    }

    /** The last few times in which no leader could act, by this machine's clock. */
    public synchronized List<Outage> outages() {
        return outages;
    }

    synchronized void extend(long until, List<Outage> outagesSoFar) {
        if (valid()) {
            outages = outagesSoFar;
            validUntil = until;
        }
    }

    public synchronized void end() {
        over = true;
    }
}
