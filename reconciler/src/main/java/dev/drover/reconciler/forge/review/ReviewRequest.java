package dev.drover.reconciler.forge.review;

import dev.drover.model.kind.BlockedNode;
import dev.drover.model.kind.ConfigRepository;
import dev.drover.reconciler.source.access.AccessException;
import dev.drover.reconciler.source.access.Secret;
import dev.drover.reconciler.source.git.GitUrl;
import dev.drover.reconciler.source.git.Remote;
import dev.drover.reconciler.state.Revision;
import java.time.Instant;
import java.util.List;
import org.eclipse.jgit.lib.Constants;
import org.jspecify.annotations.Nullable;

/**
 * A pull request to review.
 *
 * @param ref where the remote keeps its head
 * @param now by the policy's clock
 * @param blocked the nodes that a budget would hold up
 */
public record ReviewRequest(String ref, String head, Base base, Instant now, List<BlockedNode> blocked) {
    public ReviewRequest(String ref, String head, Base base, Instant now) {
        this(ref, head, base, now, List.of());
    }

    /**
     * What all pull requests are merged into.
     *
     * @param git the Secret that opens the remote
     * @param lastGood what they are compared with: the commit itself or, if that is broken, what the cluster runs
     */
    public record Base(ConfigRepository.Spec spec, Secret git, String commit, Revision.@Nullable Commit lastGood) {
        Remote remote() throws AccessException {
            return new Remote(GitUrl.parse(spec.url()), git);
        }

        String ref() {
            return Constants.R_HEADS + spec.branch();
        }
    }
}
