package dev.drover.cli.steer;

import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "pause", description = "Stops a pool from starting on more nodes, until it is resumed.")
public final class PauseCommand extends PoolCommand {

    @Option(
            names = "--reason",
            converter = Reason.OrNone.class,
            paramLabel = "TEXT",
            description = "Why. It is shown wherever the pause is.")
    private String reason = "";

    @Override
    Intervention decide(Caller caller) {
        return steering(caller).pause(reason);
    }
}
