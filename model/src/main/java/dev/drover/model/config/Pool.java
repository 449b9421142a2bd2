package dev.drover.model.config;

import dev.drover.model.kind.LabelSelector;
import dev.drover.model.kind.MaxUnavailable;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A MachineConfigPool: which configs go to which nodes.
 *
 * @param labels its own, by which a KubeletConfig and its kin select it
 * @param osImageStream empty for the cluster's default; a custom pool then has worker's, see {@link #inheriting}
 */
public record Pool(
        String name,
        LabelSelector configSelector,
        LabelSelector nodeSelector,
        MaxUnavailable maxUnavailable,
        boolean paused,
        Map<String, String> labels,
        String osImageStream) {
    public static final String KIND = "MachineConfigPool";
    public static final String MASTER = "master";
    public static final String WORKER = "worker";
    /** These exist without being defined, and are never deleted. */
    public static final List<String> BUILT_IN = List.of(MASTER, WORKER);

    public static final String NAME_LABEL_PREFIX = "pools.operator.machineconfiguration.openshift.io/";
    public static final String NODE_ROLE_PREFIX = "node-role.kubernetes.io/";

    /** The pool that a role stands for when none is defined. A custom one also takes worker's configs. */
    public static Pool implied(String name) {
        List<String> roles = isCustom(name) ? List.of(WORKER, name) : List.of(name);
        return new Pool(
                name,
                LabelSelector.of(MachineConfig.ROLE_LABEL, LabelSelector.Operator.IN, roles),
                LabelSelector.of(NODE_ROLE_PREFIX + name, LabelSelector.Operator.EXISTS, List.of()),
                MaxUnavailable.DEFAULT,
                false,
                isCustom(name) ? Map.of() : Map.of(NAME_LABEL_PREFIX + name, ""),
                "");
    }

    public static boolean isCustom(String name) {
        return !Set.of(MASTER, WORKER, "arbiter").contains(name);
    }

    /** With worker's OS image stream, if this is a custom pool that names none. */
    public Pool inheriting(Collection<Pool> all) {
        return all.stream()
                .filter(worker -> worker.name.equals(WORKER) && isCustom(name) && osImageStream.isEmpty())
                .findFirst()
                .map(worker -> withStream(worker.osImageStream))
                .orElse(this);
    }

    public Pool withStream(String stream) {
        return new Pool(name, configSelector, nodeSelector, maxUnavailable, paused, labels, stream);
    }

    public boolean selects(MachineConfig config) {
        return configSelector.matches(config.labels());
    }
}
