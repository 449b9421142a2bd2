package dev.drover.daemon.host;

import dev.drover.model.effect.Content;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/**
 * One machine. Every change is idempotent, since the daemon repeats a step that was cut short. An {@link Unavailable}
 * is tried again; any other {@link IOException} from a change fails the update.
 */
public interface Host {
    /** Where the daemon keeps its own state. */
    String STATE_DIRECTORY = "/var/lib/drover";

    HostDisk disk();

    Units units();

    OperatingSystem os();

    Guard guard();

    /** On a simulated machine nothing takes time to start or to crash, and no kubelet runs. */
    default boolean isSimulated() {
        return true;
    }

    /** A simulated machine has no network of its own to lose, so it says when it is to be treated as cut off. */
    default boolean isCutOff() {
        return false;
    }

    /** What sshd objects to in its configuration. Empty too if the host has no sshd. */
    default Optional<String> sshdProblem() throws IOException {
        return Optional.empty();
    }

    /** Leaves the previous hash nowhere, not in the backup of /etc/shadow either. */
    void setPasswordHash(String user, Content hash) throws IOException;

    /** The files in which sshd looks for the keys of this user alone, in its order. */
    List<String> authorizedKeysFiles(Accounts.User user) throws IOException;

    /** Rebuilds the store of trusted certificates from its anchors. */
    void updateTrust() throws IOException;

    /** Empty if the device is missing, or holds none. */
    Optional<Filesystem> filesystemOn(String device) throws IOException;

    /** Gives these paths the SELinux labels that the host's policy wants. Missing paths are skipped. */
    void relabel(Collection<String> paths) throws IOException;

    /** Whether {@code needs-restarting -r} asks for a reboot. */
    default boolean needsRestarting() throws IOException {
        return false;
    }

    String bootId() throws IOException;

    /** Writes the reason to the host's log, then asks for a reboot. It may return before the host goes down. */
    void reboot(String reason) throws IOException;
}
