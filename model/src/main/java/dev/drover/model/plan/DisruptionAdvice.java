package dev.drover.model.plan;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.drover.model.EngineKind;
import dev.drover.model.change.Difference;
import dev.drover.model.change.Impact;
import dev.drover.model.effect.Unit;
import dev.drover.model.yaml.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * An entry of a node disruption policy that would spare the reboot for a file or a unit.
 *
 * @param unit whether the key is a unit's name, and not a path
 * @param actions as YAML
 */
public record DisruptionAdvice(boolean unit, String key, String actions) {
    /** No unit has such a name, so {@code check} refuses the entry until it is filled in. */
    private static final String UNKNOWN_SERVICE = "<the service that reads it>";

    private static final String NOTHING = "{type: None}";
    private static final String DAEMON_RELOAD = "{type: DaemonReload}";
    private static final int MOST_SHOWN = 20;

    private static final Map<String, String> WELL_KNOWN = Map.of(
            "/etc/sysctl.d", restart("systemd-sysctl.service"),
            "/etc/chrony.conf", restart("chronyd.service"),
            "/etc/chrony", restart("chrony.service"),
            "/etc/containerd/certs.d", NOTHING,
            "/usr/local/share/ca-certificates", restart("containerd.service"),
            "/etc/pki/ca-trust/source/anchors",
                    restart("coreos-update-ca-trust.service") + ", " + restart("crio.service"),
            "/etc/rancher/k3s", restart("k3s.service"),
            "/etc/motd", NOTHING,
            "/etc/motd.d", NOTHING);

    /** For all that reboots only because no entry covers it. */
    public static List<DisruptionAdvice> of(Impact impact, EngineKind engine) {
        return impact.causes().stream()
                .filter(Impact.Cause::byDefault)
                .filter(cause -> engine == EngineKind.BUILTIN || !takesUnitAway(cause.difference()))
                .map(cause -> cause.difference() instanceof Difference.OfUnit changed
                        ? forUnit(changed)
                        : forPath(cause.difference().subject()))
                .distinct()
                .toList();
    }

    /** The lines to add to the MachineConfiguration's {@code spec}; none if there is no advice. */
    public static List<String> yaml(List<DisruptionAdvice> advice) {
        List<DisruptionAdvice> all = advice.stream().distinct().toList();
        List<DisruptionAdvice> shown = all.stream().limit(MOST_SHOWN).toList();
        if (shown.isEmpty()) {
            return List.of();
        }
        List<String> lines = new ArrayList<>(List.of("nodeDisruptionPolicy:"));
        lines.addAll(section(
                "files", "path", shown.stream().filter(entry -> !entry.unit).toList()));
        lines.addAll(section(
                "units", "name", shown.stream().filter(entry -> entry.unit).toList()));
        if (all.size() > shown.size()) {
            lines.add("# and " + (all.size() - shown.size()) + " more; an entry for a folder covers all below it");
        }
        return lines;
    }

    private static List<String> section(String name, String field, List<DisruptionAdvice> entries) {
        Stream<String> items = entries.stream()
                .flatMap(entry -> Stream.of(
                        "    - " + field + ": " + quoted(entry.key), "      actions: [" + entry.actions + "]"));
        return entries.isEmpty()
                ? List.of()
                : Stream.concat(Stream.of("  " + name + ":"), items).toList();
    }

    private static DisruptionAdvice forPath(String path) {
        return WELL_KNOWN.entrySet().stream()
                .filter(known -> (path + "/").startsWith(known.getKey() + "/"))
                .map(known -> new DisruptionAdvice(false, known.getKey(), known.getValue()))
                .findFirst()
                .orElseGet(() -> new DisruptionAdvice(false, path, restart(UNKNOWN_SERVICE)));
    }

    /** A restart starts a unit, so none is advised for one that is off, or that only runs when a timer or a socket says so. */
    private static DisruptionAdvice forUnit(Difference.OfUnit changed) {
        Unit either = changed.after().or(changed::before).orElseThrow();
        boolean runs = either.enabled().orElse(either.contents().isEmpty())
                && !changed.name().contains("@.");
        return new DisruptionAdvice(true, changed.name(), DAEMON_RELOAD + (runs ? ", " + restart(changed.name()) : ""));
    }

    /** Drover's daemon stops such a unit in place of its restart. The MCO's would fail to restart it. */
    private static boolean takesUnitAway(Difference difference) {
        return difference instanceof Difference.OfUnit changed
                && changed.after()
                        .map(unit -> unit.mask().orElse(false))
                        .orElseGet(
                                () -> changed.before().flatMap(Unit::contents).isPresent());
    }

    private static String restart(String service) {
        return "{type: Restart, restart: {serviceName: " + quoted(service) + "}}";
    }

    private static String quoted(String text) {
        return text.matches("[/A-Za-z0-9][-/\\w.]*") ? text : Json.canonical(TextNode.valueOf(text));
    }
}
