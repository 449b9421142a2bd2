package dev.drover.cli.steer;

import picocli.CommandLine.Command;

@Command(name = "resume", description = "Lifts an administrator's pause of a pool.")
public final class ResumeCommand extends PoolCommand {
    @Override
    Intervention decide(Caller caller) {
        return steering(caller).resume();
    }
}
