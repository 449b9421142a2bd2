package dev.drover.tests.openshift;

import dev.drover.model.EngineKind;
import dev.drover.tests.harness.OnCluster;
import dev.drover.tests.harness.World;
import dev.drover.tests.operating.PageStory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@OnCluster
@Tag("thorough")
class OpenShiftPageTest {
    @Test
    void aReviewerFollowsAHeldCommitToItsEnd(World world) {
        new OpenShift(world).install();
        PageStory.run(world, EngineKind.OPENSHIFT);
    }
}
