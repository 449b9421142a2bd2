package dev.drover.reconciler.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.model.kind.ConfigRepository;
import dev.drover.reconciler.source.git.IsolatedSettings;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.config.keys.PublicKeyEntry;
import org.apache.sshd.common.config.keys.writer.openssh.OpenSSHKeyPairResourceWriter;
import org.apache.sshd.common.keyprovider.KeyPairProvider;
import org.eclipse.jgit.api.Git;
import org.eclipse.jgit.api.errors.GitAPIException;
import org.eclipse.jgit.lib.CommitBuilder;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.PersonIdent;
import org.jspecify.annotations.Nullable;

/** A bare repository named {@code ops/nodes}, and a clone to push from, both driven by the real {@code git}. */
public final class TestRemote {
    private final Path bare;
    private final Path clone;
    private boolean signs;

    public TestRemote(Path folder) {
        bare = folder.resolve("ops/nodes.git");
        clone = folder.resolve("clone");
        run(folder, "init", "--bare", "--initial-branch=main", bare.toString());
        run(folder, "init", "--initial-branch=main", clone.toString());
    }

    /** A MachineConfig for workers, with one file. */
    public static String config(String name, String text) {
        return """
                apiVersion: machineconfiguration.openshift.io/v1
                kind: MachineConfig
                metadata: {name: %1$s, labels: {machineconfiguration.openshift.io/role: worker}}
                spec:
                  config:
                    ignition: {version: 3.4.0}
                    storage: {files: [{path: /etc/%1$s, mode: 0644, overwrite: true, contents: {source: "data:,%2$s"}}]}
                """.formatted(name, text);
    }

    /** Follows the folder {@code prod} of the branch {@code main}, as the cluster {@code prod}. */
    public static ConfigRepository.Spec spec(String url, ConfigRepository.@Nullable Forge forge) {
        return new ConfigRepository.Spec(
                url,
                "main",
                "prod",
                "1m",
                null,
                "prod",
                ConfigRepository.Mode.APPLY,
                null,
                forge,
                null,
                "https://drover.example/",
                List.of());
    }

    public Path bare() {
        return bare;
    }

    public String url() {
        return "file://" + bare;
    }

    public TestRemote write(String file, String text) {
        return write(file, text.getBytes(UTF_8));
    }

    public TestRemote write(String file, byte[] bytes) {
        try {
            Files.createDirectories(clone.resolve(file).getParent());
            Files.write(clone.resolve(file), bytes);
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public String push() {
        return push("refs/heads/main");
    }

    /** Commits every change, moves the remote's ref there by force, and returns the commit. */
    public String push(String ref) {
        git("add", "--all");
        git("commit", "--allow-empty", "--message", "Change " + UUID.randomUUID());
        if (signs) {
            signHead();
        }
        git("push", "--force", url(), "HEAD:" + ref);
        return git("rev-parse", "HEAD");
    }

    /** Commits that many times, and pushes nothing. A process for each would take too long. */
    public TestRemote commitEmpty(int count) {
        git("commit", "--allow-empty", "--quiet", "--message", "Change " + UUID.randomUUID());
        ObjectId tree = ObjectId.fromString(git("rev-parse", "HEAD^{tree}"));
        ObjectId last = ObjectId.fromString(git("rev-parse", "HEAD"));
        IsolatedSettings.install();
        try (Git git = Git.open(clone.toFile());
                ObjectInserter inserter = git.getRepository().newObjectInserter()) {
            for (int made = 1; made < count; made++) {
                CommitBuilder commit = new CommitBuilder();
                commit.setTreeId(tree);
                commit.setParentId(last);
                commit.setAuthor(new PersonIdent("Test", "test@example.invalid", Instant.now(), ZoneOffset.UTC));
                commit.setCommitter(commit.getAuthor());
                last = inserter.insert(commit);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return from(last.name());
    }

    /** Signs the commits from here on with a new SSH key, and returns its public half. */
    public String sign() throws Exception {
        KeyPair pair = KeyUtils.generateKeyPair(KeyPairProvider.ECDSA_SHA2_NISTP256, 256);
        Path key = clone.resolveSibling("signing-key");
        try (OutputStream out = Files.newOutputStream(key)) {
            OpenSSHKeyPairResourceWriter.INSTANCE.writePrivateKey(pair, "", null, out);
        }
        git("config", "gpg.format", "ssh");
        git("config", "user.signingKey", key.toString());
        signs = true;
        return PublicKeyEntry.toString(pair.getPublic());
    }

    /** Git itself would need ssh-keygen for this. */
    private void signHead() {
        IsolatedSettings.install();
        try (Git git = Git.open(clone.toFile())) {
            git.commit()
                    .setAmend(true)
                    .setMessage("Signed " + UUID.randomUUID())
                    .setCommitter("Test", "test@example.invalid")
                    .setSign(true)
                    .call();
        } catch (IOException | GitAPIException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The next commit will be a child of this one. */
    public TestRemote from(String commit) {
        git("checkout", "--force", "--detach", commit);
        return this;
    }

    public String git(String... arguments) {
        return run(clone, arguments);
    }

    public String onServer(String... arguments) {
        return run(bare, arguments);
    }

    public static ProcessBuilder command(String... arguments) {
        ProcessBuilder git = new ProcessBuilder(Stream.concat(
                        Stream.of("git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid"),
                        Stream.of(arguments))
                .toList());
        git.environment().keySet().removeIf(name -> name.startsWith("GIT_"));
        git.environment().putAll(Map.of("GIT_CONFIG_GLOBAL", "/dev/null", "GIT_CONFIG_NOSYSTEM", "1"));
        return git;
    }

    private static String run(Path folder, String... arguments) {
        try {
            Process git = command(arguments)
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .start();
            String output = new String(git.getInputStream().readAllBytes(), UTF_8).strip();
            assertThat(git.onExit().join().exitValue()).as(output).isZero();
            return output;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
