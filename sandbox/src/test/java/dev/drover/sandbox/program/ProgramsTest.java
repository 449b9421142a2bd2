package dev.drover.sandbox.program;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.drover.sandbox.process.Disk;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProgramsTest {
    private static final String ARCHIVE = "envtest-v1.34.1-linux-amd64.tar.gz";
    private static final String GITEA = "gitea-1.25.5-linux-amd64";
    private static final String HELM = "helm-v4.2.0-linux-amd64.tar.gz";

    private final Map<String, byte[]> served = new ConcurrentHashMap<>();
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private final Map<String, String> environment = new HashMap<>();
    private HttpServer server;
    private String envtestHashes;

    @TempDir
    private Path dir;

    @BeforeEach
    void serveDownloads() throws Exception {
        served.put(ARCHIVE, archiveOf("etcd", "kube-apiserver", "kubectl"));
        envtestHashes = hash("SHA-512", ARCHIVE);
        served.put(GITEA, bytes("downloaded gitea"));
        served.put(GITEA + ".sha256", bytes(hash("SHA-256", GITEA)));
        served.put(HELM, archiveOf("helm"));
        served.put(HELM + ".sha256sum", bytes(hash("SHA-256", HELM)));
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            String name = exchange.getRequestURI().getPath().substring(1);
            requests.add(name);
            exchange.sendResponseHeaders(served.containsKey(name) ? 200 : 404, 0);
            exchange.getResponseBody().write(served.getOrDefault(name, new byte[0]));
            exchange.close();
        });
        server.start();
        environment.putAll(
                Map.of("HOME", dir.toString(), "PATH", dir.resolve("bin").toString()));
    }

    @AfterEach
    void stopServer() {
        server.stop(0);
    }

    @Test
    void prefersWhatTheMachineHas() throws IOException {
        Path onPath = script("bin/kubectl", "");
        script("bin/etcd", "");
        Path asset = script("assets/etcd", "");
        environment.put("KUBEBUILDER_ASSETS", dir.resolve("assets").toString());

        assertThat(programs().find(Program.KUBECTL)).isEqualTo(onPath);
        assertThat(programs().find(Program.ETCD)).isEqualTo(asset);
        assertThat(requests).isEmpty();
    }

    @Test
    void passesOverWhatIsOnPathWhenPinned() throws IOException {
        script("bin/kubectl", "");
        environment.put("DROVER_PROGRAMS", "pinned");

        assertThat(programs().find(Program.KUBECTL)).hasContent("downloaded kubectl");
    }

    @Test
    void downloadsOnceHoweverManyAskAtOnce() {
        Stream.of(Program.ETCD, Program.KUBECTL, Program.KUBE_APISERVER, Program.GITEA, Program.HELM, Program.ETCD)
                .map(program -> CompletableFuture.runAsync(
                        () -> assertThat(programs().find(program))
                                .isExecutable()
                                .hasContent("downloaded " + program),
                        task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);

        assertThat(requests).containsExactlyInAnyOrder(ARCHIVE, GITEA, GITEA + ".sha256", HELM, HELM + ".sha256sum");
    }

    @Test
    void checksTheSchedulerAgainstTheBareHashThatKubernetesPublishes() throws Exception {
        String scheduler = "bin/linux/amd64/kube-scheduler";
        String manager = "bin/linux/amd64/kube-controller-manager";
        served.put(scheduler, bytes("downloaded kube-scheduler"));
        served.put(manager, bytes("something else"));
        byte[] hash = bytes(hash("SHA-256", scheduler).substring(0, 64));
        served.put(scheduler + ".sha256", hash);
        served.put(manager + ".sha256", hash);

        assertThat(programs().find(Program.KUBE_SCHEDULER)).isExecutable().hasContent("downloaded kube-scheduler");
        assertThatThrownBy(() -> programs().find(Program.KUBE_CONTROLLER_MANAGER))
                .hasMessageContaining("has the SHA-256 hash");
    }

    @Test
    void keepsNothingOfADownloadWithTheWrongHash() throws IOException {
        served.put(ARCHIVE, archiveOf("etcd"));
        served.put(GITEA, bytes("something else"));
        served.put(HELM, archiveOf("helm", "etcd"));

        assertThatThrownBy(() -> programs().find(Program.ETCD)).hasMessageContaining("has the SHA-512 hash");
        assertThatThrownBy(() -> programs().find(Program.GITEA)).hasMessageContaining("has the SHA-256 hash");
        assertThatThrownBy(() -> programs().find(Program.HELM)).hasMessageContaining("has the SHA-256 hash");
        try (Stream<Path> cache = Files.list(dir.resolve(".cache/drover/programs"))) {
            assertThat(cache.map(Path::getFileName)).containsExactly(Path.of("lock"));
        }
    }

    @Test
    void asksCondaForgeBeforeTheMakers() throws IOException {
        script("bin/mamba", "mkdir -p \"$5/bin\"; echo \"$*\" >\"$5/bin/kubectl\"; chmod +x \"$5/bin/kubectl\"");

        assertThat(programs().find(Program.KUBECTL))
                .content()
                .contains("--override-channels --channel conda-forge kubernetes-client=1.34");
        assertThat(requests).isEmpty();
    }

    @Test
    void saysWhatWasTriedAndWhatToDo() throws IOException {
        script("bin/micromamba", "echo no such package; exit 1");
        served.remove(ARCHIVE);

        assertThatThrownBy(() -> programs().find(Program.ETCD))
                .hasMessageContainingAll("cannot get etcd", "Put it on PATH", "no such package", ARCHIVE);
    }

    @ParameterizedTest
    @CsvSource({"Linux, amd64", "Linux, aarch64", "Mac OS X, x86_64", "Mac OS X, aarch64"})
    void knowsAHashForEachCommonPlatform(String system, String processor) {
        assertThat(Downloads.official().envtestHashes())
                .containsPattern("[0-9a-f]{128}  envtest-v1.34.1-" + Downloads.platform(system, processor) + ".tar.gz");
    }

    private Programs programs() {
        URI base = URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/");
        return new Programs(
                environment, new Downloads(base, envtestHashes, base, base, base, "linux-amd64"), progress -> {});
    }

    private Path script(String name, String body) throws IOException {
        return Files.setPosixFilePermissions(
                Disk.write(dir.resolve(name), "#!/bin/sh\n" + body), PosixFilePermissions.fromString("rwx------"));
    }

    private String hash(String algorithm, String name) throws NoSuchAlgorithmException {
        return HexFormat.of().formatHex(MessageDigest.getInstance(algorithm).digest(served.get(name))) + "  " + name
                + "\n";
    }

    private static byte[] archiveOf(String... programs) throws IOException {
        var buffer = new ByteArrayOutputStream();
        try (var archive = new TarArchiveOutputStream(new GZIPOutputStream(buffer))) {
            for (String program : programs) {
                byte[] content = bytes("downloaded " + program);
                var entry = new TarArchiveEntry("controller-tools/envtest/" + program);
                entry.setSize(content.length);
                archive.putArchiveEntry(entry);
                archive.write(content);
                archive.closeArchiveEntry();
            }
        }
        return buffer.toByteArray();
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
