package dev.drover.cli.steer;

import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

@Command(name = "pause", description = "Stops a pool from starting on more nodes, until it is resumed.")
public final class PauseCommand extends SteeringCommand {
    private static final int MAX_REASON = 500;

    @Option(names = "--reason", paramLabel = "TEXT", description = "Why. It is shown wherever the pause is.")
    private String reason = "";

    @Override
    public void run() {
        if (reason.length() > MAX_REASON) {
            throw new ParameterException(
                    command.commandLine(), "--reason may have at most " + MAX_REASON + " characters");
        }
        super.run();
    }

    @Override
    Intervention decide(Steering steering) {
        return steering.pause(reason.strip());
    }
}
