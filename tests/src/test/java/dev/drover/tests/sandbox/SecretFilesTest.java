package dev.drover.tests.sandbox;

import static dev.drover.tests.harness.World.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.model.effect.Content;
import dev.drover.reconciler.Reconciler;
import dev.drover.sandbox.cluster.Installation;
import dev.drover.sandbox.node.SimulatedNode;
import dev.drover.sandbox.process.Command;
import dev.drover.tests.harness.Kind;
import dev.drover.tests.harness.OnCluster;
import dev.drover.tests.harness.World;
import dev.drover.tests.harness.Yaml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Files from Secrets, with the real API server and the real daemon. */
@OnCluster
@Tag("thorough")
class SecretFilesTest {
    private static final String PATH = "/etc/app/login";
    private static final String LOGIN = Yaml.secretFile("50-login", "worker", PATH, "login/password");
    private static final String RESTART = """
            apiVersion: operator.openshift.io/v1
            kind: MachineConfiguration
            metadata: {name: cluster}
            spec: {nodeDisruptionPolicy: {files: [{path: /etc/app, actions: [{type: Restart, restart: {serviceName: rsyslog.service}}]}]}}
            """;

    private World world;

    @BeforeEach
    void begin(World given) {
        world = given;
        world.closeAfterTest(() -> deleteSecret());
    }

    @Test
    void aValueReachesTheNodesIsRotatedUnderThePolicyAndShowsNowhere() throws IOException {
        SimulatedNode worker = world.addNodes("worker-0").get(0);
        Reconciler reconciler = world.startReconciler();
        world.follow();
        String commit = world.git()
                .write("login.yaml", LOGIN)
                .write("disruption.yaml", RESTART)
                .push("Log in");
        await("the hold")
                .until(() -> world.status(commit).equals("pending held: Secret login does not exist in drover-system"));

        byte[] binary = {0, -1, -2, '\r', '\n', ' '};
        world.apply(Yaml.nodeSecret("login", "password", binary));
        world.awaitGreen(commit);
        assertThat(worker.file(PATH)).hasBinaryContent(binary);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(worker.file(PATH))))
                .isEqualTo("rw-------");

        world.apply(Yaml.policy("manual", "approval: Manual"));
        putSecret("hunter2");
        await("the request").until(() -> world.drover("history").out().contains("rotation of Secret login/password"));
        assertThat(worker.file(PATH)).hasBinaryContent(binary);
        assertThat(world.drover("approve", "worker").status()).isZero();
        await("the rotation").until(() -> world.drover("history").out().matches("(?s).*worker-r2 +Succeeded.*"));
        assertThat(worker.file(PATH)).hasContent("hunter2");

        reconciler.close();
        deleteSecret();
        world.startReconciler();
        await("the warning")
                .until(() -> world.condition(Kind.REPOSITORY, "cluster", "ConfigValid")
                        .startsWith("False SecretMissing"));
        putSecret("hunter2");
        await("the Secret")
                .until(() -> world.condition(Kind.REPOSITORY, "cluster", "ConfigValid")
                        .startsWith("True"));
        world.awaitGreen(world.git().write("README.md", "Nodes").push("Change nothing"));
        assertThat(world.names(Kind.ROLLOUT)).doesNotContain("worker-r3");
        assertThat(worker.host().log()).containsExactly("boot", "restart rsyslog.service", "restart rsyslog.service");

        Files.writeString(worker.file(PATH), "edited");
        world.clock().advance(Duration.ofMinutes(10));
        await("the drift")
                .until(() -> world.get(Kind.NODE, "worker-0").toString().contains(PATH));
        Path imported = world.dir().resolve("imported");
        assertThat(world.drover("import", imported.toString(), "--with-secrets").status())
                .isZero();
        assertThat(imported.resolve("worker/50-login.yaml"))
                .content()
                .contains("secret:login/password")
                .doesNotContain("base64");
        assertThat(List.of(
                        world.kubectl(
                                        "get",
                                        "events,nodes,poolrollouts,configrepositories,machineconfigpools",
                                        "-o",
                                        "yaml")
                                .out(),
                        world.drover("status", "-o", "json").out(),
                        world.drover("history", "-o", "json").out(),
                        world.git().notes(commit).toString()))
                .allSatisfy(shown -> assertThat(shown)
                        .contains("worker")
                        .doesNotContain(
                                "hunter2",
                                "aHVudGVyMg",
                                "drover-salt",
                                Content.of("hunter2").sha256().substring(0, 16)));
    }

    @Test
    void aPlanIsTheSameForARightGuessAndAWrongOne() {
        world.addNodes("worker-0");
        putSecret("hunter2");
        world.startReconciler();
        world.follow();
        world.awaitGreen(world.git().write("login.yaml", LOGIN).push("Log in"));
        assertThat(plan()).startsWith("Changes no node");

        List<UnaryOperator<String>> attempts = List.of(
                guess -> Yaml.file("50-login", "worker", PATH, guess),
                guess -> Yaml.documents(
                        LOGIN, Yaml.file("60-guess", "worker", PATH, guess).replace("0644", "0600")),
                guess -> Yaml.documents(
                        LOGIN,
                        Yaml.machineConfig(
                                "60-guess",
                                "worker",
                                "config: {ignition: {version: 3.4.0}, storage: {files: [{path: %s, contents: {verification: {hash: sha256-%s}}}]}}"
                                        .formatted(PATH, Content.of(guess).sha256()))),
                guess -> Yaml.documents(
                        Yaml.secretFile("50-login", "worker", "/etc/motd", "login/password"),
                        Yaml.file("60-guess", "worker", "/etc/guess", guess).replace("0644", "0600")));
        for (UnaryOperator<String> attempt : attempts) {
            world.git().write("login.yaml", attempt.apply("hunter2"));
            String right = plan();
            world.git().write("login.yaml", attempt.apply("hunter3"));
            assertThat(right).isEqualTo(plan()).contains(PATH).doesNotContain("hunter2");
        }
        assertThat(plan()).contains("content: secret:login/password");
    }

    private String plan() {
        Command plan = world.drover("plan", world.git().dir().toString(), "--base", "HEAD", "--cluster");
        return plan.out() + plan.err();
    }

    private void putSecret(String value) {
        world.apply(Yaml.nodeSecret("login", "password", Content.of(value).bytes()));
    }

    private void deleteSecret() {
        world.client()
                .secrets()
                .inNamespace(Installation.NAMESPACE)
                .withName("login")
                .delete();
    }
}
