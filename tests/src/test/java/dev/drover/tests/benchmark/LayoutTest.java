package dev.drover.tests.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class LayoutTest {
    private final List<String> nodes = FakeNodes.names(20);
    private final Map<String, Duration> tenSeconds =
            nodes.stream().collect(Collectors.toMap(node -> node, node -> Duration.ofSeconds(10)));

    @Test
    void theBoundIsTheNodesTimeSharedAmongTheSlots() {
        var movable = new Layout.App("web", Layout.Kind.DEPLOYMENT, 1, nodes.subList(0, 12));

        assertThat(new Layout(tenSeconds, List.of(movable)).lowerBound()).hasSeconds((20 * 10 + 12) / 2);
    }

    @Test
    void tiedPodsMakeTheirNodesGoOneAfterAnother() {
        var tied = new Layout.App("db", Layout.Kind.TIED_STATEFUL_SET, 1, nodes.subList(0, 12));

        assertThat(new Layout(tenSeconds, List.of(tied)).lowerBound()).hasSeconds(12 * (1 + 10) + 11 * 3);
    }
}
