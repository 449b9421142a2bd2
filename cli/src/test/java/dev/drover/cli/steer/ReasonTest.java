package dev.drover.cli.steer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class ReasonTest {
    @Test
    void mayBeBlankOnlyWhereItIsOptional() {
        assertThatThrownBy(() -> new Reason().convert(" ")).hasMessageContaining("must say why");
        assertThat(new Reason.OrNone().convert(" ")).isEmpty();
        assertThat(new Reason().convert(" a CVE\n")).isEqualTo("a CVE");
    }

    @Test
    void isRefusedPastItsLimit() {
        assertThat(new Reason.OrNone().convert("x".repeat(500))).hasSize(500);
        assertThatThrownBy(() -> new Reason.OrNone().convert("x".repeat(501)))
                .hasMessageContaining("at most 500 characters");
    }
}
