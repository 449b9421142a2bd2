package dev.drover.model.change;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * A cluster's own entries of a node disruption policy, which lie over the MCO's defaults. An empty list of actions is
 * the action None.
 *
 * @param files by path, of a file or of a folder above it
 */
public record DisruptionPolicy(Map<String, List<Action>> files, Map<String, List<Action>> units, List<Action> sshKeys) {
    public static final String KIND = "MachineConfiguration";
    public static final DisruptionPolicy DEFAULT = new DisruptionPolicy(Map.of(), Map.of(), List.of());

    private static final List<Action> REBOOT = List.of(new Action.Reboot());
    private static final Action DAEMON_RELOAD = new Action.DaemonReload();
    private static final Action RELOAD_CRIO = new Action.Reload("crio.service");
    private static final Action RESTART_KUBELET = new Action.Restart("kubelet.service");
    private static final Action RESTART_REGISTRY = new Action.Restart("iri-registry.service");
    private static final Action UPDATE_TRUST = new Action.Restart("coreos-update-ca-trust.service");

    private static final Map<String, List<Action>> DEFAULT_FILES = Map.ofEntries(
            Map.entry("/var/lib/kubelet/config.json", List.of()),
            Map.entry("/etc/nmstate/openshift", List.of()),
            Map.entry("/etc/containers/policy.json", List.of(RELOAD_CRIO)),
            Map.entry("/etc/containers/registries.d", List.of(RELOAD_CRIO)),
            Map.entry("/etc/crio/policies", List.of(RELOAD_CRIO)),
            Map.entry("/etc/machine-config-daemon/no-reboot/containers-gpg.pub", List.of(RELOAD_CRIO)),
            Map.entry(RegistriesConf.PATH, List.of(new Action.Drain(), RELOAD_CRIO)),
            Map.entry(
                    "/etc/pki/ca-trust/source/anchors/openshift-config-user-ca-bundle.crt",
                    List.of(UPDATE_TRUST, new Action.Restart("crio.service"))),
            Map.entry("/etc/pki/ca-trust/source/anchors/iri-root-ca.crt", List.of(UPDATE_TRUST)),
            Map.entry("/etc/kubernetes/credential-providers", List.of(RESTART_KUBELET)),
            Map.entry(
                    "/etc/systemd/system/kubelet.service.d/40-kubelet-crio-image-credential-provider.conf",
                    List.of(DAEMON_RELOAD, RESTART_KUBELET)),
            Map.entry("/etc/iri-registry", List.of(RESTART_REGISTRY)),
            Map.entry("/usr/local/bin/load-registry-image.sh", List.of(RESTART_REGISTRY)));
    private static final Map<String, List<Action>> DEFAULT_UNITS =
            Map.of("iri-registry.service", List.of(DAEMON_RELOAD, RESTART_REGISTRY));

    /** The one function with which plans, the rollout and the daemon decide the disruption. */
    public Impact impact(Change change) {
        return impact(change, List::of);
    }

    /**
     * The same, for one host.
     *
     * @param onHost what stands on one host for an action on a unit that it lacks; a reboot, if nothing does
     */
    public Impact impact(Change change, Function<Action, List<Action>> onHost) {
        return new Impact(change.differences().stream()
                .map(difference -> cause(difference, onHost))
                .toList());
    }

    private Impact.Cause cause(Difference difference, Function<Action, List<Action>> onHost) {
        Optional<List<Action>> actions;
        if (difference instanceof Difference.OfPath path) {
            actions = forPath(path, onHost);
        } else if (difference instanceof Difference.OfUnit unit) {
            actions = entry(unit.name(), units, DEFAULT_UNITS, onHost);
        } else if (difference instanceof Difference.OfAccount) {
            actions = Optional.of(sshKeys);
        } else if (difference instanceof Difference.OfEncoding encoding) {
            actions = Optional.of(encoding.countsAs()
                    .map(like -> cause(like, onHost).actions())
                    .orElse(List.of()));
        } else if (difference instanceof Difference.OfGenerator generator) {
            actions = Optional.of(forGenerator(generator));
        } else if (difference instanceof Difference.OfOs os) {
            actions = Optional.of(os.before().bootsLike(os.after()) ? List.of() : REBOOT);
        } else {
            actions = Optional.of(difference instanceof Difference.OfInstallOnly ? List.of() : REBOOT);
        }
        return new Impact.Cause(difference, actions.orElse(REBOOT), actions.isEmpty());
    }

    private List<Action> forGenerator(Difference.OfGenerator change) {
        if (change.scope() == Difference.OfGenerator.Scope.SETTINGS) {
            return REBOOT;
        }
        return files.getOrDefault(
                RegistriesConf.PATH,
                change.scope() == Difference.OfGenerator.Scope.NEW_DIGEST_MIRRORS
                        ? List.of(RELOAD_CRIO)
                        : List.of(new Action.Drain(), RELOAD_CRIO));
    }

    /** The entry for the path itself, or else for the nearest folder above it. */
    private Optional<List<Action>> forPath(Difference.OfPath difference, Function<Action, List<Action>> onHost) {
        if (difference.path().equals(RegistriesConf.PATH)
                && !files.containsKey(RegistriesConf.PATH)
                && RegistriesConf.onlyAdds(difference)) {
            return Optional.of(onHost.apply(RELOAD_CRIO));
        }
        for (String path = difference.path();
                !path.isEmpty();
                path = path.substring(0, Math.max(0, path.lastIndexOf('/')))) {
            Optional<List<Action>> actions = entry(path, files, DEFAULT_FILES, onHost);
            if (actions.isPresent()) {
                return actions;
            }
        }
        return Optional.empty();
    }

    private static Optional<List<Action>> entry(
            String key,
            Map<String, List<Action>> own,
            Map<String, List<Action>> defaults,
            Function<Action, List<Action>> onHost) {
        return Optional.ofNullable(own.get(key))
                .map(actions -> actions.stream()
                        .flatMap(action -> ownAction(action, onHost).stream())
                        .toList())
                .or(() -> Optional.ofNullable(defaults.get(key))
                        .map(actions -> actions.stream()
                                .map(onHost)
                                .flatMap(List::stream)
                                .toList()));
    }

    /** A restart that nothing stands for is kept, so that the host refuses it and does not reboot for a misspelt name. */
    private static List<Action> ownAction(Action action, Function<Action, List<Action>> onHost) {
        List<Action> instead = action instanceof Action.Restart ? onHost.apply(action) : List.of(action);
        return instead.equals(REBOOT) ? List.of(action) : instead;
    }
}
