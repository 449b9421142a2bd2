package dev.drover.daemon.guard;

import dev.drover.daemon.host.Guard;
import dev.drover.daemon.host.Host;
import dev.drover.daemon.host.HostDisk;
import dev.drover.model.effect.Content;
import dev.drover.model.effect.Owner;
import dev.drover.model.effect.PathEntry;
import java.io.IOException;

/** The files in which a guard and the daemon tell each other where they stand. guard.sh uses the same names. */
record GuardFiles(HostDisk disk) {
    static final String DIRECTORY = Host.STATE_DIRECTORY + "/guard";
    /** The guard renames it to {@link #FIRED}, and the daemon removes it. Only one of them can succeed. */
    static final String ARMED = DIRECTORY + "/armed";

    static final String FIRED = DIRECTORY + "/fired";
    /** The countdown, which starts again when this is removed. */
    static final String ELAPSED = DIRECTORY + "/elapsed";
    /** The boot in which the files were put back. */
    static final String RESTORED = DIRECTORY + "/restored";
    /** The boot, and the uptime, at which they came into force. */
    static final String UNDONE = DIRECTORY + "/undone";

    Guard.State state() throws IOException {
        if (disk.exists(ARMED)) {
            return Guard.State.ARMED;
        }
        if (!disk.exists(FIRED)) {
            return Guard.State.ABSENT;
        }
        return disk.exists(UNDONE) ? Guard.State.UNDONE : Guard.State.UNDOING;
    }

    boolean disarm() throws IOException {
        if (disk.exists(ARMED)) {
            disk.remove(ARMED);
        }
        return !disk.exists(FIRED);
    }

    boolean exist() throws IOException {
        return disk.exists(DIRECTORY);
    }

    void write(String path, String text) throws IOException {
        disk.write(new PathEntry.File(path, Content.of(text), 0600, Owner.ROOT));
    }

    void removeAll() throws IOException {
        // These go first, so that what a crash leaves counts as no guard.
        disk.remove(ARMED);
        disk.remove(FIRED);
        removeTree(DIRECTORY);
    }

    private void removeTree(String path) throws IOException {
        for (String name : disk.list(path)) {
            removeTree(path + "/" + name);
        }
        disk.remove(path);
    }
}
