package dev.drover.reconciler.kube.lease;

import static dev.drover.reconciler.decide.Fixtures.NOW;
import static dev.drover.reconciler.decide.Fixtures.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.kube.LeaseOutages;
import dev.drover.model.node.Outage;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class LeaseOutagesTest {
    private final ObjectNode lease = json("{spec: {renewTime: '" + NOW + "'}}");

    @Test
    void aTimelyRenewalIsNoOutage() {
        assertThat(LeaseOutages.noteRenewal(lease, NOW.plusSeconds(3))).isEmpty();
    }

    @Test
    void aGapIsKeptOnTheLeaseForEveryLaterLeader() {
        Instant back = NOW.plusSeconds(3600);
        LeaseOutages.noteRenewal(lease, back);
        lease.withObject("/spec").put("renewTime", back.toString());

        assertThat(LeaseOutages.noteRenewal(lease, back.plusSeconds(2))).containsExactly(new Outage(NOW, back));
    }
}
