package dev.drover.reconciler.overview;

import dev.drover.model.EngineKind;
import dev.drover.model.node.NodeAnnotations;
import dev.drover.model.text.Text;
import dev.drover.reconciler.engine.openshift.McoMessages;
import dev.drover.reconciler.state.NodeState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One node of a pool.
 *
 * @param config the rendered config that it runs, or empty
 * @param reason why it has failed or what it waits for, or empty
 * @param since when the update that it is in, or has failed, began; the MCO does not say
 * @param drift the managed paths that differ from its config
 * @param notes that it is skipped, and what it says about reboots
 */
public record NodeView(
        String name,
        Stage stage,
        String config,
        String reason,
        @Nullable Instant since,
        boolean ready,
        Cordon cordon,
        List<String> drift,
        List<String> notes) {
    private static final int MAX_REASON = 400;
    private static final int MAX_PATHS = 3;

    /** Orders numbered names as people do: worker-2 before worker-10. */
    static final Comparator<NodeView> BY_NAME =
            Comparator.comparingInt((NodeView node) -> node.name.length()).thenComparing(NodeView::name);

    static NodeView of(NodeState node, Stage stage, EngineKind engine) {
        String reason = Stream.of(
                        NodeAnnotations.HOOK_FAILED,
                        NodeAnnotations.DRAIN_BLOCKED,
                        NodeAnnotations.REASON,
                        NodeAnnotations.WITHDRAWN)
                .map(node::annotation)
                .filter(text -> !text.isEmpty())
                .map(text -> engine == EngineKind.OPENSHIFT ? McoMessages.ofNode(text) : text)
                .collect(Collectors.joining("; "));
        List<String> drift = Arrays.stream(
                        node.annotation(NodeAnnotations.DRIFT).split(","))
                .map(String::strip)
                .filter(path -> !path.isEmpty())
                .toList();
        return new NodeView(
                node.name(),
                stage,
                node.annotation(NodeAnnotations.CURRENT_CONFIG),
                Text.oneLine(reason, MAX_REASON),
                stage.updating() || stage == Stage.FAILED ? node.startedAt().orElse(null) : null,
                node.ready(),
                Cordon.of(node, engine),
                drift,
                notes(node));
    }

    private static List<String> notes(NodeState node) {
        return Stream.of(
                        note(node, NodeAnnotations.SKIP, text -> "skipped by " + text),
                        note(node, NodeAnnotations.REBOOT_REQUIRED, text -> "asks for a reboot: " + text),
                        note(node, NodeAnnotations.REBOOT_IGNORED, text -> "causes no reboot: " + text),
                        note(node, NodeAnnotations.KURED_REBOOTING, text -> "kured is rebooting it"))
                .flatMap(Optional::stream)
                .toList();
    }

    private static Optional<String> note(NodeState node, String annotation, UnaryOperator<String> wording) {
        return Optional.of(node.annotation(annotation))
                .filter(text -> !text.isEmpty())
                .map(text -> wording.apply(Text.oneLine(text, MAX_REASON)));
    }

    /** As it stands with a config that no node has been sent to yet. */
    NodeView awaiting(String target) {
        if (stage == Stage.UNMANAGED || stage == Stage.SKIPPED) {
            return this;
        }
        boolean atRest = stage == Stage.UPDATED || stage == Stage.WAITING;
        String earlier = atRest
                ? reason
                : stage.toString().toLowerCase(Locale.ROOT) + " in an earlier rollout"
                        + (reason.isEmpty() ? "" : ": " + reason);
        return new NodeView(
                name,
                atRest && config.equals(target) ? Stage.UPDATED : Stage.WAITING,
                config,
                earlier,
                null,
                ready,
                cordon,
                drift,
                notes);
    }

    /** Whether there is more to say than that it is updated, or waits for its turn. */
    public boolean notable() {
        return (stage != Stage.UPDATED && stage != Stage.WAITING)
                || !reason.isEmpty()
                || !ready
                || cordon != Cordon.NONE
                || !drift.isEmpty()
                || !notes.isEmpty();
    }

    /** All that is unusual about it besides its stage, in a few words each. */
    public List<String> remarks() {
        List<String> remarks = new ArrayList<>();
        if (!reason.isEmpty()) {
            remarks.add(reason);
        }
        if (stage == Stage.UNMANAGED) {
            remarks.add("no daemon has reported from it");
        }
        if (!ready) {
            remarks.add("not ready");
        }
        if (cordon != Cordon.NONE) {
            remarks.add(cordon.description());
        }
        if (!drift.isEmpty()) {
            remarks.add("drift in " + Text.some(drift, MAX_PATHS));
        }
        remarks.addAll(notes);
        return remarks;
    }
}
