package dev.drover.daemon.update;

import dev.drover.daemon.host.FileView;
import dev.drover.daemon.host.Host;
import dev.drover.daemon.host.UnitFiles;
import dev.drover.model.change.Action;
import dev.drover.model.change.Change;
import dev.drover.model.change.DisruptionPolicy;
import dev.drover.model.change.Impact;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A host that lacks a unit which an action names restarts its equivalent. With none, it reboots for the MCO's default actions. */
final class DefaultActions {
    /** Each of these runs both a kubelet and a container runtime. */
    private static final List<String> DISTRIBUTIONS = List.of(
            "k3s.service",
            "k3s-agent.service",
            "rke2-server.service",
            "rke2-agent.service",
            "k0sworker.service",
            "k0scontroller.service");

    private static final Map<String, List<String>> EQUIVALENTS = Map.of(
            "kubelet.service",
            DISTRIBUTIONS,
            "k3s.service",
            List.of("k3s-agent.service"),
            "k3s-agent.service",
            List.of("k3s.service"),
            "containerd.service",
            Stream.concat(DISTRIBUTIONS.stream(), Stream.of("crio.service")).toList(),
            "crio.service",
            Stream.concat(DISTRIBUTIONS.stream(), Stream.of("containerd.service"))
                    .toList());

    private static final String UPDATE_TRUST = "coreos-update-ca-trust.service";

    private DefaultActions() {}

    static boolean restartsKubelet(Action action) {
        return action instanceof Action.Restart restart
                && (restart.service().equals("kubelet.service") || DISTRIBUTIONS.contains(restart.service()));
    }

    /** What brings a change into force on this host. */
    static List<Action> resolve(Change change, DisruptionPolicy policy, Host host, FileView planned)
            throws IOException {
        Map<Action, List<Action>> substitutes = new HashMap<>();
        for (Impact.Cause cause : policy.impact(change).causes()) {
            for (Action action : cause.actions()) {
                Optional<String> unit = action.unit();
                if (unit.isPresent() && !substitutes.containsKey(action)) {
                    substitutes.put(
                            action,
                            isUsable(unit.get(), host, planned) ? List.of(action) : insteadOf(unit.get(), host));
                }
            }
        }
        return policy.impact(change, action -> substitutes.getOrDefault(action, List.of(action)))
                .actions();
    }

    /** A unit that is masked both before and after the update is as good as missing. */
    private static boolean isUsable(String unit, Host host, FileView planned) throws IOException {
        return UnitObstacles.isKnown(unit, host, planned) && !(isMasked(unit, host.disk()) && isMasked(unit, planned));
    }

    private static boolean isMasked(String unit, FileView files) throws IOException {
        return new UnitFiles(files)
                .find(unit)
                .filter(UnitFiles.Definition::isMasked)
                .isPresent();
    }

    private static List<Action> insteadOf(String unit, Host host) throws IOException {
        // Writing an anchor runs this program, which is all that the unit does.
        if (unit.equals(UPDATE_TRUST) && host.disk().exists("/usr/bin/update-ca-trust")) {
            return List.of();
        }
        // RKE2 installs both of its units, so it is the running one that counts.
        for (String equivalent : EQUIVALENTS.getOrDefault(unit, List.of())) {
            if (host.units().isActive(equivalent)) {
                return List.of(new Action.Restart(equivalent));
            }
        }
        return List.of(new Action.Reboot());
    }
}
