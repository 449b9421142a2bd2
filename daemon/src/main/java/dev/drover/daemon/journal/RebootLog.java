package dev.drover.daemon.journal;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.drover.daemon.host.Host;
import dev.drover.daemon.host.HostDisk;
import dev.drover.model.effect.Content;
import dev.drover.model.effect.Owner;
import dev.drover.model.effect.PathEntry;
import java.io.IOException;
import java.util.List;

/**
 * What the daemon remembers of its reboots, so that none is repeated. It is kept beside the journal.
 *
 * @param lastAttempt the last attempt in which the host rebooted, or empty
 * @param surveyed whether it has been seen yet which signals outlived that reboot
 * @param survivors those that did, and have not gone since
 * @param signalled when the host last rebooted with a signal raised, in seconds since the epoch, oldest first
 */
public record RebootLog(
        int version, String lastAttempt, boolean surveyed, List<String> survivors, List<Long> signalled) {
    private static final int VERSION = 1;
    private static final String FILE = Host.STATE_DIRECTORY + "/reboots.json";
    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .enable(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
            .build();

    public static final RebootLog EMPTY = new RebootLog(VERSION, "", true, List.of(), List.of());

    public static RebootLog load(HostDisk disk) throws IOException {
        RebootLog log = disk.exists(FILE) ? MAPPER.readValue(disk.text(FILE), RebootLog.class) : EMPTY;
        if (log.version != VERSION) {
            throw new IOException(FILE + " is in the format of a newer Drover");
        }
        return log;
    }

    public void save(HostDisk disk) throws IOException {
        disk.write(new PathEntry.File(FILE, Content.of(MAPPER.writeValueAsString(this)), 0600, Owner.ROOT));
    }

    public RebootLog rebootedIn(Attempt attempt) {
        return attempt.id().equals(lastAttempt)
                ? this
                : new RebootLog(VERSION, attempt.id(), false, survivors, signalled);
    }

    public RebootLog surveyed(List<String> nowSurvivors, List<Long> nowSignalled) {
        return new RebootLog(VERSION, lastAttempt, true, nowSurvivors, nowSignalled);
    }
}
