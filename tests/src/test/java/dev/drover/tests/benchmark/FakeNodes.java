package dev.drover.tests.benchmark;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Worker nodes as large as a kubelet makes them: the usual labels, conditions and addresses, and 50 images. */
final class FakeNodes {
    static final int ZONES = 3;

    private static final int IMAGES = 50;
    private static final String NODE = """
            {"apiVersion": "v1", "kind": "Node",
             "metadata": {"name": "NAME",
               "labels": {"node-role.kubernetes.io/worker": "", "kubernetes.io/hostname": "NAME", "kubernetes.io/os": "linux",
                 "kubernetes.io/arch": "amd64", "beta.kubernetes.io/os": "linux", "beta.kubernetes.io/arch": "amd64",
                 "node.kubernetes.io/instance-type": "large", "topology.kubernetes.io/region": "north", "topology.kubernetes.io/zone": "ZONE"},
               "annotations": {"volumes.kubernetes.io/controller-managed-attach-detach": "true", "node.alpha.kubernetes.io/ttl": "0",
                 "machineconfiguration.openshift.io/currentConfig": "CONFIG", "machineconfiguration.openshift.io/desiredConfig": "CONFIG",
                 "machineconfiguration.openshift.io/desiredDrain": "uncordon-CONFIG",
                 "machineconfiguration.openshift.io/lastAppliedDrain": "uncordon-CONFIG", "machineconfiguration.openshift.io/state": "Done"}},
             "spec": {"providerID": "example:///ZONE/NAME"},
             "status": {
               "capacity": {"cpu": "16", "memory": "64Gi", "pods": "250", "ephemeral-storage": "120Gi", "hugepages-1Gi": "0", "hugepages-2Mi": "0"},
               "allocatable": {"cpu": "15", "memory": "62Gi", "pods": "250", "ephemeral-storage": "110Gi", "hugepages-1Gi": "0", "hugepages-2Mi": "0"},
               "addresses": [{"type": "InternalIP", "address": "192.0.2.1"}, {"type": "Hostname", "address": "NAME"}],
               "daemonEndpoints": {"kubeletEndpoint": {"Port": 10250}},
               "nodeInfo": {"architecture": "amd64", "bootID": "ID", "machineID": "ID", "systemUUID": "ID", "kernelVersion": "6.1.0",
                 "containerRuntimeVersion": "cri-o://1.34.0", "kubeletVersion": "v1.34.1", "operatingSystem": "linux", "osImage": "Linux"}}}
            """;

    private FakeNodes() {}

    static List<String> names(int count) {
        return IntStream.range(0, count).mapToObj("worker-%05d"::formatted).toList();
    }

    static int zone(String name) {
        return Integer.parseInt(name.substring(name.indexOf('-') + 1)) % ZONES;
    }

    static String json(String name, String config) {
        Random random = new Random(name.hashCode());
        JsonNode node = BareClient.parse(NODE.replace("NAME", name)
                .replace("CONFIG", config)
                .replace("ZONE", "north-" + zone(name))
                .replace("\"ID\"", '"' + hex(random, 16) + '"'));
        ArrayNode conditions = node.withArray("/status/conditions");
        for (String type : List.of("MemoryPressure", "DiskPressure", "PIDPressure", "Ready")) {
            conditions
                    .addObject()
                    .put("type", type)
                    .put("status", type.equals("Ready") ? "True" : "False")
                    .put("reason", "Kubelet" + type)
                    .put("message", "as the kubelet last reported it")
                    .put("lastHeartbeatTime", "2026-01-01T00:00:00Z")
                    .put("lastTransitionTime", "2026-01-01T00:00:00Z");
        }
        ArrayNode images = node.withArray("/status/images");
        for (int i = 0; i < IMAGES; i++) {
            String image = "registry.example/team-" + random.nextInt(40) + "/service-" + random.nextInt(400);
            images.addObject()
                    .put("sizeBytes", random.nextInt(1 << 30))
                    .putArray("names")
                    .add(image + "@sha256:" + hex(random, 32))
                    .add(image + ":v" + i);
        }
        return node.toString();
    }

    private static String hex(Random random, int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }
}
