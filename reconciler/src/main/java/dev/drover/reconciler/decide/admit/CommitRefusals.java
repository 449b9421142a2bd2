package dev.drover.reconciler.decide.admit;

import dev.drover.model.config.MachineConfig;
import dev.drover.policy.Rule;
import dev.drover.policy.Verdict;
import dev.drover.reconciler.decide.snapshot.FleetSnapshot;
import dev.drover.reconciler.effect.Inputs;
import dev.drover.reconciler.engine.Engine;
import dev.drover.reconciler.state.ClusterState;
import dev.drover.reconciler.state.Outcome;
import dev.drover.reconciler.state.Ownership;
import dev.drover.reconciler.state.Revision;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Why a head is not applied. Nothing of a refused commit reaches the cluster. */
public final class CommitRefusals {
    private CommitRefusals() {}

    /** Why the head cannot be applied: it is invalid by itself, or in this cluster. */
    public static Optional<Outcome> ofHead(FleetSnapshot snapshot, Inputs inputs) {
        return inputs.source()
                .head()
                .flatMap(head -> head instanceof Revision.Rejected rejected
                        ? Optional.of(new Outcome(false, rejected.reason(), rejected.message()))
                        : snapshot.refusal().or(() -> MissingSecrets.holdOfUnresolved(inputs)));
    }

    /** Why the pending head cannot be applied here, though it is valid by itself. */
    public static Optional<Outcome> ofPending(FleetSnapshot snapshot, Engine engine, ClusterState cluster) {
        return Stream.of(
                        takeovers(snapshot, cluster),
                        failedRenders(snapshot),
                        objections(snapshot, engine, cluster),
                        snapshot.revisions().newer().stream()
                                .flatMap(head -> GeneratorRefusals.of(
                                        head.repository().generators(),
                                        snapshot.desired().pools().values(),
                                        cluster)),
                        newContests(snapshot),
                        denials(snapshot),
                        majorityThreats(snapshot, engine, cluster))
                .flatMap(Function.identity())
                .findFirst();
    }

    private static Stream<Outcome> takeovers(FleetSnapshot snapshot, ClusterState cluster) {
        Set<String> names = snapshot.revisions().newer().stream()
                .flatMap(head -> head.repository().configs().stream())
                .map(MachineConfig::name)
                .collect(Collectors.toSet());
        return cluster.configs().stream()
                .filter(config -> names.contains(config.name()) && Ownership.isGenerated(config))
                .map(config -> "a controller generates the MachineConfig " + config.name()
                        + "; remove it from Git, or give the one in Git another name")
                .map(why -> new Outcome(false, "GeneratedConfig", why));
    }

    private static Stream<Outcome> failedRenders(FleetSnapshot snapshot) {
        return snapshot.pools().stream()
                .filter(pool -> pool.rendered().value().isEmpty())
                .map(pool -> "pool " + pool.name() + " does not render: "
                        + pool.rendered().errorSummary())
                .map(why -> new Outcome(false, "RenderFailed", why));
    }

    /** Only for the pools that the commit changes. */
    private static Stream<Outcome> objections(FleetSnapshot snapshot, Engine engine, ClusterState cluster) {
        return snapshot.affected().stream()
                .flatMap(pool -> Stream.ofNullable(snapshot.desired().pools().get(pool.name()))
                        .filter(next -> cluster.pool(next.name()).isEmpty()
                                || !next.osImageStream().equals(pool.pool().osImageStream())))
                .flatMap(next -> engine.rollouts().objectionTo(next, cluster).stream())
                .map(why -> new Outcome(false, "UnknownImageStream", why));
    }

    private static Stream<Outcome> newContests(FleetSnapshot snapshot) {
        return snapshot.nextMembership().contested().keySet().stream()
                .filter(node -> !snapshot.membership().contested().containsKey(node))
                .map(snapshot.nextMembership()::describeContest)
                .map(why -> new Outcome(false, "NodeInTwoPools", why));
    }

    private static Stream<Outcome> denials(FleetSnapshot snapshot) {
        return snapshot.affected().stream().flatMap(pool -> {
            return PoolGate.denial(pool) instanceof Verdict.Deny deny
                    ? Stream.of(new Outcome(false, deny.rule().reason(), "denied: " + deny.why()))
                    : Stream.empty();
        });
    }

    /** A value that the cluster has already is not this commit's fault, unless the commit would roll the pool out with it. */
    private static Stream<Outcome> majorityThreats(FleetSnapshot snapshot, Engine engine, ClusterState cluster) {
        return snapshot.pools().stream()
                .flatMap(pool -> Stream.ofNullable(snapshot.desired().pools().get(pool.name()))
                        .filter(next ->
                                !next.maxUnavailable().equals(pool.pool().maxUnavailable()) || pool.awaitsCommit()))
                .flatMap(
                        next -> engine
                                .rollouts()
                                .threatToMajority(
                                        next, snapshot.nextMembership().nodesOf(next.name()), cluster)
                                .stream())
                .map(threat -> new Outcome(false, Rule.MAJORITY.reason(), "denied: " + threat));
    }
}
