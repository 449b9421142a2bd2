package dev.drover.model.node;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/** A time in which no reconciler could act, for want of the API server or of a leader. */
public record Outage(Instant from, Instant until) {
    /** When that much time has passed after the start, not counting these outages, which are oldest first. */
    public static Instant endOf(Instant start, Duration span, List<Outage> outages) {
        Instant end = start.plus(span);
        for (Outage outage : outages) {
            if (outage.until.isAfter(start) && outage.from.isBefore(end)) {
                end = end.plus(outage.lengthAfter(start));
            }
        }
        return end;
    }

    /** How much of it came after that time. */
    public Duration lengthAfter(Instant start) {
        return until.isAfter(start) ? Duration.between(Collections.max(List.of(start, from)), until) : Duration.ZERO;
    }

    public Outage shiftedBy(Duration offset) {
        return new Outage(from.plus(offset), until.plus(offset));
    }
}
