package dev.drover.reconciler.kube.cache;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.kube.ClusterKind;
import dev.drover.kube.KubeApi;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Function;

/** The objects of one kind, kept up to date by a watch of their own, for a reader that needs more of them than a pass does. */
public final class WatchedObjects<T> implements AutoCloseable {
    private final Store<T> store;
    private final Informer informer;

    /**
     * @param alike whether a change between two values is not worth announcing
     * @param onChange must do no more than wake another thread
     */
    public WatchedObjects(
            KubeApi api,
            ClusterKind kind,
            Function<ObjectNode, T> decoder,
            BiPredicate<T, T> alike,
            Runnable onChange) {
        store = new Store<>(kind, decoder, alike, onChange);
        informer = new Informer(api, store, onChange);
    }

    public void start() {
        informer.start();
    }

    /** Until then, an object that is not found may exist. */
    public boolean listedOnce() {
        return informer.listedOnce();
    }

    /** Why the watch is not following the cluster just now. */
    public Optional<String> problem() {
        return informer.problem();
    }

    public Optional<T> get(String name) {
        return store.get(name);
    }

    public List<T> all() {
        return store.values();
    }

    @Override
    public void close() {
        informer.close();
    }
}
