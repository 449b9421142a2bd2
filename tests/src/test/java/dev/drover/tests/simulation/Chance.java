package dev.drover.tests.simulation;

import dev.drover.model.node.Outage;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;

/** All the luck and all the time of one run. */
final class Chance extends Clock {
    /** A process dies: nothing that it was doing goes on. */
    static final class Crash extends Error {
        private static final long serialVersionUID = 1;

        Crash() {
            super(null, null, false, false);
        }
    }

    private final Random random;
    private final List<String> trace = new ArrayList<>();
    private Instant now = Instant.parse("2026-03-02T09:00:00Z");
    private Duration outages = Duration.ZERO;
    private boolean apiAway;
    private boolean calm;

    Chance(long seed) {
        random = new Random(new SplittableRandom(seed).nextLong());
    }

    boolean percent(double percent) {
        return random.nextDouble() * 100 < percent;
    }

    boolean fault(double percent) {
        return !calm && percent(percent);
    }

    void maybeCrash() {
        if (fault(1)) {
            throw new Crash();
        }
    }

    int below(int bound) {
        return random.nextInt(bound);
    }

    <T> T oneOf(Collection<T> choices) {
        return List.copyOf(choices).get(below(choices.size()));
    }

    <T> List<T> shuffled(Collection<T> items) {
        List<T> list = new ArrayList<>(items);
        Collections.shuffle(list, random);
        return list;
    }

    void calmDown() {
        calm = true;
    }

    void advanceTo(Instant time) {
        now = time.isAfter(now) ? time : now;
    }

    /** Time passes with no API server, and with the machines left to themselves. */
    Outage outage(Duration length, Runnable machines) {
        Outage outage = new Outage(now, now.plus(length));
        note("the API server is away for " + length);
        apiAway = true;
        machines.run();
        now = outage.until();
        outages = outages.plus(length);
        machines.run();
        apiAway = false;
        return outage;
    }

    boolean isApiAway() {
        return apiAway;
    }

    /** A clock that stands still in an outage. */
    Instant withoutOutages() {
        return now.minus(outages);
    }

    void note(String event) {
        trace.add(now + " " + event);
    }

    String lastEvents() {
        return String.join(
                "\n", trace.subList(Math.max(0, trace.size() - Integer.getInteger("trace", 40)), trace.size()));
    }

    @Override
    public Instant instant() {
        return now;
    }

    @Override
    public ZoneId getZone() {
        return ZoneOffset.UTC;
    }

    @Override
    public Clock withZone(ZoneId zone) {
        return this;
    }
}
