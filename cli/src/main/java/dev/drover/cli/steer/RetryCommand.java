package dev.drover.cli.steer;

import picocli.CommandLine.Command;

@Command(name = "retry", description = "Tries a pool's failed rollout, or its failed nodes, again.")
public final class RetryCommand extends PoolCommand {
    @Override
    Intervention decide(Caller caller) {
        return steering(caller).retry();
    }
}
