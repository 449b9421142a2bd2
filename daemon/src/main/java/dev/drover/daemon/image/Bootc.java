package dev.drover.daemon.image;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.daemon.command.CommandRunner;
import dev.drover.daemon.command.HostCommand;
import dev.drover.daemon.host.Extensions;
import dev.drover.daemon.host.OperatingSystem;
import dev.drover.daemon.host.OsChange;
import dev.drover.daemon.host.PackageResolution;
import dev.drover.daemon.host.Rollback;
import dev.drover.daemon.host.RunningKernel;
import dev.drover.daemon.host.ShippedFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A bootc host without rpm-ostree. bootc itself can only switch images, so all else has to be built into one. */
public final class Bootc implements OperatingSystem {
    /** In the order in which bootc looks. */
    private static final List<String> AUTH_FILES =
            List.of("/run/ostree/auth.json", "/etc/ostree/auth.json", "/usr/lib/ostree/auth.json");

    private final ImageTools tools;
    private final RunningKernel kernel;

    public Bootc(CommandRunner commands, RunningKernel kernel) {
        this.tools = new ImageTools(commands);
        this.kernel = kernel;
    }

    @Override
    public List<String> packagesOf(String extension) {
        return Extensions.rpm(extension);
    }

    @Override
    public boolean isInstalled(String name) throws IOException {
        return tools.provides(name);
    }

    @Override
    public RunningKernel kernel() {
        return kernel;
    }

    @Override
    public String image() throws IOException {
        return booted().path("image").asText();
    }

    @Override
    public PackageResolution resolve(List<String> packages) {
        return PackageResolution.PLAIN;
    }

    @Override
    public Rollback.OfOs rollback(OsChange previous) throws IOException {
        return tools.rollback("bootc");
    }

    @Override
    public void refreshSources() {}

    @Override
    public Optional<ShippedFile> shipped(String path) throws IOException {
        return ImageTools.shipped(kernel.disk(), path);
    }

    @Override
    public List<String> obstacles(OsChange change) throws IOException {
        List<String> obstacles = new ArrayList<>(ImageTools.invalidImage(change));
        if (!change.install().isEmpty()
                || !change.remove().isEmpty()
                || change.arguments().isPresent()
                || change.kernelType().isPresent()) {
            obstacles.add(
                    "a bootc host without rpm-ostree takes extensions, kernel arguments and its kernel only from its image");
        }
        if (change.image().isPresent() && !booted().path("transport").asText().equals("registry")) {
            obstacles.add("the booted image is not from a registry, so a switch could not be undone");
        }
        return obstacles;
    }

    /** A switch cannot download without staging, which any reboot would complete. So this only finds the image. */
    @Override
    public void fetch(OsChange change) throws IOException {
        if (change.image().isPresent() && !change.image().get().equals(image())) {
            tools.download(HostCommand.quick("skopeo", "inspect", "--raw")
                    .with(credentials())
                    .with(List.of("docker://" + change.image().get())));
        }
    }

    @Override
    public void apply(OsChange change) throws IOException {
        if (change.image().isPresent()) {
            boolean checksSignatures = booted().path("signature").asText().equals("containerPolicy");
            tools.download(HostCommand.slow("bootc", "switch", "--quiet")
                    .with(checksSignatures ? List.of("--enforce-container-sigpolicy") : List.of())
                    .with(List.of(change.image().get())));
        }
    }

    /** False where packages are layered or overridden, or the booted image is not from a registry. */
    boolean canSwitch() throws IOException {
        JsonNode entry = status();
        return !entry.path("incompatible").asBoolean()
                && entry.at("/image/image/transport").asText().equals("registry");
    }

    private List<String> credentials() throws IOException {
        for (String file : AUTH_FILES) {
            if (kernel.disk().exists(file)) {
                return List.of("--authfile=" + file);
            }
        }
        return List.of();
    }

    private JsonNode booted() throws IOException {
        return status().at("/image/image");
    }

    private JsonNode status() throws IOException {
        return tools.status(HostCommand.quick("bootc", "status", "--format=json", "--format-version=1"))
                .at("/status/booted");
    }
}
