package dev.drover.tests.simulation;

import dev.drover.daemon.cluster.Cluster;
import dev.drover.daemon.cluster.ObservedNode;
import dev.drover.daemon.host.Guard;
import dev.drover.daemon.host.Unavailable;
import dev.drover.daemon.update.StepResult;
import dev.drover.daemon.update.Updater;
import dev.drover.model.Checked;
import dev.drover.model.EngineKind;
import dev.drover.model.change.DisruptionPolicy;
import dev.drover.model.effect.NodeConfig;
import dev.drover.model.kind.KubeEvent;
import dev.drover.model.render.Renderer;
import dev.drover.reconciler.state.NodeState;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/** One node: a host, and the real daemon logic on it, behind a stale cache and a bad connection. */
final class Machine implements Cluster {
    private static final int STEPS_A_TURN = 12;
    private static final int TURNS_IN_AN_OUTAGE = 30;

    final MemoryHost host;
    private final String name;
    private final Store store;
    private final Chance chance;
    private final Invariants invariants;
    private Updater daemon;
    private NodeState cached;
    private boolean idle;

    Machine(NodeState node, Store store, Chance chance, Invariants invariants) {
        this.name = node.name();
        this.store = store;
        this.chance = chance;
        this.invariants = invariants;
        this.host = new MemoryHost(chance, chance.percent(60));
        this.daemon = new Updater(this, host, chance);
        this.cached = node;
    }

    /** Whether it did anything. */
    boolean run() {
        if (host.isCutOff() && !chance.fault(100)) {
            // In the calm nothing else moves the clock.
            chance.advanceTo(chance.instant().plus(Duration.ofMinutes(8)));
        }
        boolean busy = runOnce();
        // An outage is long, and no boot or crash holds a machine up until it is over.
        for (int turn = 0;
                turn < TURNS_IN_AN_OUTAGE && chance.isApiAway() && guardState() != Guard.State.ABSENT;
                turn++) {
            runOnce();
        }
        return busy;
    }

    private Guard.State guardState() {
        try {
            return host.guard().state();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A real daemon tries every few seconds, so a reset in one turn does not count for all the time until the next. */
    private void renewGuardBetweenTurns() {
        try {
            if (!chance.isApiAway() && !host.isCutOff()) {
                host.guard().renew();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private boolean runOnce() {
        if (host.isRebooting()) {
            if (!chance.fault(40)) {
                boot();
            }
            return true;
        }
        if (idle && cached == truth()) {
            return false;
        }
        if (!chance.fault(25)) {
            cached = truth();
        }
        try {
            renewGuardBetweenTurns();
            StepResult progress = StepResult.ADVANCED;
            for (int steps = 0; steps < STEPS_A_TURN && progress == StepResult.ADVANCED && !chance.fault(10); steps++) {
                progress = daemon.step();
            }
            idle = progress == StepResult.IDLE && guardState() == Guard.State.ABSENT;
        } catch (Chance.Crash e) {
            restartDaemon();
        }
        if (host.isRebooting()) {
            chance.note(name + " reboots");
            invariants.rebooting(truth(), host);
            store.put(truth(), truth().meta().labels(), false);
        }
        return true;
    }

    private void boot() {
        host.boot();
        store.put(truth(), truth().meta().labels(), !host.isCutOff());
        restartDaemon();
    }

    private void restartDaemon() {
        daemon = new Updater(this, host, chance);
        reconnect();
    }

    void raise(String sentinel) {
        host.putText(sentinel, "");
        idle = false;
    }

    void reconnect() {
        cached = truth();
        idle = false;
    }

    @Override
    public ObservedNode node() {
        return new ObservedNode(cached.meta().resourceVersion(), cached.meta().annotations());
    }

    @Override
    public ObservedNode freshNode() throws Unavailable {
        connect();
        cached = truth();
        return node();
    }

    @Override
    public Optional<Checked<NodeConfig>> config(String config) throws Unavailable {
        connect();
        return Optional.ofNullable(store.configs.get(config))
                .map(live -> Renderer.effect(live.parsed().value().orElseThrow(), EngineKind.BUILTIN));
    }

    @Override
    public DisruptionPolicy disruptionPolicy() throws Unavailable {
        connect();
        return store.disruptionPolicy();
    }

    @Override
    public Optional<ObservedNode> annotate(ObservedNode seen, Map<String, String> annotations) throws Unavailable {
        connect();
        if (!seen.resourceVersion().equals(truth().meta().resourceVersion())) {
            cached = truth();
            return Optional.empty();
        }
        NodeState node = truth();
        for (Map.Entry<String, String> annotation : annotations.entrySet()) {
            node = node.annotated(annotation.getKey(), annotation.getValue());
        }
        chance.note(name + " reports " + annotations.toString().replace("machineconfiguration.openshift.io/", ""));
        invariants.reported(store.put(node), host);
        chance.maybeCrash();
        return Optional.of(freshNode());
    }

    @Override
    public void emit(KubeEvent event) {}

    private NodeState truth() {
        return store.nodes.get(name);
    }

    private void connect() throws Unavailable {
        if (chance.isApiAway() || host.isCutOff() || chance.fault(4)) {
            throw new Unavailable("connection reset");
        }
    }
}
