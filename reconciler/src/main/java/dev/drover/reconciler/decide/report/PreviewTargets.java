package dev.drover.reconciler.decide.report;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.change.DisruptionPolicy;
import dev.drover.model.config.Manifest;
import dev.drover.policy.Rule;
import dev.drover.policy.Verdict;
import dev.drover.reconciler.decide.admit.PoolAdmission;
import dev.drover.reconciler.decide.snapshot.FleetSnapshot;
import dev.drover.reconciler.decide.snapshot.PoolSnapshot;
import dev.drover.reconciler.engine.PreviewOrders;
import dev.drover.reconciler.state.ClusterState;
import dev.drover.reconciler.state.Live;
import dev.drover.reconciler.state.Ownership;
import dev.drover.reconciler.state.Revision;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Picks the targets that hosts are asked about: all in Observe mode, and otherwise those that will be held for a while. */
public final class PreviewTargets {
    /** The default policy has none of these, so an ordinary rollout costs no write for a preview. */
    private static final Set<Rule> LASTING_HOLDS =
            EnumSet.of(Rule.APPROVAL, Rule.REQUIRED_STATUS, Rule.PAUSE, Rule.FREEZE, Rule.WINDOW);

    private PreviewTargets() {}

    public static PreviewOrders observed(FleetSnapshot fleet, ClusterState cluster) {
        return of(fleet.pools().stream(), fleet, cluster);
    }

    public static PreviewOrders held(List<PoolAdmission> admissions, FleetSnapshot fleet, ClusterState cluster) {
        return of(
                admissions.stream()
                        .filter(admission -> admission.policy() instanceof Verdict.Hold first
                                && first.all().anyMatch(hold -> LASTING_HOLDS.contains(hold.rule())))
                        .map(PoolAdmission::pool),
                fleet,
                cluster);
    }

    private static PreviewOrders of(Stream<PoolSnapshot> pools, FleetSnapshot fleet, ClusterState cluster) {
        List<PreviewOrders.OfPool> orders = pools.flatMap(pool -> pool
                        .request()
                        .map(request -> new PreviewOrders.OfPool(
                                request.target(), fleet.nextMembership().nodesOf(pool.name())))
                        .stream())
                .toList();
        Set<String> coming = Stream.concat(
                        fleet.pools().stream()
                                .flatMap(pool -> pool.request().stream())
                                .map(request -> request.target().name()),
                        cluster.rollouts().stream()
                                .filter(rollout ->
                                        !fleet.observeOnly() && rollout.status().finishedAt() == null)
                                .map(rollout -> rollout.spec().to()))
                .collect(Collectors.toSet());
        return new PreviewOrders(
                orders, orders.isEmpty() ? Optional.empty() : machineConfiguration(fleet, cluster), coming);
    }

    /** The pending commit's, or else the one in the cluster, unless that commit would delete it. */
    private static Optional<ObjectNode> machineConfiguration(FleetSnapshot fleet, ClusterState cluster) {
        Optional<Revision.Valid> pending = fleet.revisions().pending();
        return pending.stream()
                .flatMap(head -> head.repository().manifests().stream())
                .filter(manifest -> manifest.kind().equals(DisruptionPolicy.KIND))
                .map(Manifest::json)
                .findFirst()
                .or(() -> cluster.machineConfiguration()
                        .filter(stored -> pending.isEmpty() || !Ownership.isFromGit(stored))
                        .map(Live::json))
                .map(PreviewTargets::bare);
    }

    /** Without what changes at every write of the object. */
    private static ObjectNode bare(ObjectNode object) {
        ObjectNode bare = object.deepCopy().retain("apiVersion", "kind", "spec");
        bare.putObject("metadata").set("name", object.at("/metadata/name"));
        return bare;
    }
}
