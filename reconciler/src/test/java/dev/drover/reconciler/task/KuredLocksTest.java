package dev.drover.reconciler.task;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KuredLocksTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        a   | {"nodeID":"a","metadata":{"unschedulable":false},"created":"2026-01-01T10:00:00.5Z","TTL":0}
        a   | {"nodeID":"a","created":"2026-01-01T11:30:00Z","TTL":3600000000000}
        ``  | {"nodeID":"a","created":"2026-01-01T10:30:00Z","TTL":3600000000000}
        a b | {"maxOwners":2,"locks":[{"nodeID":"a","TTL":0},{"nodeID":"b","TTL":0}]}
        ``  | {"maxOwners":2,"locks":null}
        ``  | held by hand
        ``  | ``
        """)
    void namesTheNodesWhoseLockHasNotExpired(String nodes, String annotation) {
        assertThat(String.join(" ", KuredLocks.holders(annotation, Instant.parse("2026-01-01T12:00:00Z"))))
                .isEqualTo(nodes);
    }
}
