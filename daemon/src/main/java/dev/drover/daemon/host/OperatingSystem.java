package dev.drover.daemon.host;

import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Packages, kernel and image. Questions are about the running system; changes may wait for the next boot. */
public interface OperatingSystem {
    List<String> packagesOf(String extension);

    boolean isInstalled(String name) throws IOException;

    RunningKernel kernel();

    /** Empty on a host that boots no image. */
    String image() throws IOException;

    /** What it takes to have all of these packages, from the sources that the host has now. */
    PackageResolution resolve(List<String> packages) throws IOException;

    /** Reads the package sources anew, as far as they can be reached. */
    void refreshSources() throws IOException;

    /** Empty if no package or image has a file at the path. */
    Optional<ShippedFile> shipped(String path) throws IOException;

    /** Why this host cannot make the change. */
    List<String> obstacles(OsChange change) throws IOException;

    /**
     * Downloads what the change needs, and leaves the system as it is.
     *
     * @throws Unsatisfiable if trying again would not help
     */
    void fetch(OsChange change) throws IOException;

    /** Makes the change, in place of any that still waits for a boot. */
    void apply(OsChange change) throws IOException;

    /** Whether new kernel arguments can be set for the next boot alone. */
    default boolean canBootOnce() throws IOException {
        return false;
    }

    /** Sets the arguments for one boot. Applying them, or others, ends that. */
    default void bootOnce(KernelCommandLine line) throws IOException {
        throw new IOException("the host cannot boot kernel arguments only once");
    }

    /** How a guard gets back to the present state, which is {@code previous}. It is asked before the change is made. */
    default Rollback.OfOs rollback(OsChange previous) throws IOException {
        return Rollback.OfOs.NOTHING;
    }
}
