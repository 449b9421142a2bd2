package dev.drover.model.node;

import dev.drover.model.render.RenderedName;
import java.util.Optional;

/**
 * Asks a daemon what a target would do to its host.
 *
 * @param target the name of the rendered config
 * @param policyDigest stands for the node disruption policy that comes with it
 */
public record PreviewRequest(String target, String policyDigest) {
    /** On the MachineConfig that carries the target: the request that it is for. */
    public static final String REQUEST = NodeAnnotations.PREVIEW;

    /** On the same: the MachineConfiguration as JSON, since that of a commit which is not applied is nowhere else. */
    public static final String POLICY = "drover.dev/preview-policy";

    /** Empty unless the text is what {@link #toString} gives. */
    public static Optional<PreviewRequest> parse(String text) {
        int slash = text.indexOf('/');
        return slash < 0
                ? Optional.empty()
                : Optional.of(new PreviewRequest(text.substring(0, slash), text.substring(slash + 1)))
                        .filter(request -> RenderedName.poolOf(request.target).isPresent());
    }

    public String pool() {
        return RenderedName.poolOf(target).orElseThrow();
    }

    /** The MachineConfig that carries the target. No node is ever sent to it. */
    public String carrier() {
        return "rendered-" + pool() + "-preview";
    }

    @Override
    public String toString() {
        return target + "/" + policyDigest;
    }
}
