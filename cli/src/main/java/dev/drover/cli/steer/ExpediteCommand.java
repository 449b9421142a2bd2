package dev.drover.cli.steer;

import dev.drover.cli.Refusal;
import dev.drover.cli.status.RolloutRecords;
import dev.drover.model.EngineKind;
import dev.drover.model.kind.PoolRollout;
import dev.drover.policy.History;
import dev.failsafe.Failsafe;
import dev.failsafe.RetryPolicy;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "expedite",
        description = "Rolls out some MachineConfigs of a held commit ahead of the rest.",
        footer =
                "%nThey go on top of what the pool runs. They meet denials, pauses and health checks, and windows and freezes only if"
                        + " they need a drain. The commit stays pending until the rest has followed.")
public final class ExpediteCommand extends PoolCommand {
    private static final RetryPolicy<Optional<String>> UNTIL_ANSWERED = RetryPolicy.<Optional<String>>builder()
            .handleResultIf(Optional::isEmpty)
            .abortOn(Refusal.class)
            .withDelay(Duration.ofMillis(200))
            .withMaxRetries(100)
            .build();

    @Option(
            names = "--config",
            required = true,
            arity = "1..*",
            paramLabel = "NAME",
            description = "The MachineConfigs that go ahead.")
    private List<String> configs;

    @Option(
            names = "--reason",
            converter = Reason.class,
            required = true,
            paramLabel = "TEXT",
            description = "Why. It is kept in the pool's history.")
    private String reason;

    private PoolRollout.@Nullable Expedite asked;

    @Override
    Intervention decide(Caller caller) {
        if (caller.engine() == EngineKind.OPENSHIFT) {
            throw new Refusal(
                    "on OpenShift the MCO renders the pool, so expedite cannot be honoured; revert the held change, and push the fix alone");
        }
        // To the millisecond, since the time is what tells this request from the one before.
        asked = new PoolRollout.Expedite(
                caller.user(),
                Instant.now().truncatedTo(ChronoUnit.MILLIS),
                reason,
                configs.stream().distinct().sorted().toList());
        return steering(caller).expedite(asked);
    }

    /** Only the reconciler has the commit, so only it can tell whether the configs can go ahead. */
    @Override
    Result await(Result written, RolloutRecords records) {
        Optional<String> answer = Failsafe.with(UNTIL_ANSWERED).get(() -> answer(History.of(pool, records.rollouts())));
        return new Result(written.changed(), written.by(), answer.orElse(written.message()));
    }

    private Optional<String> answer(History history) {
        PoolRollout.Expedite request = Objects.requireNonNull(asked);
        String names = String.join(", ", request.configs());
        for (PoolRollout rollout : history.rollouts()) {
            if (request.equals(rollout.spec().expedited())) {
                return Optional.of("Expediting " + names + " as rollout " + rollout.name() + ", with disruption "
                        + rollout.status().disruption() + ". The rest of the commit stays held.");
            }
        }
        return history.rollouts().stream()
                .filter(rollout -> request.equals(rollout.spec().expedite()))
                .findFirst()
                .flatMap(carrier -> answerOn(carrier, request, names));
    }

    private static Optional<String> answerOn(PoolRollout carrier, PoolRollout.Expedite request, String names) {
        if (carrier.isOver()) {
            throw new Refusal(
                    "rollout " + carrier.name() + " has ended meanwhile, so nothing was expedited; see: drover status");
        }
        PoolRollout.ExpediteAnswer answer = carrier.status().expedite();
        if (answer == null || !answer.to().equals(request.at())) {
            return Optional.empty();
        }
        if (answer.refused()) {
            throw new Refusal("cannot expedite " + names + ": " + answer.message());
        }
        return Optional.of("Asked to expedite " + names + ". That has to wait: " + answer.message());
    }
}
