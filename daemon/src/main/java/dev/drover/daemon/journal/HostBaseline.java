package dev.drover.daemon.journal;

import java.util.List;

/**
 * What worked before an update, and so has to work after it.
 *
 * @param services those that were enabled and active
 * @param permanent those of them that are not meant to end
 * @param managed the config's units that were not broken
 * @param ready whether the Node was Ready
 * @param heartbeat the kubelet's last report, if the update restarts the kubelet; else empty
 */
public record HostBaseline(
        List<String> services,
        List<String> permanent,
        List<String> managed,
        boolean sshdValid,
        boolean ready,
        String heartbeat) {}
