package dev.drover.tests.simulation;

import dev.drover.model.node.Outage;
import dev.drover.reconciler.Reconciler;
import dev.drover.reconciler.decide.Decider;
import dev.drover.reconciler.effect.Effects;
import dev.drover.reconciler.effect.Inputs;
import dev.drover.reconciler.effect.Task;
import dev.drover.reconciler.effect.TaskResults;
import dev.drover.reconciler.effect.Write;
import dev.drover.reconciler.state.NodeSecrets;
import dev.drover.reconciler.state.Outcome;
import dev.drover.reconciler.state.Reporting;
import dev.drover.reconciler.state.SourceState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The real decision, in a shell that loses writes, sees every kind of object late, and crashes after any write. */
final class Controller {
    private final World world;
    private final Store store;
    private final Chance chance;
    private final Invariants invariants;
    private final Store cache;
    private final List<Outage> outages = new ArrayList<>();
    private Decider decider;
    private SourceState source = SourceState.UNKNOWN;
    private TaskResults results = TaskResults.NONE;
    private Optional<Instant> wakeAt = Optional.empty();
    private List<Object> decidedOn = List.of();

    Controller(World world, Invariants invariants) {
        this.world = world;
        this.store = world.store;
        this.chance = world.chance;
        this.invariants = invariants;
        cache = new Store(chance, world.rules.engine());
        restart();
    }

    Optional<Instant> wakeAt() {
        return wakeAt;
    }

    /** The Lease ran out, so a new term begins. */
    void resumeAfter(Outage outage) {
        outages.removeIf(earlier -> earlier.until().isAfter(outage.from()));
        outages.add(outage);
        restart();
    }

    /** Like the real loop, it decides only when something has changed or its own wake-up is due. Returns whether it did. */
    boolean run() {
        catchUp();
        results = answers(results.entries().keySet());
        List<Object> known = List.of(cache.versions(), source, results);
        if (known.equals(decidedOn)
                && wakeAt.filter(time -> !time.isAfter(chance.instant())).isEmpty()) {
            return false;
        }
        Inputs inputs = new Inputs(
                cache.state(),
                source,
                Reporting.UNKNOWN,
                results,
                Map.of(),
                List.copyOf(outages),
                "worker-0",
                chance.instant());
        Effects effects = decider.decide(inputs);
        boolean atRest = effects.writes().isEmpty()
                && effects.tasks().equals(results.entries().keySet());
        decidedOn = atRest ? known : List.of();
        wakeAt = effects.wakeAt();
        results = answers(effects.tasks());
        if (atRest && cache.versions().equals(store.versions())) {
            invariants.atRest(inputs);
        }
        try {
            chance.shuffled(effects.writes()).stream()
                    .filter(step -> !chance.fault(8))
                    .forEach(step -> write(step.write(), inputs));
        } catch (Chance.Crash e) {
            chance.note("the reconciler crashes");
            restart();
        }
        return true;
    }

    private void restart() {
        decider = new Decider(Reconciler.engine(world.rules.engine()));
        source = SourceState.UNKNOWN;
        results = TaskResults.NONE;
        decidedOn = List.of();
        cache.copy(store);
    }

    private TaskResults answers(Set<Task<?>> tasks) {
        return new TaskAnswers(world.pods, world.withWorkload, world.healthy, world.branch::read).to(tasks);
    }

    private void catchUp() {
        for (String kind : Store.KINDS) {
            if (!chance.fault(25)) {
                Set<String> late = kind.equals("Node")
                        ? store.nodes.keySet().stream()
                                .filter(node -> chance.fault(15))
                                .collect(Collectors.toSet())
                        : Set.of();
                cache.copy(store, kind, name -> !late.contains(name));
            }
        }
        if (!chance.fault(20)) {
            source = world.branch
                    .fetch(cache.repository().status().applied())
                    .with(world.secret.map(SecretKeeper::secrets).orElse(NodeSecrets.UNKNOWN));
        } else if (chance.percent(50)) {
            source = new SourceState(
                            Optional.of(new Outcome(false, "Unreachable", "no route")), source.head(), source.applied())
                    .with(source.secrets());
        }
    }

    private void write(Write write, Inputs inputs) {
        invariants.around(write, inputs, () -> store.write(write));
        cache.copy(store, write.ref().kind(), write.ref().name()::equals);
        chance.maybeCrash();
    }
}
