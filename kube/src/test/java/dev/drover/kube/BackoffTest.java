package dev.drover.kube;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.MissingNode;
import java.time.Duration;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BackoffTest {
    private static final Backoff BACKOFF = new Backoff(Duration.ofSeconds(1), Duration.ofSeconds(5));

    @Test
    void doublesUpToItsCapHoweverManyFailuresThereAre() {
        assertThat(IntStream.of(1, 2, 3, 4, Integer.MAX_VALUE)
                        .mapToLong(failures -> BACKOFF.after(failures).toSeconds()))
                .containsExactly(1L, 2L, 4L, 5L, 5L);
    }

    @Test
    void waitsAsLongAsTheServerAsks() {
        assertThat(BACKOFF.after(1, ApiException.answered(429, MissingNode.getInstance(), "30")))
                .hasSeconds(30);
    }

    @Test
    void delaysCanGrowByLessThanDouble() {
        Backoff slow = new Backoff(Duration.ofSeconds(16), Duration.ofSeconds(30), 1.25);

        assertThat(Stream.of(1, 2, 3, 4, Integer.MAX_VALUE)
                        .map(failures -> slow.after(failures).toSeconds()))
                .containsExactly(16L, 20L, 25L, 30L, 30L);
    }
}
