package dev.drover.tests.install;

import dev.drover.tests.harness.World;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.TimeUnit;

/** Keeps a machine running. The process that is the machine ends at each reboot, and is then started again. */
final class PowerSupply implements AutoCloseable {
    private final ProcessBuilder machine;
    private final int rebootExit;
    private Process process;
    private int reboots;
    private boolean off;
    private boolean cycling;

    PowerSupply(ProcessBuilder machine, int rebootExit) {
        this.machine = machine;
        this.rebootExit = rebootExit;
        boot();
        Runtime.getRuntime().addShutdownHook(new Thread(this::close)); // for Ctrl-C
    }

    private synchronized void boot() {
        try {
            process = machine.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        process.onExit().thenAcceptAsync(this::ended);
    }

    private synchronized void ended(Process ended) {
        if (!off && (cycling || ended.exitValue() == rebootExit)) {
            reboots += cycling ? 0 : 1;
            cycling = false;
            boot();
        }
    }

    /** Kills the process that holds the machine's memory, and starts the machine again. That counts as no reboot. */
    void cycle(ProcessHandle memory) {
        Process old;
        synchronized (this) {
            old = process;
            cycling = true;
            memory.destroyForcibly();
        }
        World.await("the power to be back").until(() -> !process().equals(old));
    }

    synchronized int reboots() {
        return reboots;
    }

    synchronized boolean hasFailed() {
        return !cycling && !process.isAlive() && process.exitValue() != rebootExit;
    }

    synchronized Process process() {
        return process;
    }

    @Override
    public synchronized void close() {
        off = true;
        process.destroy();
        process.onExit().completeOnTimeout(process, 2, TimeUnit.MINUTES).join();
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly();
    }
}
