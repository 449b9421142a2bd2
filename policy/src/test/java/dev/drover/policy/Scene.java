package dev.drover.policy;

import dev.drover.model.Checked;
import dev.drover.model.EngineKind;
import dev.drover.model.change.Change;
import dev.drover.model.change.Disruption;
import dev.drover.model.config.Repository;
import dev.drover.model.effect.NodeConfig;
import dev.drover.model.kind.Durations;
import dev.drover.model.kind.PoolRollout;
import dev.drover.model.kind.PoolRollout.Phase;
import dev.drover.model.kind.PoolRolloutSpec;
import dev.drover.model.kind.RolloutPolicy;
import dev.drover.model.load.Loader;
import dev.drover.model.load.MemoryTree;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** One pool's policy and past, built up as a test tells it. Configs are single letters. */
final class Scene {
    /** A Monday. */
    static final Instant START = Instant.parse("2026-03-02T12:00:00Z");

    private final List<RolloutPolicy> policies = new ArrayList<>();
    private final List<PoolRollout> rollouts = new ArrayList<>();
    private final List<Situation.OtherPool> others = new ArrayList<>();
    private final Map<RolloutPolicy.HealthCheck, Situation.Answer> health = new HashMap<>();
    private Instant now = START;
    private Disruption disruption = Disruption.REBOOT;
    private boolean paused;

    /** Each argument is the spec of one policy, in YAML's flow style. The pool has verified config A long ago. */
    Scene(String... specs) {
        for (String spec : specs) {
            String yaml = "{apiVersion: drover.dev/v1, kind: RolloutPolicy, metadata: {name: p" + policies.size()
                    + "}, spec: {" + spec + "}}";
            Checked<Repository> loaded =
                    Loader.load(new MemoryTree(Map.of("p.yaml", "---\n" + yaml)), "", EngineKind.BUILTIN);
            policies.addAll(loaded.value()
                    .orElseThrow(() -> new AssertionError(loaded.errorSummary()))
                    .policies());
        }
        now = START.minus(Duration.ofDays(30));
        rollOut("A");
        now = START;
    }

    Gate gate() {
        return Gate.of("worker", policies, List.of());
    }

    History history() {
        return History.of("worker", rollouts);
    }

    Instant now() {
        return now;
    }

    Scene after(String duration) {
        now = now.plus(Durations.parse(duration));
        return this;
    }

    Scene disrupting(Disruption value) {
        disruption = value;
        return this;
    }

    Scene paused() {
        paused = true;
        return this;
    }

    Scene beside(Situation.OtherPool other) {
        others.add(other);
        return this;
    }

    Scene healthy(boolean passed) {
        gate().policy().healthChecks().forEach(check -> health.put(check, new Situation.Answer(passed, "2 series")));
        return this;
    }

    Scene ask(String config) {
        PoolRollout.Request request = gate().request(config, history(), now);
        history().held().ifPresent(held -> withdraw());
        rollouts.add(PoolRollout.requested(
                PoolRolloutSpec.of("worker", history().nextSequence(), "c1", null, config, false), request));
        return this;
    }

    Scene withdraw() {
        return end(Phase.SUPERSEDED);
    }

    Scene admit() {
        List<String> undoes = history().undoneBy(newest().spec().to());
        return change(rollout ->
                rollout.with(rollout.status().assessed(disruption, undoes).progressing(now, 0)));
    }

    Scene end(Phase phase) {
        return change(rollout -> rollout.with(rollout.status().ended(phase, now)));
    }

    Scene rollOut(String... configs) {
        Arrays.stream(configs).forEach(config -> ask(config).admit().end(Phase.SUCCEEDED));
        return this;
    }

    Scene fail(String config) {
        return ask(config).admit().end(Phase.FAILED);
    }

    Scene approve() {
        return change(rollout -> rollout.with(rollout.spec().approved(new PoolRollout.Decision("admin", now, ""))));
    }

    Scene override(String... rules) {
        return change(rollout -> rollout.with(
                rollout.spec().overridden(new PoolRollout.Waiver("admin", now, "urgent", List.of(rules)))));
    }

    Scene soaking(int updated) {
        return change(rollout -> rollout.with(rollout.status()
                .with(new PoolRollout.Progress(9, updated, 0, 0, now, now, List.of(), List.of(), null, 0, List.of()))));
    }

    Proposal proposal() {
        return new Proposal(
                newest(), Change.between(NodeConfig.EMPTY, NodeConfig.EMPTY), List.of(), disruption, Optional.empty());
    }

    Situation situation() {
        return new Situation(now, history(), paused, others, health, Map.of(), Optional.empty());
    }

    /** On the newest request. */
    String verdict() {
        return brief(gate().admit(proposal(), situation()));
    }

    /** On one more node of the newest rollout. */
    String nodeVerdict(int started) {
        FirstNodeProgress alone =
                new FirstNodeProgress("worker", false, Set.of("c1"), FirstNodeProgress.State.NOT_BEGUN);
        return brief(gate().start(
                        new NodeStart(newest(), disruption, started, false, Optional.empty(), alone, List.of()),
                        situation()));
    }

    /** "admit", or the rule and how long it holds from now. */
    String brief(Verdict verdict) {
        if (verdict instanceof Verdict.Hold hold) {
            return hold.rule().reason()
                    + hold.until()
                            .map(until -> " " + Durations.format(Duration.between(now, until)))
                            .orElse("");
        }
        return verdict.admits() ? "admit" : verdict.summary(now);
    }

    private PoolRollout newest() {
        return rollouts.get(rollouts.size() - 1);
    }

    private Scene change(UnaryOperator<PoolRollout> change) {
        rollouts.set(rollouts.size() - 1, change.apply(newest()));
        return this;
    }
}
