package dev.drover.tests.harness;

import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Short ways to write the objects that tests push or apply. Join several with {@link #documents}. */
public final class Yaml {
    private Yaml() {}

    /** A MachineConfig with one file. */
    public static String file(String name, String role, String path, String text) {
        return machineConfig(name, role, """
                config:
                  ignition: {version: 3.4.0}
                  storage:
                    files:
                      - {path: %s, mode: 0644, overwrite: true, contents: {source: "data:;base64,%s"}}
                """.formatted(
                        path, Base64.getEncoder().encodeToString(text.getBytes(StandardCharsets.UTF_8))));
    }

    /** A MachineConfig with one file, whose content is the key of a Secret, given as NAME/KEY. */
    public static String secretFile(String name, String role, String path, String reference) {
        return machineConfig(
                name,
                role,
                "config: {ignition: {version: 3.4.0}, storage: {files: [{path: %s, contents: {source: 'secret:%s'}}]}}"
                        .formatted(path, reference));
    }

    /** A Secret that files on nodes may use. */
    public static String nodeSecret(String name, String key, byte[] value) {
        return """
            apiVersion: v1
            kind: Secret
            metadata: {name: %s, namespace: drover-system, labels: {drover.dev/for-nodes: "true"}}
            data: {%s: "%s"}
            """.formatted(name, key, Base64.getEncoder().encodeToString(value));
    }

    /** A MachineConfig with one enabled unit. */
    public static String unit(String name, String role, String unit, String execStart) {
        return machineConfig(name, role, """
                config:
                  ignition: {version: 3.4.0}
                  systemd:
                    units:
                      - name: %s
                        enabled: true
                        contents: |
                          [Service]
                          ExecStart=%s
                          [Install]
                          WantedBy=multi-user.target
                """.formatted(unit, execStart));
    }

    public static String kernelArguments(String name, String role, String... arguments) {
        return machineConfig(name, role, "kernelArguments: [\"" + String.join("\", \"", arguments) + "\"]");
    }

    public static String extensions(String name, String role, String... extensions) {
        return machineConfig(name, role, "config: {ignition: {version: 3.1.0}}\nextensions: " + List.of(extensions));
    }

    public static String machineConfig(String name, String role, String spec) {
        return object(
                "machineconfiguration.openshift.io/v1",
                "MachineConfig",
                "{name: \"" + name + "\", labels: {machineconfiguration.openshift.io/role: " + role + "}}",
                spec);
    }

    /** A pool of the nodes with that role label. A custom one takes worker's configs too. */
    public static String pool(String name, String moreSpec) {
        String roles = name.equals("master") || name.equals("worker") ? name : "worker, " + name;
        return object(
                "machineconfiguration.openshift.io/v1",
                "MachineConfigPool",
                "{name: " + name + "}",
                """
                machineConfigSelector:
                  matchExpressions: [{key: machineconfiguration.openshift.io/role, operator: In, values: [%s]}]
                nodeSelector:
                  matchLabels: {node-role.kubernetes.io/%s: ""}
                """.formatted(roles, name) + moreSpec);
    }

    public static String policy(String name, String spec) {
        return object("drover.dev/v1", "RolloutPolicy", "{name: " + name + "}", spec);
    }

    /** Follows the URL every second, as the cluster {@code test}. Statuses are Notes unless {@code moreSpec} names a forge. */
    public static String repository(String url, String moreSpec) {
        String defaults = Stream.of("clusterName: test", "interval: 1s", "forge: {kind: Notes}")
                .filter(line -> !moreSpec.contains(line.substring(0, line.indexOf(' '))))
                .collect(Collectors.joining("\n"));
        return object(
                "drover.dev/v1",
                "ConfigRepository",
                "{name: cluster}",
                "url: \"" + url + "\"\n" + defaults + "\n" + moreSpec);
    }

    public static String documents(String... objects) {
        return String.join("---\n", objects);
    }

    private static String object(String apiVersion, String kind, String metadata, String spec) {
        return "apiVersion: %s\nkind: %s\nmetadata: %s\nspec:\n%s"
                .formatted(apiVersion, kind, metadata, spec.indent(2));
    }
}
