package dev.drover.tests.daemon;

import static dev.drover.tests.harness.World.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.model.node.NodeAnnotations;
import dev.drover.sandbox.cluster.Access;
import dev.drover.tests.harness.DroverProcess;
import dev.drover.tests.harness.Kind;
import dev.drover.tests.harness.OnCluster;
import dev.drover.tests.harness.World;
import dev.drover.tests.harness.Yaml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import java.util.Map;
import java.util.stream.Stream;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The test plays the controller. */
@OnCluster
class DaemonProcessTest {
    private static final String NODE = "worker-0";

    private World world;
    private Path root;
    private Path kubeconfig;
    private Access access;

    @BeforeEach
    void registerNode(World given) {
        world = given;
        world.addBareNode(NODE);
        root = world.dir().resolve("root");
        access = world.installation().daemon(NODE);
        kubeconfig = access.writeKubeconfig(world.dir().resolve("daemon-kubeconfig"));
    }

    @Test
    void waitsOutABadStartSurvivesAKillRebootsOnceAndNoticesDrift() throws IOException, GeneralSecurityException {
        annotate(NodeAnnotations.DESIRED_CONFIG + "=rendered-a", NodeAnnotations.ATTEMPT + "=1");
        new Access(access.server(), "-----BEGIN CERTIFICATE-----\ncut short", access.token())
                .writeKubeconfig(kubeconfig);
        DroverProcess daemon = start();
        await("a damaged certificate to be named")
                .untilAsserted(() -> assertThat(daemon.err()).contains("waiting for the API server"));
        new Access(access.server(), anotherAuthority(), access.token()).writeKubeconfig(kubeconfig);
        await("a wrong certificate to be named")
                .untilAsserted(() -> assertThat(daemon.err()).contains("certificate or TLS error"));
        access.writeKubeconfig(kubeconfig);
        awaitAnnotation(NodeAnnotations.REASON, "waiting for MachineConfig rendered-a, which does not exist yet");
        assertThat(world.drover("daemon", "--node", NODE).status()).isEqualTo(2);
        assertThat(start().awaitExit().err()).contains("another daemon runs on");

        world.apply(Yaml.file("rendered-a", "none", "/etc/motd", "hello"));
        awaitAnnotation(NodeAnnotations.DESIRED_DRAIN, "drain-rendered-a-1");
        daemon.close();
        annotate(NodeAnnotations.LAST_APPLIED_DRAIN + "=drain-rendered-a-1");
        start();
        awaitAnnotation(NodeAnnotations.DESIRED_DRAIN, "uncordon-rendered-a-1");
        annotate(NodeAnnotations.LAST_APPLIED_DRAIN + "=uncordon-rendered-a-1");
        awaitAnnotation(NodeAnnotations.STATE, NodeAnnotations.DONE);
        assertThat(root.resolve("etc/motd")).hasContent("hello");
        assertThat(Files.readAllLines(root.resolve("var/lib/simulated-host/log")))
                .containsExactly("boot", "reboot: Rebooting to apply rendered-a: /etc/motd", "boot");

        Files.writeString(root.resolve("etc/motd"), "edited");
        awaitAnnotation(NodeAnnotations.DRIFT, "/etc/motd");
        await("the Events")
                .untilAsserted(
                        () -> assertThat(world.kubectl("describe", "node", NODE).out())
                                .contains("Reboot", "ConfigVerified", "ConfigDrift"));
    }

    @Test
    @Tag("thorough")
    void cutOffOnADirectoryItUndoesItsTrialByItself() throws IOException {
        world.apply(
                Yaml.machineConfig(
                        "rendered-a",
                        "none",
                        """
                config:
                  ignition: {version: 3.4.0}
                  storage:
                    files: [{path: /etc/nftables.conf, contents: {source: "data:,%s"}}]
                """.formatted(
                                        "table%20inet%20t%7Bchain%20c%7Btype%20filter%20hook%20output%20priority%200%3Bpolicy%20drop%3B%7D%7D")));
        annotate(
                NodeAnnotations.DESIRED_CONFIG + "=rendered-a",
                NodeAnnotations.ATTEMPT + "=1",
                NodeAnnotations.CONFIRM_WITHIN + "=1s",
                NodeAnnotations.LAST_APPLIED_DRAIN + "=drain-rendered-a-1");

        start();

        awaitAnnotation(NodeAnnotations.STATE, NodeAnnotations.DEGRADED);
        assertThat(root.resolve("etc/nftables.conf")).doesNotExist();
        assertThat(Files.readAllLines(root.resolve("var/lib/simulated-host/log")))
                .containsOnlyOnce("reboot: Undoing rendered-a, which was not confirmed within 1s");
    }

    @Test
    void refusesAHostOfTheWrongKind() throws IOException {
        Files.createDirectories(root.resolve("proc/self"));

        assertThat(world.drover("daemon", "--node", NODE, "--host-root", root.toString())
                        .err())
                .contains("is the root of a running system; pass --real-host");
        assertThat(world.drover("daemon", "--node", NODE, "--host-root", root.toString(), "--real-host")
                        .err())
                .contains("is not the root of a system that runs systemd");
    }

    private DroverProcess start() {
        return world.closeAfterTest(DroverProcess.start(
                world.dir(),
                Map.of("KUBECONFIG", kubeconfig.toString()),
                "daemon",
                "--node",
                NODE,
                "--host-root",
                root.toString()));
    }

    private void annotate(String... annotations) {
        String[] command = Stream.concat(Stream.of("annotate", "--overwrite", "node", NODE), Stream.of(annotations))
                .toArray(String[]::new);
        assertThat(world.kubectl(command).err()).isEmpty();
    }

    private void awaitAnnotation(String key, String value) {
        await(key)
                .untilAsserted(() -> assertThat(world.get(Kind.NODE, NODE)
                                .at("/metadata/annotations")
                                .path(key)
                                .asText())
                        .isEqualTo(value));
    }

    /** One of the JDK's own, which has not signed the API server's certificate. */
    private static String anotherAuthority() throws GeneralSecurityException {
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init((KeyStore) null);
        byte[] certificate = ((X509TrustManager) factory.getTrustManagers()[0]).getAcceptedIssuers()[0].getEncoded();
        return "-----BEGIN CERTIFICATE-----\n" + Base64.getMimeEncoder().encodeToString(certificate)
                + "\n-----END CERTIFICATE-----\n";
    }
}
