package dev.drover.reconciler.activity;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.kube.ClusterKind;
import dev.drover.kube.KubeApi;
import dev.drover.model.yaml.Json;
import dev.drover.reconciler.kube.cache.WatchedObjects;
import dev.drover.reconciler.state.LivePool;
import dev.drover.reconciler.state.PauseNote;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The log's ConfigMaps, from a watch. Every write is conditional, so one that rests on a stale view is refused. */
public final class ActivityStore implements AutoCloseable {
    private final KubeApi api;
    private final WatchedObjects<Optional<ActivityPage>> watch;
    private List<Optional<ActivityPage>> seen = List.of();
    private ActivityLog log = ActivityLog.EMPTY;
    private volatile Runnable listener = () -> {};

    private ActivityStore(KubeApi api) {
        this.api = api;
        this.watch = new WatchedObjects<>(
                api, ClusterKind.CONFIG_MAP, ActivityPage::decode, Optional::equals, () -> listener.run());
    }

    /** Returns at once. */
    public static ActivityStore start(KubeApi api) {
        ActivityStore store = new ActivityStore(api);
        store.watch.start();
        return store;
    }

    /** Reads the log once, for a command. */
    public static ActivityLog read(KubeApi api) {
        List<ActivityPage> pages = new ArrayList<>();
        api.list(
                ClusterKind.CONFIG_MAP.path(),
                "",
                configMap -> ActivityPage.decode(configMap).ifPresent(pages::add));
        return new ActivityLog(pages);
    }

    /** Empty until it has been read. It is the same instance for as long as no ConfigMap changes. */
    @SuppressWarnings("ReferenceEquality") // The watch hands out one list until something changes.
    public synchronized Optional<ActivityLog> log() {
        if (!watch.listedOnce()) {
            return Optional.empty();
        }
        List<Optional<ActivityPage>> latest = watch.all();
        if (latest != seen) {
            seen = latest;
            log = new ActivityLog(latest.stream().flatMap(Optional::stream).toList());
        }
        return Optional.of(log);
    }

    /** Why the log is not being followed just now. */
    public Optional<String> problem() {
        return watch.problem();
    }

    /** Replaces the listener, which must do no more than wake another thread. */
    public void onChange(Runnable newListener) {
        listener = newListener;
    }

    /** A page with no entries is deleted. */
    void write(ActivityPage page) {
        String path = ClusterKind.CONFIG_MAP.path(page.name());
        if (page.entries().isEmpty()) {
            ObjectNode options = Json.object().put("apiVersion", "v1").put("kind", "DeleteOptions");
            options.putObject("preconditions").put("resourceVersion", page.resourceVersion());
            api.send(KubeApi.Request.json("DELETE", path, options));
        } else {
            api.send(
                    page.resourceVersion().isEmpty()
                            ? KubeApi.Request.json("POST", ClusterKind.CONFIG_MAP.path(), page.encode())
                            : KubeApi.Request.json("PUT", path, page.encode()));
        }
    }

    /** Takes the note off a pool whose pause is over, so that it is not taken for that of a later pause by other means. */
    void removePauseNote(LivePool pool) {
        ObjectNode patch = Json.object();
        patch.putObject("metadata")
                .put("resourceVersion", pool.object().meta().resourceVersion())
                .putObject("annotations")
                .putNull(PauseNote.ANNOTATION);
        api.send(KubeApi.Request.mergePatch(ClusterKind.POOL.path(pool.name()), patch));
    }

    @Override
    public void close() {
        watch.close();
    }
}
