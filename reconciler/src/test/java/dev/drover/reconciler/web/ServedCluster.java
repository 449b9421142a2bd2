package dev.drover.reconciler.web;

import dev.drover.model.EngineKind;
import dev.drover.model.kind.SecretRef;
import dev.drover.reconciler.activity.ActivityLog;
import dev.drover.reconciler.state.ClusterState;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;

/** The real web server on loopback, showing whatever cluster state a test gives it. */
final class ServedCluster implements Replica, AutoCloseable {
    static final String TOKEN = "shared secret";

    private final AtomicReference<ClusterState> cluster = new AtomicReference<>();
    private final AtomicReference<String> outage = new AtomicReference<>();
    private final AtomicReference<ActivityLog> log = new AtomicReference<>(ActivityLog.EMPTY);
    private final AtomicInteger syncs = new AtomicInteger();
    private final AtomicInteger secretReads = new AtomicInteger();
    private final WebServer server = WebServer.start(new InetSocketAddress("127.0.0.1", 0), this);
    private final int port = server.port();

    void show(ClusterState state) {
        cluster.set(state);
    }

    void lose(String why) {
        outage.set(why);
    }

    URI uri(String path) {
        return URI.create("http://127.0.0.1:" + port + path);
    }

    int syncs() {
        return syncs.get();
    }

    int secretReads() {
        return secretReads.get();
    }

    @Override
    public EngineKind engine() {
        return EngineKind.BUILTIN;
    }

    @Override
    public Optional<ClusterState> cluster() {
        return Optional.ofNullable(cluster.get());
    }

    @Override
    public Optional<ActivityLog> activity() {
        return Optional.of(log.get());
    }

    void show(ActivityLog activity) {
        log.set(activity);
    }

    @Override
    public Optional<String> outage() {
        return Optional.ofNullable(outage.get());
    }

    @Override
    public boolean leading() {
        return true;
    }

    @Override
    public boolean healthy() {
        return true;
    }

    @Override
    public Optional<String> secret(SecretRef secret, String key) {
        secretReads.incrementAndGet();
        return Optional.of(TOKEN).filter(token -> secret.name().equals("hook") && key.equals("token"));
    }

    @Override
    public void requestSync() {
        syncs.incrementAndGet();
    }

    @Override
    public void close() {
        server.close();
    }
}
