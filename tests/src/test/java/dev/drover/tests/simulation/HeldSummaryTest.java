package dev.drover.tests.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.model.change.Disruption;
import java.util.List;
import org.junit.jupiter.api.Test;

class HeldSummaryTest {
    private static final String MANUAL = Script.policy("approval: Manual");
    private static final String HARMLESS = Tree.disruption("/etc/motd", "type: None");

    private final Script script = new Script().settled(List.of("a"), Script.UNLIMITED, HARMLESS);

    private Disruption shown() {
        return script.newestRollout("worker").spec().summary().items().get(0).disruption();
    }

    @Test
    void whatIsToBeApprovedFollowsTheDisruptionPolicyOfALaterCommit() {
        script.push(MANUAL, HARMLESS, Tree.file("motd", "1"));
        assertThat(shown()).isEqualTo(Disruption.NONE);

        script.push(MANUAL, Tree.disruption("/etc/other", "type: None"), Tree.file("motd", "1"));
        assertThat(shown()).isEqualTo(Disruption.REBOOT);

        script.push(MANUAL, HARMLESS, Tree.file("motd", "1"));
        assertThat(shown()).isEqualTo(Disruption.NONE);
    }
}
