package dev.drover.reconciler.decide.schedule;

import dev.drover.model.change.Disruption;
import dev.drover.model.kind.PoolRollout;
import dev.drover.policy.Rule;
import dev.drover.policy.Verdict;
import dev.drover.reconciler.decide.admit.PoolAdmission;
import dev.drover.reconciler.decide.snapshot.PoolSnapshot;
import dev.drover.reconciler.decide.snapshot.TargetRequest;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;

/** Lets a pool's config go before its reboots, so that a node which needs both is rebooted once. */
final class RebootOrder {
    /** A request that only these hold is about to start. */
    private static final Set<Rule> SHORT_HOLDS = EnumSet.of(Rule.SETTLE, Rule.CHECKING, Rule.AFTER);

    private RebootOrder() {}

    static Verdict judge(PoolAdmission admission, PoolRollout reboot) {
        PoolSnapshot pool = admission.pool();
        Optional<PoolRollout> failed = pool.reboots().stream()
                .filter(other ->
                        other.status().reportsFailure() && !other.name().equals(reboot.name()))
                .findFirst();
        if (failed.isPresent()) {
            return Verdict.Hold.open(
                    Rule.FAILED_REBOOT, failed.get().name() + " has failed", "run: drover retry " + pool.name());
        }
        boolean imminent = admission.policy().admits()
                || (admission.policy() instanceof Verdict.Hold hold
                        && hold.all().map(Verdict.Hold::rule).allMatch(SHORT_HOLDS::contains));
        return pool.current()
                .filter(current -> !current.isOver() || !pool.isPhaseStored())
                .or(() -> pool.request()
                        .filter(request -> imminent && request.proposal().disruption() == Disruption.REBOOT)
                        .map(TargetRequest::record))
                .<Verdict>map(config -> Verdict.Hold.open(
                        Rule.CONFIG_FIRST, config.name() + " has not finished", "see: drover status " + pool.name()))
                .orElse(Verdict.admit());
    }
}
