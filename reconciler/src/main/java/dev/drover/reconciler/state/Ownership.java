package dev.drover.reconciler.state;

import dev.drover.model.config.MachineConfig;
import dev.drover.model.render.RenderedName;
import java.util.stream.Stream;

/** Whose an object in the cluster is. */
public final class Ownership {
    /** On what Drover wrote, and may therefore delete. */
    public static final String LABEL = "drover.dev/managed-by";

    public static final String GIT = "git";

    public static final String RENDERER = "renderer";
    public static final String PREVIEW = "preview";

    private Ownership() {}

    public static boolean isRenderedByDrover(Live<MachineConfig> config) {
        return RENDERER.equals(config.meta().labels().get(LABEL));
    }

    public static boolean isFromGit(Live<?> object) {
        return GIT.equals(object.meta().labels().get(LABEL));
    }

    /** The result of a render, which is never the input of one. */
    public static boolean isRendered(Live<MachineConfig> config) {
        return RenderedName.isRendered(config.name(), config.meta().labels().containsKey(MachineConfig.ROLE_LABEL));
    }

    /** Written by a controller, which would only write it again if Drover took it over. */
    public static boolean isGenerated(Live<MachineConfig> config) {
        return isRendered(config)
                || Stream.concat(
                                config.meta().annotations().keySet().stream(), config.meta().labels().keySet().stream())
                        .anyMatch(MachineConfig::isGeneratorsMark)
                || !config.json().path("metadata").path("ownerReferences").isEmpty();
    }
}
