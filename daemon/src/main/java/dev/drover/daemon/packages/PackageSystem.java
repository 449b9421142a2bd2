package dev.drover.daemon.packages;

import dev.drover.daemon.command.CommandRunner;
import dev.drover.daemon.host.Extensions;
import dev.drover.daemon.host.HostDisk;
import dev.drover.daemon.host.KernelCommandLine;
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

/** A host with a package manager and a boot loader, or with neither. What it has no tool for, it refuses. */
public final class PackageSystem implements OperatingSystem {
    private final Optional<Packages> packages;
    private final Optional<BootLoader> loader;
    private final RunningKernel kernel;

    private PackageSystem(Optional<Packages> packages, Optional<BootLoader> loader, RunningKernel kernel) {
        this.packages = packages;
        this.loader = loader;
        this.kernel = kernel;
    }

    public static PackageSystem detect(HostDisk disk, CommandRunner commands, RunningKernel kernel) throws IOException {
        return new PackageSystem(
                manager(disk, commands).map(manager -> new Packages(manager, commands, disk)),
                loader(disk, commands),
                kernel);
    }

    private static Optional<PackageManager> manager(HostDisk disk, CommandRunner commands) throws IOException {
        if (disk.exists("/usr/bin/apt-get") && disk.exists("/etc/debian_version")) {
            return Optional.of(new Apt(commands, disk));
        }
        return disk.exists("/usr/bin/dnf") ? Optional.of(new Dnf(commands)) : Optional.empty();
    }

    private static Optional<BootLoader> loader(HostDisk disk, CommandRunner commands) throws IOException {
        if (disk.exists("/usr/sbin/grubby")) {
            return Optional.of(new Grubby(commands));
        }
        return disk.exists("/usr/sbin/update-grub") && disk.exists("/boot/grub/grub.cfg")
                ? Optional.of(new GrubDropIn(commands, disk))
                : Optional.empty();
    }

    @Override
    public List<String> packagesOf(String extension) {
        return packages.map(tools -> tools.manager().packagesOf(extension)).orElse(List.of(extension));
    }

    @Override
    public boolean isInstalled(String name) throws IOException {
        return packages.isPresent() && packages.get().isInstalled(name);
    }

    @Override
    public RunningKernel kernel() {
        return kernel;
    }

    @Override
    public String image() {
        return "";
    }

    @Override
    public PackageResolution resolve(List<String> names) throws IOException {
        return packages.isPresent() ? packages.get().resolve(names) : PackageResolution.PLAIN;
    }

    @Override
    public void refreshSources() throws IOException {
        if (packages.isPresent()) {
            packages.get().commands().attempt(packages.get().manager().refresh());
        }
    }

    @Override
    public Optional<ShippedFile> shipped(String path) throws IOException {
        return packages.isPresent() ? packages.get().manager().shipped(path) : Optional.empty();
    }

    @Override
    public List<String> obstacles(OsChange change) throws IOException {
        List<String> obstacles = new ArrayList<>(Extensions.invalid(change.install()));
        if (change.image().isPresent()) {
            obstacles.add("osImageURL needs a host with rpm-ostree or bootc");
        }
        if (change.kernelType().isPresent()) {
            obstacles.add("kernelType needs a host with rpm-ostree");
        }
        if (packages.isPresent()) {
            obstacles.addAll(packages.get().obstacles(change));
        } else if (!change.install().isEmpty()) {
            obstacles.add("extensions need a host with apt, dnf or rpm-ostree");
        }
        if (change.arguments().isPresent()) {
            loader.ifPresentOrElse(
                    tool -> change.arguments().get().wanted().stream()
                            .filter(word -> !tool.accepts(word))
                            // The value may be a secret.
                            .map(KernelCommandLine::key)
                            .forEach(key ->
                                    obstacles.add("the host's boot loader cannot be given the kernel argument " + key)),
                    () -> obstacles.add("kernel arguments need a host with update-grub, grubby or rpm-ostree"));
        }
        return obstacles;
    }

    @Override
    public void fetch(OsChange change) throws IOException {
        if (packages.isPresent()) {
            packages.get().fetch(change);
        }
    }

    @Override
    public void apply(OsChange change) throws IOException {
        if (packages.isPresent()) {
            packages.get().apply(change);
        }
        if (loader.isPresent() && change.arguments().isPresent()) {
            loader.get().set(change.arguments().get());
        }
    }

    @Override
    public boolean canBootOnce() throws IOException {
        return loader.isPresent() && loader.get().canBootOnce();
    }

    @Override
    public void bootOnce(KernelCommandLine line) throws IOException {
        loader.orElseThrow(() -> new IOException("the host has lost its boot loader"))
                .bootOnce(line);
    }

    @Override
    public Rollback.OfOs rollback(OsChange previous) throws IOException {
        return loader.isPresent() && previous.arguments().isPresent()
                ? loader.get().rollback(previous.arguments().get())
                : Rollback.OfOs.NOTHING;
    }
}
