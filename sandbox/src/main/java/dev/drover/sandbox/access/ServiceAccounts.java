package dev.drover.sandbox.access;

import dev.drover.model.EngineKind;
import dev.drover.reconciler.source.access.SecretStore;
import io.fabric8.kubernetes.api.model.authentication.TokenRequest;
import io.fabric8.kubernetes.api.model.authentication.TokenRequestBuilder;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;

/**
 * Drover's ServiceAccounts, with the RBAC and the admission policy of the very files in deploy/. What runs with their
 * credentials can do exactly what it could in a real cluster.
 */
public final class ServiceAccounts {
    private static final String NAMESPACE = SecretStore.NAMESPACE;
    private static final Duration TOKEN_LIFE = Duration.ofDays(365);

    private final KubernetesClient admin;

    private ServiceAccounts(KubernetesClient admin) {
        this.admin = admin;
    }

    /** Applies the namespace and the engine's access rules. It can be repeated. */
    public static ServiceAccounts install(KubernetesClient admin, EngineKind engine) {
        for (String file : files(engine)) {
            try (InputStream yaml =
                    Objects.requireNonNull(ServiceAccounts.class.getResourceAsStream("/deploy/" + file), file)) {
                admin.load(yaml).forceConflicts().serverSideApply();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return new ServiceAccounts(admin);
    }

    private static List<String> files(EngineKind engine) {
        return switch (engine) {
            case BUILTIN ->
                List.of(
                        "reconciler/namespace.yaml",
                        "reconciler/rbac.yaml",
                        "builtin/reconciler-rbac.yaml",
                        "builtin/hooks.yaml",
                        "builtin/daemon-admission.yaml",
                        "builtin/daemon-rbac.yaml");
            case OPENSHIFT ->
                List.of("reconciler/namespace.yaml", "reconciler/rbac.yaml", "openshift/reconciler-rbac.yaml");
        };
    }

    /** How the reconciler connects. */
    public Config reconciler() {
        return connectAs(
                "drover-reconciler",
                new TokenRequestBuilder()
                        .withNewSpec()
                        .withExpirationSeconds(TOKEN_LIFE.toSeconds())
                        .endSpec()
                        .build());
    }

    /** How a node's daemon connects. The Node must exist, and the token ends with it. */
    public Config daemon(String node) {
        return connectAs(
                "drover-daemon",
                new TokenRequestBuilder()
                        .withNewSpec()
                        .withExpirationSeconds(TOKEN_LIFE.toSeconds())
                        .withNewBoundObjectRef("v1", "Node", node, null)
                        .endSpec()
                        .build());
    }

    /** Takes the server and its CA from the administrator's client, and none of its credentials. */
    private Config connectAs(String account, TokenRequest request) {
        String token = admin.serviceAccounts()
                .inNamespace(NAMESPACE)
                .withName(account)
                .tokenRequest(request)
                .getStatus()
                .getToken();
        Config server = admin.getConfiguration();
        return new ConfigBuilder(Config.empty())
                .withMasterUrl(server.getMasterUrl())
                .withCaCertFile(server.getCaCertFile())
                .withCaCertData(server.getCaCertData())
                .withNamespace(NAMESPACE)
                .withOauthToken(token)
                .build();
    }
}
