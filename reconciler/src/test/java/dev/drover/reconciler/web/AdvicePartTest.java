package dev.drover.reconciler.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.model.render.HeldConfigs;
import java.util.List;
import org.junit.jupiter.api.Test;

class AdvicePartTest {
    @Test
    void copiesEachCommandWholeWhateverItsConfigsAreCalled() {
        String advice = "run: drover approve worker --commit 3f2a1bc"
                + HeldConfigs.advice("worker", List.of("50-worker-ssh", "motd.v2")) + ". Then wait.";

        assertThat(AdvicePart.of(advice))
                .filteredOn(AdvicePart::command)
                .extracting(AdvicePart::text)
                .containsExactly(
                        "drover approve worker --commit 3f2a1bc",
                        "drover expedite worker --config 50-worker-ssh --config motd.v2 --reason \"\"");
    }
}
