package dev.drover.reconciler.state;

import dev.drover.model.node.NodeAnnotations;
import dev.drover.model.node.PreviewRequest;
import dev.drover.model.node.PreviewResult;
import dev.drover.model.text.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the daemons say that a target would do to their hosts.
 *
 * @param groups the nodes with equal answers; those that need attention first
 * @param unanswered the nodes that were asked, and have not answered
 */
public record PoolPreview(String pool, String target, List<Group> groups, List<String> unanswered) {
    public record Group(PreviewResult result, List<String> nodes) {}

    /** One for each target that nodes have been asked about, in order of pool. */
    public static List<PoolPreview> of(List<NodeState> nodes) {
        Map<PreviewRequest, List<NodeState>> asked = new TreeMap<>(Comparator.comparing(PreviewRequest::toString));
        for (NodeState node : nodes) {
            PreviewRequest.parse(node.annotation(NodeAnnotations.PREVIEW))
                    .ifPresent(request -> asked.computeIfAbsent(request, unused -> new ArrayList<>())
                            .add(node));
        }
        return asked.entrySet().stream()
                .map(entry -> of(entry.getKey(), entry.getValue()))
                .toList();
    }

    private static PoolPreview of(PreviewRequest request, List<NodeState> nodes) {
        // Most answers are the same text, so each is read once.
        Map<String, List<String>> byAnswer = nodes.stream()
                .collect(Collectors.groupingBy(
                        node -> node.annotation(NodeAnnotations.PREVIEW_RESULT),
                        TreeMap::new,
                        Collectors.mapping(NodeState::name, Collectors.toList())));
        List<Group> groups = new ArrayList<>();
        List<String> unanswered = new ArrayList<>();
        byAnswer.forEach((answer, names) -> PreviewResult.parse(answer, request)
                .ifPresentOrElse(result -> groups.add(new Group(result, names)), () -> unanswered.addAll(names)));
        groups.sort(Comparator.comparing((Group group) -> group.result.outcome())
                .thenComparing(group -> group.result.replaces().isEmpty())
                .thenComparing(group -> group.result.disruption(), Comparator.reverseOrder())
                .thenComparing(group -> -group.nodes.size()));
        return new PoolPreview(request.pool(), request.target(), List.copyOf(groups), List.copyOf(unanswered));
    }

    /** All that were asked. */
    public Stream<String> nodes() {
        return Stream.concat(groups.stream().flatMap(group -> group.nodes.stream()), unanswered.stream());
    }

    /** Such as "1 node would reboot, 1 node would need no change". */
    public String summary() {
        Map<String, Integer> counts = new LinkedHashMap<>();
        groups.forEach(group -> counts.merge(group.result.phrase(), group.nodes.size(), Integer::sum));
        counts.put(
                "would have a file of the host's replaced",
                groups.stream()
                        .filter(group -> !group.result.replaces().isEmpty())
                        .mapToInt(group -> group.nodes.size())
                        .sum());
        counts.put("not heard from", unanswered.size());
        return counts.entrySet().stream()
                .filter(count -> count.getValue() > 0)
                .map(count -> Text.count(count.getValue(), "node") + " " + count.getKey())
                .collect(Collectors.joining(", "));
    }
}
