package dev.drover.kube;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.node.Outage;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Notes on the Lease each gap between two renewals, so that every later leader knows when none could act. The
 * annotation holds the last few in seconds since 1970, as in {@code v1 1767650400-1767650445}.
 */
public final class LeaseOutages {
    public static final String LEASE = "apis/coordination.k8s.io/v1/namespaces/drover-system/leases/drover";

    private static final String ANNOTATION = "drover.dev/outages";
    private static final String VERSION = "v1";
    private static final Pattern SPAN = Pattern.compile(" (\\d{1,12})-(\\d{1,12})");
    private static final Duration SHORTEST = Duration.ofSeconds(6);
    private static final int KEPT = 32;

    private LeaseOutages() {}

    /** Adds the time since the Lease's last renewal, if that is an outage, and returns them all. */
    public static List<Outage> noteRenewal(ObjectNode lease, Instant now) {
        List<Outage> outages = until(now, lease);
        if (outages.equals(of(lease))) {
            return outages;
        }
        List<Outage> kept = outages.subList(Math.max(0, outages.size() - KEPT), outages.size());
        lease.withObjectProperty("metadata")
                .withObjectProperty("annotations")
                .put(
                        ANNOTATION,
                        kept.stream()
                                .map(outage -> " " + outage.from().getEpochSecond() + "-"
                                        + outage.until().getEpochSecond())
                                .collect(Collectors.joining("", VERSION, "")));
        return of(lease);
    }

    /** Those on record, and the one that still lasts if no leader has renewed the Lease since. */
    public static List<Outage> until(Instant now, ObjectNode lease) {
        List<Outage> outages = new ArrayList<>(of(lease));
        Instant renewed = Instant.parse(lease.path("spec").path("renewTime").asText(Instant.EPOCH.toString()));
        if (!renewed.plus(SHORTEST).isAfter(now)) {
            outages.add(new Outage(renewed, now));
        }
        return outages;
    }

    private static List<Outage> of(ObjectNode lease) {
        String text =
                lease.path("metadata").path("annotations").path(ANNOTATION).asText();
        return SPAN.matcher(text.startsWith(VERSION + " ") ? text : "")
                .results()
                .map(span -> new Outage(
                        Instant.ofEpochSecond(Long.parseLong(span.group(1))),
                        Instant.ofEpochSecond(Long.parseLong(span.group(2)))))
                .toList();
    }
}
