package dev.drover.daemon.packages;

import dev.drover.daemon.host.KernelCommandLine;
import dev.drover.daemon.host.Rollback;
import java.io.IOException;

/** Where a package host keeps its kernel arguments. */
interface BootLoader {
    /** Whether this loader's tools pass the word on unharmed. */
    boolean accepts(String word);

    void set(KernelCommandLine line) throws IOException;

    /** How a guard sets the arguments that the host has now. */
    Rollback.OfOs rollback(KernelCommandLine previous) throws IOException;

    default boolean canBootOnce() throws IOException {
        return false;
    }

    default void bootOnce(KernelCommandLine line) throws IOException {
        set(line);
    }
}
