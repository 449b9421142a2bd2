package dev.drover.cli.steer;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Parameters;

/** A command that steers one pool. */
abstract class PoolCommand extends SteeringCommand {
    @Parameters(paramLabel = "POOL", description = "The pool.")
    String pool;

    private record Json(String pool, @Nullable String changed, String by, String message) {}

    Steering steering(Caller caller) {
        return new Steering(
                caller.records().withoutNodes(caller.engine()), caller.engine(), pool, caller.user(), caller.now());
    }

    @Override
    Record json(Result result) {
        return new Json(pool, result.changed(), result.by(), result.message());
    }
}
