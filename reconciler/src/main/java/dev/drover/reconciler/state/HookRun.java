package dev.drover.reconciler.state;

import dev.drover.model.kind.Hook;
import dev.drover.model.node.NodeAnnotations;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * The hooks that are still owed for one node, from before its drain until after its update. It is kept on the node, with the
 * hooks as they were at its start, so that what was switched off is switched on again whatever becomes of the policy.
 *
 * @param id sets its Jobs apart from those of other runs
 * @param pending in the order in which they run
 */
public record HookRun(String id, String pool, String commit, Stage stage, List<Hook> pending) {
    public enum Stage {
        OPEN,
        DRAINED,
        VERIFIED,
        GIVEN_UP
    }

    /** One that someone has made unreadable counts as none. */
    public static Optional<HookRun> of(NodeState node) {
        String json = node.annotation(NodeAnnotations.HOOKS);
        return json.isEmpty() ? Optional.empty() : Records.parse(json, HookRun.class);
    }

    public NodeState storedOn(NodeState node) {
        return node.annotated(NodeAnnotations.HOOKS, Records.write(this).toString());
    }

    /** Whether the update is over, so that only AfterUpdate hooks are still started. */
    public boolean isClosing() {
        return stage == Stage.VERIFIED || stage == Stage.GIVEN_UP;
    }

    public Optional<Hook> next() {
        return pending.stream().findFirst();
    }

    public HookRun withoutNext() {
        return new HookRun(id, pool, commit, stage, pending.subList(1, pending.size()));
    }

    public HookRun at(Stage reached) {
        return new HookRun(id, pool, commit, reached, pending);
    }

    /** The same on every try, so that a Job is made once. It fits the 63 characters of a label. */
    public String jobName(Hook hook, NodeState node) {
        String identity = String.join("/", node.meta().uid(), id, hook.when().name(), hook.name(), hook.cronJob());
        return hook.name() + "-"
                + UUID.nameUUIDFromBytes(identity.getBytes(StandardCharsets.UTF_8))
                        .toString()
                        .replace("-", "")
                        .substring(0, 16);
    }
}
