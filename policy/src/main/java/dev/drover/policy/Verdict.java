package dev.drover.policy;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A rule's answer. */
public sealed interface Verdict {

    record Admit() implements Verdict {}

    /**
     * Not now.
     *
     * @param until empty when time alone does not end it
     * @param advice how to lift it
     * @param others the holds of other rules, which are there to be shown and decide nothing
     */
    record Hold(Rule rule, String why, Optional<Instant> until, String advice, List<Hold> others) implements Verdict {
        public Hold(Rule rule, String why, Optional<Instant> until, String advice) {
            this(rule, why, until, advice, List.of());
        }

        /** This hold, and then the others. */
        public Stream<Hold> all() {
            return Stream.concat(Stream.of(new Hold(rule, why, until, advice)), others.stream());
        }

        public static Hold until(Instant until, Rule rule, String why, String advice) {
            return new Hold(rule, why, Optional.of(until), advice);
        }

        public static Hold open(Rule rule, String why, String advice) {
            return new Hold(rule, why, Optional.empty(), advice);
        }
    }

    /** Not this change, at any time. */
    record Deny(Rule rule, String why, String advice) implements Verdict {}

    static Verdict admit() {
        return new Admit();
    }

    default boolean admits() {
        return this instanceof Admit;
    }

    /** When a hold ends by itself, if it does. */
    default Optional<Instant> endsAt() {
        return this instanceof Hold hold ? hold.until : Optional.empty();
    }

    default boolean isHeldBy(Rule rule) {
        return this instanceof Hold hold && hold.rule == rule;
    }

    /** This verdict, unless it admits. */
    default Verdict then(Supplier<Verdict> next) {
        return admits() ? next.get() : this;
    }

    /** The same verdict. If it is a hold, it also tells of the holds among these, one for each rule. */
    default Verdict alongWith(Stream<Verdict> more) {
        if (!(this instanceof Hold first)) {
            return this;
        }
        Map<Rule, Hold> byRule = new LinkedHashMap<>();
        Stream.concat(Stream.of(this), more)
                .flatMap(verdict -> verdict instanceof Hold hold ? hold.all() : Stream.empty())
                .forEach(hold -> byRule.putIfAbsent(hold.rule, hold));
        byRule.remove(first.rule);
        return new Hold(first.rule, first.why, first.until, first.advice, List.copyOf(byRule.values()));
    }

    /** One line, such as "held: flapping, until 14:30 UTC (this config was undone at 12:30 UTC)". */
    default String summary(Instant now) {
        if (this instanceof Hold hold) {
            String until =
                    hold.until.map(time -> ", until " + Times.brief(time, now)).orElse("");
            return "held: " + hold.rule.label() + until + " (" + hold.why + ")";
        }
        return this instanceof Deny deny ? "denied: " + deny.why : "admitted";
    }

    /** A denial before any hold, and of holds the one that lasts longest; the earlier of equals. */
    static Verdict strictest(Stream<Verdict> verdicts) {
        return verdicts.reduce(admit(), (first, second) -> end(second).isAfter(end(first)) ? second : first);
    }

    private static Instant end(Verdict verdict) {
        if (verdict instanceof Hold hold) {
            return hold.until.orElse(Instant.MAX.minusSeconds(1));
        }
        return verdict.admits() ? Instant.MIN : Instant.MAX;
    }
}
