package dev.drover.reconciler;

import dev.drover.kube.KubeApi;
import dev.drover.model.EngineKind;
import dev.drover.model.kind.SecretRef;
import dev.drover.reconciler.activity.ActivityLog;
import dev.drover.reconciler.activity.ActivityStore;
import dev.drover.reconciler.kube.cache.ClusterCache;
import dev.drover.reconciler.kube.client.ClusterSecrets;
import dev.drover.reconciler.kube.lease.LeaderTerm;
import dev.drover.reconciler.source.RepositoryAnnotations;
import dev.drover.reconciler.source.access.AccessException;
import dev.drover.reconciler.state.ClusterState;
import dev.drover.reconciler.web.Replica;
import java.time.Instant;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** The running reconciler as its web server sees it. The server is up first, so it is told of each part as that starts. */
final class ThisReplica implements Replica {
    private final RepositoryAnnotations annotations;
    private final ClusterSecrets secrets;
    private final BooleanSupplier healthy;
    private volatile EngineKind engine = EngineKind.BUILTIN;
    private volatile Optional<ClusterCache> cache = Optional.empty();
    private volatile Optional<ActivityStore> activity = Optional.empty();
    private volatile Optional<LeaderTerm> term = Optional.empty();

    ThisReplica(KubeApi api, BooleanSupplier healthy) {
        this.annotations = new RepositoryAnnotations(api);
        this.secrets = new ClusterSecrets(api);
        this.healthy = healthy;
    }

    void synced(EngineKind kind, ClusterCache synced, ActivityStore store) {
        activity = Optional.of(store);
        engine = kind;
        cache = Optional.of(synced);
    }

    void elected(LeaderTerm newTerm) {
        term = Optional.of(newTerm);
    }

    void resign() {
        term.ifPresent(LeaderTerm::end);
    }

    @Override
    public EngineKind engine() {
        return engine;
    }

    @Override
    public Optional<ClusterState> cluster() {
        return cache.map(ClusterCache::snapshot);
    }

    @Override
    public Optional<ActivityLog> activity() {
        return activity.flatMap(ActivityStore::log);
    }

    @Override
    public Optional<String> outage() {
        return cache.flatMap(ClusterCache::problem);
    }

    @Override
    public boolean leading() {
        return term.filter(LeaderTerm::valid).isPresent();
    }

    @Override
    public boolean healthy() {
        return healthy.getAsBoolean();
    }

    @Override
    public Optional<String> secret(SecretRef secret, String key) throws AccessException {
        return secrets.find(secret.name()).flatMap(found -> found.get(key));
    }

    /** The leader takes this way too, so there is only one. */
    @Override
    public void requestSync() {
        annotations.requestSync(Instant.now());
    }
}
