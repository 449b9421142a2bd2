package dev.drover.model.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.model.kind.LabelSelector;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;

/**
 * An object from which one of the MCO's controllers generates MachineConfigs, such as a KubeletConfig.
 *
 * @param spec shared, so copy it before changing it
 * @param poolSelector empty for a set of registry mirrors, which is for every pool
 */
public record ConfigGenerator(UnappliedKind kind, String name, JsonNode spec, Optional<LabelSelector> poolSelector) {
    /** A config is generated for each selected pool's role, so a custom pool gets worker's too. */
    public boolean reaches(Pool pool, Collection<Pool> all) {
        return poolSelector
                .map(selector -> all.stream()
                        .filter(selected -> selector.matches(selected.labels()))
                        .anyMatch(selected ->
                                pool.configSelector().matches(Map.of(MachineConfig.ROLE_LABEL, selected.name()))))
                .orElse(true);
    }

    public boolean reachesAny(Collection<Pool> pools) {
        return pools.stream().anyMatch(pool -> reaches(pool, pools));
    }

    /** Whether the other spec says the same, though its controller may have filled in empty values. */
    public boolean hasSpec(JsonNode other) {
        return new UnappliedObject(kind, "", Optional.empty(), name, spec).matches(other);
    }

    @Override
    public String toString() {
        return kind + " " + name;
    }
}
