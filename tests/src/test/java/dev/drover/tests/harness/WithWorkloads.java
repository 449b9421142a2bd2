package dev.drover.tests.harness;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * As {@link OnCluster}, but each test has a cluster of its own, with Kubernetes' real scheduler and controllers, and with
 * {@link dev.drover.sandbox.node.SimulatedPods}. That takes some seconds to start, so such tests are thorough ones.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@ExtendWith(WorldResolver.class)
@Tag("thorough")
public @interface WithWorkloads {}
