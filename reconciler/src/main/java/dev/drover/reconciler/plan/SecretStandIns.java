package dev.drover.reconciler.plan;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.EngineKind;
import dev.drover.model.config.Repository;
import dev.drover.model.config.SecretFiles;
import dev.drover.model.config.SecretUrls;
import dev.drover.model.effect.Content;
import dev.drover.reconciler.decide.snapshot.SecretResolver;
import dev.drover.reconciler.engine.Engine;
import dev.drover.reconciler.state.ClusterState;
import dev.drover.reconciler.state.Decoder;
import java.util.Optional;

/** Keeps the values of Secrets out of a plan's inputs, so that nothing in the plan can depend on them. */
final class SecretStandIns {
    private static final String NOT_IN_THE_CLUSTER = "unknown";

    private SecretStandIns() {}

    static ClusterState inPlaceOfValues(ClusterState cluster, EngineKind engine) {
        Decoder decoder = new Decoder(engine);
        return cluster.withConfigs(cluster.configs().stream()
                .map(config -> {
                    ObjectNode json = SecretUrls.withoutValues(config.json());
                    return json.equals(config.json()) ? config : decoder.config(json);
                })
                .toList());
    }

    /** Takes each Secret to have the value that the cluster's configs have. That cluster must have stand-ins itself. */
    static Repository inPlaceOfReferences(Repository repository, ClusterState cluster, Engine engine) {
        SecretResolver resolver = new SecretResolver(engine);
        return SecretFiles.resolve(
                repository,
                SecretFiles.lookUp(
                        repository,
                        (config, reference) -> resolver.lastValue(config, reference, cluster)
                                .or(() -> Optional.of(Content.standIn(reference, NOT_IN_THE_CLUSTER)))));
    }
}
