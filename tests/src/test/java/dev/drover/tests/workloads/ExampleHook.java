package dev.drover.tests.workloads;

import dev.drover.sandbox.process.Command;
import dev.drover.sandbox.process.Disk;
import dev.drover.tests.harness.World;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.batch.v1.CronJob;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.nio.file.Path;
import java.util.Map;

/** One of the hooks in deploy/hooks. Its container's command runs on this machine, since no test here can run an image. */
record ExampleHook(String name, Map<String, String> environment) {
    Path file() {
        return World.ROOT.resolve("deploy/hooks/" + name + ".yaml");
    }

    Command before(String node) {
        return run(Map.of("NODE_NAME", node));
    }

    Command after(String node, String outcome) {
        return run(Map.of("NODE_NAME", node, "OUTCOME", outcome));
    }

    private Command run(Map<String, String> fromDrover) {
        Container container = new KubernetesSerialization()
                .unmarshal(Disk.read(file()).split("(?m)^---$", 2)[0], CronJob.class)
                .getSpec()
                .getJobTemplate()
                .getSpec()
                .getTemplate()
                .getSpec()
                .getContainers()
                .get(0);
        ProcessBuilder command = new ProcessBuilder(container.getCommand());
        container.getEnv().forEach(variable -> command.environment().put(variable.getName(), variable.getValue()));
        command.environment().putAll(Map.of("POOL", "worker", "COMMIT", "0123abc"));
        command.environment().putAll(fromDrover);
        command.environment().putAll(environment);
        return Command.run(command);
    }
}
