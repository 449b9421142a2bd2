package dev.drover.reconciler.decide.record;

import dev.drover.model.kind.PoolRollout;
import dev.drover.policy.Rule;
import dev.drover.policy.Verdict;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The holds that a rollout will still meet once its first is lifted. */
final class OtherHolds {
    /** These pass within moments, or are not asked about while another rule holds. */
    private static final Set<Rule> NOT_WORTH_SHOWING = EnumSet.of(Rule.CHECKING, Rule.SETTLE, Rule.FIRST_NODE);

    private OtherHolds() {}

    static List<PoolRollout.OtherHold> of(Verdict verdict, Instant now) {
        return shown(verdict)
                .map(hold -> new PoolRollout.OtherHold(
                        hold.rule().reason(),
                        hold.summary(now),
                        hold.advice(),
                        hold.until().orElse(null)))
                .toList();
    }

    static Stream<Instant> ends(Verdict verdict) {
        return shown(verdict).flatMap(hold -> hold.until().stream());
    }

    private static Stream<Verdict.Hold> shown(Verdict verdict) {
        return verdict instanceof Verdict.Hold first
                ? first.others().stream().filter(hold -> !NOT_WORTH_SHOWING.contains(hold.rule()))
                : Stream.empty();
    }
}
