package dev.drover.kube;

import dev.drover.model.config.UnappliedKind;
import java.util.EnumSet;
import java.util.stream.Stream;

/** The kinds that Drover reads and writes, each found by its name alone. */
public enum ClusterKind {
    NODE("Node", "v1", "nodes"),
    POOL("MachineConfigPool", ClusterKind.MCO_API, "machineconfigpools"),
    CONFIG("MachineConfig", ClusterKind.MCO_API, "machineconfigs"),
    POLICY("RolloutPolicy", ClusterKind.DROVER_API, "rolloutpolicies"),
    ROLLOUT("PoolRollout", ClusterKind.DROVER_API, "poolrollouts"),
    REPOSITORY("ConfigRepository", ClusterKind.DROVER_API, "configrepositories"),
    MACHINE_CONFIGURATION("MachineConfiguration", "operator.openshift.io/v1", "machineconfigurations"),
    CLUSTER_VERSION("ClusterVersion", "config.openshift.io/v1", "clusterversions"),
    CONTROLLER_CONFIG("ControllerConfig", ClusterKind.MCO_API, "controllerconfigs"),
    OS_IMAGE_STREAM("OSImageStream", ClusterKind.MCO_API, "osimagestreams"),
    OS_BUILD("MachineOSBuild", ClusterKind.MCO_API, "machineosbuilds"),
    KUBELET_CONFIG(UnappliedKind.KUBELET_CONFIG),
    CONTAINER_RUNTIME_CONFIG(UnappliedKind.CONTAINER_RUNTIME_CONFIG),
    IMAGE_DIGEST_MIRROR_SET(UnappliedKind.IMAGE_DIGEST_MIRROR_SET),
    IMAGE_TAG_MIRROR_SET(UnappliedKind.IMAGE_TAG_MIRROR_SET),
    IMAGE_CONTENT_SOURCE_POLICY(UnappliedKind.IMAGE_CONTENT_SOURCE_POLICY),
    /** Only those of Drover's own namespace. */
    SECRET("Secret", "v1", "namespaces/drover-system/secrets"),
    /** Likewise. */
    CONFIG_MAP("ConfigMap", "v1", "namespaces/drover-system/configmaps");

    public static final String MCO_API = "machineconfiguration.openshift.io/v1";
    private static final String DROVER_API = "drover.dev/v1";

    private final String kind;
    private final String apiVersion;
    private final String plural;

    ClusterKind(String kind, String apiVersion, String plural) {
        this.kind = kind;
        this.apiVersion = apiVersion;
        this.plural = plural;
    }

    ClusterKind(UnappliedKind generator) {
        this(generator.toString(), generator.appliedVersion().orElseThrow(), generator.plural());
    }

    public static ClusterKind named(String kind) {
        return Stream.of(values())
                .filter(known -> known.kind.equals(kind))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("not a kind that Drover knows: " + kind));
    }

    public String kind() {
        return kind;
    }

    public String apiVersion() {
        return apiVersion;
    }

    /** Whether a cluster may lack the kind's CRD, and then simply has no such objects. */
    public boolean optional() {
        return EnumSet.range(MACHINE_CONFIGURATION, IMAGE_CONTENT_SOURCE_POLICY).contains(this);
    }

    /** Whether someone who may not read the kind can still be shown the rollouts. */
    public boolean dispensable() {
        return EnumSet.range(CONTROLLER_CONFIG, IMAGE_CONTENT_SOURCE_POLICY).contains(this);
    }

    public String path() {
        return (apiVersion.equals("v1") ? "api/" : "apis/") + apiVersion + "/" + plural;
    }

    public String path(String name) {
        return path() + "/" + KubeApi.escaped(name);
    }
}
