package dev.drover.reconciler.decide.admit;

import dev.drover.model.kind.PoolRollout;
import dev.drover.model.kind.PoolRolloutStatus;
import dev.drover.policy.Rule;
import dev.drover.policy.Verdict;
import dev.drover.reconciler.decide.snapshot.ExpediteResolver;
import dev.drover.reconciler.decide.snapshot.FleetSnapshot;
import dev.drover.reconciler.decide.snapshot.PoolSnapshot;
import dev.drover.reconciler.decide.snapshot.TargetRequest;
import dev.drover.reconciler.effect.Effects;
import dev.drover.reconciler.effect.Inputs;
import dev.drover.reconciler.engine.Engine;
import dev.drover.reconciler.engine.Failure;
import dev.drover.reconciler.engine.Readiness;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * What becomes of a person's request to send some configs ahead of a rollout that a rule holds.
 *
 * @param carrier the name of the rollout that has the request, or empty
 * @param answer why it does not go ahead; empty also while that will be known in moments
 * @param upcoming the expedited target, once the policy admits it
 * @param admitsNow whether that target is stored too, so that its rollout begins
 * @param harmless the held configs that could go ahead without a drain, where that would help
 */
public record ExpediteAdmission(
        String carrier,
        Optional<PoolRollout.ExpediteAnswer> answer,
        boolean awaitsChecks,
        Optional<TargetRequest> upcoming,
        boolean admitsNow,
        List<String> harmless) {
    public static final ExpediteAdmission NONE = advising(List.of());

    /** The holds that a change with no drain does not meet, or that an expedited one skips. */
    private static final Set<Rule> PASSED_BY = EnumSet.of(Rule.FREEZE, Rule.WINDOW, Rule.RATE_LIMIT);

    public static ExpediteAdmission decide(
            PoolAdmission admission,
            ExpediteResolver resolver,
            FleetSnapshot fleet,
            Engine engine,
            Inputs inputs,
            Effects.Builder effects) {
        PoolSnapshot pool = admission.pool();
        Optional<PoolRollout> carrier = carrierOf(admission);
        if (carrier.isEmpty()) {

            return pool.request()
                    .filter(request -> wouldHelpWith(admission.policy()))
                    .map(request -> advising(resolver.harmless(request, pool, fleet, inputs, effects)))
                    .orElse(NONE);
        }
        String name = carrier.get().name();
        PoolRollout.Expedite asked = Objects.requireNonNull(carrier.get().spec().expedite());
        // The rest would be asked for anew, which is a retry that nobody has asked for.
        if (carrier.get().status().phase() == PoolRollout.Phase.FAILED) {
            return answering(
                    name, asked, true, "rollout " + name + " has failed; " + Failure.revertOrRetry(pool.name()), false);
        }
        ExpediteResolver.Result result = resolver.resolve(asked, pool, fleet, inputs, effects);
        if (result instanceof ExpediteResolver.Result.Refused refused) {
            return answering(name, asked, true, refused.why(), false);
        }
        if (result instanceof ExpediteResolver.Result.Waiting waiting) {
            return answering(name, asked, false, waiting.why(), false);
        }
        TargetRequest request = ((ExpediteResolver.Result.Ready) result).request();
        Verdict verdict = admission.gate().judgeExpedited(request);
        if (!verdict.admits()) {
            String why = verdict.isHeldBy(Rule.CHECKING) ? "" : verdict.summary(inputs.now());
            verdict.endsAt().ifPresent(effects::wakeAt);
            return answering(
                    name,
                    asked,
                    verdict instanceof Verdict.Deny,
                    why,
                    verdict.endsAt().isEmpty());
        }
        boolean ready = pool.isPhaseStored() && engine.readiness(request.target(), inputs) instanceof Readiness.Ready;
        return new ExpediteAdmission(name, Optional.empty(), true, Optional.of(request), ready, List.of());
    }

    public static boolean wouldHelpWith(Verdict verdict) {
        return verdict instanceof Verdict.Hold hold
                && hold.all().map(Verdict.Hold::rule).anyMatch(PASSED_BY::contains);
    }

    /** The status with the answer, if it is that of the rollout which has the request. */
    public PoolRolloutStatus answerOn(PoolRollout rollout, PoolRolloutStatus status) {
        return rollout.name().equals(carrier) ? status.answering(answer.orElse(null)) : status;
    }

    /** A refusal is final, and a rollout that is about to start takes everything along. */
    private static Optional<PoolRollout> carrierOf(PoolAdmission admission) {
        PoolSnapshot pool = admission.pool();
        Optional<PoolRollout> waiting = pool.request().isPresent()
                ? pool.leadingRollout().filter(held -> !admission.policy().admits())
                : pool.history().held().or(() -> pool.current().filter(current -> !current.isOver()));
        return waiting.filter(rollout -> {
            PoolRollout.Expedite asked = rollout.spec().expedite();
            PoolRollout.ExpediteAnswer answer = rollout.status().expedite();
            return asked != null
                    && !(answer != null && answer.refused() && answer.to().equals(asked.at()))
                    && !pool.history().madeWayForExpedited(rollout);
        });
    }

    private static ExpediteAdmission advising(List<String> harmless) {
        return new ExpediteAdmission("", Optional.empty(), false, Optional.empty(), false, harmless);
    }

    private static ExpediteAdmission answering(
            String carrier, PoolRollout.Expedite asked, boolean refused, String why, boolean awaitsChecks) {
        return new ExpediteAdmission(
                carrier,
                Optional.of(new PoolRollout.ExpediteAnswer(asked.at(), refused, why))
                        .filter(answer -> !why.isEmpty()),
                awaitsChecks,
                Optional.empty(),
                false,
                List.of());
    }
}
