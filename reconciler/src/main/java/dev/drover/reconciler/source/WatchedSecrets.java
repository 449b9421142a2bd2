package dev.drover.reconciler.source;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.kube.ClusterKind;
import dev.drover.kube.KubeApi;
import dev.drover.reconciler.kube.cache.WatchedObjects;
import dev.drover.reconciler.kube.client.ClusterSecrets;
import dev.drover.reconciler.source.access.AccessException;
import dev.drover.reconciler.source.access.Secret;
import dev.drover.reconciler.source.access.SecretStore;
import dev.drover.reconciler.state.NodeSecrets;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * The Secrets of Drover's namespace, from a watch. So a rotated one starts a sync at once, and an API server that is
 * away for a moment does not look like a broken source.
 */
record WatchedSecrets(WatchedObjects<Stored> watch) implements SecretStore {
    /** One Secret, as credentials and as files. */
    record Stored(Secret credentials, NodeSecrets.Entry files) {
        static Stored decode(JsonNode json) {
            return new Stored(ClusterSecrets.decode(json), NodeSecrets.Entry.decode(json));
        }
    }

    static WatchedSecrets of(KubeApi api, Runnable onChange) {
        return new WatchedSecrets(
                new WatchedObjects<>(api, ClusterKind.SECRET, Stored::decode, Stored::equals, onChange));
    }

    NodeSecrets forNodes() {
        return new NodeSecrets(
                watch.listedOnce(),
                watch.all().stream()
                        .collect(Collectors.toUnmodifiableMap(
                                secret -> secret.credentials().name(), Stored::files)));
    }

    Optional<Secret> credentials(String name) {
        return watch.get(name).map(Stored::credentials);
    }

    @Override
    public Optional<Secret> find(String name) throws AccessException {
        if (!watch.listedOnce()) {
            throw new AccessException(
                    AccessException.Reason.LOCAL_FAULT,
                    "cannot list the Secrets of " + NAMESPACE + "; check Drover's Role there");
        }
        return credentials(name);
    }
}
