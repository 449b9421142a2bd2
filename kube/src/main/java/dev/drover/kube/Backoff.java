package dev.drover.kube;

import java.time.Duration;

/** Delays that grow by a factor up to a cap, and never run out. */
public record Backoff(Duration first, Duration longest, double growth) {
    public static final Backoff API = new Backoff(Duration.ofMillis(50), Duration.ofSeconds(5));

    /** Delays that double. */
    public Backoff(Duration first, Duration longest) {
        this(first, longest, 2);
    }

    /** The delay after that many failures in a row, from 1. */
    public Duration after(int failures) {
        double nanos = first.toNanos() * Math.pow(growth, failures - 1);
        return nanos < longest.toNanos() ? Duration.ofNanos((long) nanos) : longest;
    }

    /** The same, or as long as the server asked for, if that is longer. */
    public Duration after(int failures, RuntimeException error) {
        Duration own = after(failures);
        return error instanceof ApiException answer && answer.retryAfter().compareTo(own) > 0
                ? answer.retryAfter()
                : own;
    }
}
