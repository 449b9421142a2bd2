package dev.drover.daemon.directory;

import java.io.IOException;
import java.util.List;

/**
 * Injected faults. Each is a file in the host's {@code faults} directory: an empty one applies until it is removed, and
 * one that holds a number applies that often.
 */
public final class Faults {
    /** Downloading packages or an image fails. */
    public static final String FETCH = "fetch";
    /** Installing packages fails. */
    public static final String INSTALL = "install";
    /** A boot comes up without the configured kernel arguments. */
    public static final String KERNEL_ARGUMENTS = "kernel-arguments";

    /** The node cannot reach the API server, whatever its config. */
    public static final String NETWORK = "network";

    private static final String DIRECTORY = SimulatedState.DIRECTORY + "/faults/";

    private final SimulatedState simulated;

    Faults(SimulatedState simulated) {
        this.simulated = simulated;
    }

    /** The unit fails when it is started, restarted or reloaded. */
    public static String unit(String name) {
        return "unit-" + name;
    }

    public synchronized void inject(String fault) throws IOException {
        simulated.write(DIRECTORY + fault, List.of());
    }

    public synchronized void inject(String fault, int times) throws IOException {
        if (times > 0) {
            simulated.write(DIRECTORY + fault, List.of(Integer.toString(times)));
        } else {
            clear(fault);
        }
    }

    public synchronized void clear(String fault) throws IOException {
        simulated.remove(DIRECTORY + fault);
    }

    synchronized boolean triggers(String fault) throws IOException {
        if (!simulated.exists(DIRECTORY + fault)) {
            return false;
        }
        String times = String.join("", simulated.read(DIRECTORY + fault)).strip();
        if (times.matches("\\d{1,9}")) {
            inject(fault, Integer.parseInt(times) - 1);
        }
        return !times.equals("0");
    }
}
