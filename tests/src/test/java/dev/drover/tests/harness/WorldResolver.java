package dev.drover.tests.harness;

import dev.drover.sandbox.cluster.Installation;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.TestExecutionExceptionHandler;

/** Keeps one cluster for each fork of the tests, and one world for each test. JUnit closes both. */
final class WorldResolver implements ParameterResolver, TestExecutionExceptionHandler {
    private static final ExtensionContext.Namespace STORE = ExtensionContext.Namespace.create(WorldResolver.class);

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == World.class;
    }

    @Override
    public World resolveParameter(ParameterContext parameter, ExtensionContext context) {
        ExtensionContext.Store store = context.getStore(STORE);
        World known = store.get(World.class, World.class);
        if (known != null) {
            return known;
        }
        World world = new World(clusterFor(context));
        store.put(World.class, world);
        return world;
    }

    private static Installation clusterFor(ExtensionContext context) {
        if (context.getRequiredTestClass().isAnnotationPresent(WithWorkloads.class)) {
            return context.getStore(STORE)
                    .getOrComputeIfAbsent(WorkloadCluster.class, key -> WorkloadCluster.start(), WorkloadCluster.class)
                    .installation();
        }
        return context.getStore(ExtensionContext.StoreScope.LAUNCHER_SESSION, STORE)
                .getOrComputeIfAbsent(SharedCluster.class, key -> SharedCluster.start(), SharedCluster.class)
                .wiped();
    }

    /** A wait that ran out says little without the state that it last saw. */
    @Override
    public void handleTestExecutionException(ExtensionContext context, Throwable failure) throws Throwable {
        World world = context.getStore(STORE).get(World.class, World.class);
        if (world != null) {
            System.err.println("The cluster when " + context.getDisplayName() + " failed:\n" + world.describe());
        }
        throw failure;
    }
}
