package dev.drover.sandbox.program;

import dev.drover.sandbox.process.Disk;
import dev.drover.sandbox.process.SandboxException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLConnection;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Objects;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;

/**
 * The makers' own downloads: Kubernetes' envtest archive, whose hashes are part of Drover, and the other programs, whose
 * hashes are published beside them. Nothing is unpacked or made executable before its hash has been checked.
 *
 * @param envtestHashes lines as {@code sha512sum} prints them
 * @param platform such as {@code linux-amd64}
 */
record Downloads(
        URI envtestRelease,
        String envtestHashes,
        URI kubernetesRelease,
        URI giteaRelease,
        URI helmRelease,
        String platform) {
    private static final String KUBERNETES = "v1.34.1";
    private static final String ENVTEST = "envtest-" + KUBERNETES;
    private static final String GITEA = "1.25.5";
    private static final String HELM = "helm-v4.2.0";
    private static final int TIMEOUT_MILLIS = 60_000;

    static Downloads official() {
        try (InputStream hashes = Objects.requireNonNull(Downloads.class.getResourceAsStream("envtest.sha512"))) {
            return new Downloads(
                    URI.create(
                            "https://github.com/kubernetes-sigs/controller-tools/releases/download/" + ENVTEST + "/"),
                    new String(hashes.readAllBytes(), StandardCharsets.UTF_8),
                    URI.create("https://dl.k8s.io/release/" + KUBERNETES + "/"),
                    URI.create("https://github.com/go-gitea/gitea/releases/download/v" + GITEA + "/"),
                    URI.create("https://get.helm.sh/"),
                    platform(System.getProperty("os.name"), System.getProperty("os.arch")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static String platform(String system, String processor) {
        return (system.startsWith("Mac") ? "darwin" : system.toLowerCase(Locale.ROOT)) + "-"
                + processor.replace("x86_64", "amd64").replace("aarch64", "arm64");
    }

    /** The caller holds the cache's lock. */
    void fetch(Program program, Path cache) {
        Path partial = cache.resolve("partial");
        Disk.deleteTree(partial);
        Path download = Disk.folder(partial).resolve("download");
        try {
            switch (program) {
                case GITEA -> fetchGitea(download, cache);
                case KUBE_SCHEDULER, KUBE_CONTROLLER_MANAGER -> fetchKubernetes(program, download, cache);
                case HELM -> fetchHelm(download, cache);
                case KUBE_APISERVER, ETCD, KUBECTL -> fetchEnvtest(download, cache);
            }
        } catch (IOException e) {
            throw new SandboxException(e.toString(), e);
        } finally {
            Disk.deleteTree(partial);
        }
        if (!Files.isExecutable(cache.resolve(program.cacheName()))) {
            throw new SandboxException("the download holds no " + program);
        }
    }

    private void fetchKubernetes(Program program, Path download, Path cache) throws IOException {
        saveWithPublishedHash(
                kubernetesRelease, "bin/" + platform.replace('-', '/') + "/" + program, ".sha256", download);
        publish(download, program, cache);
    }

    private void fetchGitea(Path download, Path cache) throws IOException {
        String name = "gitea-" + GITEA + "-" + platform.replace("darwin", "darwin-10.12");
        saveWithPublishedHash(giteaRelease, name, ".sha256", download);
        publish(download, Program.GITEA, cache);
    }

    private void fetchHelm(Path download, Path cache) throws IOException {
        saveWithPublishedHash(helmRelease, HELM + "-" + platform + ".tar.gz", ".sha256sum", download);
        unpack(download, cache);
    }

    private void fetchEnvtest(Path download, Path cache) throws IOException {
        String name = ENVTEST + "-" + platform + ".tar.gz";
        save(envtestRelease.resolve(name), download, "SHA-512", hashOf(name, envtestHashes));
        unpack(download, cache);
    }

    private void saveWithPublishedHash(URI release, String name, String hashSuffix, Path download) throws IOException {
        String hashes;
        try (InputStream published = open(release.resolve(name + hashSuffix))) {
            hashes = new String(published.readNBytes(1024), StandardCharsets.UTF_8);
        }
        save(release.resolve(name), download, "SHA-256", hashOf(name, hashes));
    }

    private static void unpack(Path download, Path cache) throws IOException {
        try (var archive = new TarArchiveInputStream(new GZIPInputStream(Files.newInputStream(download)))) {
            for (TarArchiveEntry entry = archive.getNextEntry(); entry != null; entry = archive.getNextEntry()) {
                for (Program program : Program.values()) {
                    if (entry.isFile() && entry.getName().endsWith("/" + program)) {
                        Path unpacked = download.resolveSibling(program.toString());
                        Files.copy(archive, unpacked);
                        publish(unpacked, program, cache);
                    }
                }
            }
        }
    }

    /** Kubernetes publishes a hash with no name beside it. */
    private String hashOf(String name, String hashes) {
        return hashes.lines()
                .map(String::strip)
                .filter(line -> line.endsWith(name) || line.matches("\\p{XDigit}+"))
                .map(line -> line.split("\\s", 2)[0])
                .findFirst()
                .orElseThrow(() -> new SandboxException("there is no download with a known hash for " + platform));
    }

    private static void save(URI source, Path file, String algorithm, String expected) throws IOException {
        try (var stream = new DigestInputStream(open(source), MessageDigest.getInstance(algorithm))) {
            Files.copy(stream, file);
            String actual = HexFormat.of().formatHex(stream.getMessageDigest().digest());
            if (!actual.equalsIgnoreCase(expected)) {
                throw new SandboxException(source + " has the " + algorithm + " hash " + actual + ", not " + expected);
            }
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Unlike HttpClient, this can give up on a body that stalls. */
    private static InputStream open(URI source) throws IOException {
        URLConnection connection = source.toURL().openConnection();
        connection.setConnectTimeout(TIMEOUT_MILLIS);
        connection.setReadTimeout(TIMEOUT_MILLIS);
        return connection.getInputStream();
    }

    private static void publish(Path file, Program program, Path cache) throws IOException {
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxr-xr-x"));
        Files.move(file, cache.resolve(program.cacheName()), StandardCopyOption.ATOMIC_MOVE);
    }
}
