package dev.drover.daemon.image;

import dev.drover.daemon.command.CommandRunner;
import dev.drover.daemon.command.HostCommand;
import dev.drover.daemon.host.Extensions;
import dev.drover.daemon.host.KernelCommandLine;
import dev.drover.daemon.host.OperatingSystem;
import dev.drover.daemon.host.OsChange;
import dev.drover.daemon.host.PackageResolution;
import dev.drover.daemon.host.Rollback;
import dev.drover.daemon.host.RunningKernel;
import dev.drover.daemon.host.ShippedFile;
import dev.drover.model.change.KernelArguments;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** CoreOS and its kin, and bootc hosts that also have rpm-ostree. */
public final class RpmOstree implements OperatingSystem {
    private static final List<String> DEFAULT_KERNEL =
            List.of("kernel", "kernel-core", "kernel-modules", "kernel-modules-core", "kernel-modules-extra");
    private static final Map<String, List<String>> OTHER_KERNELS = Map.of(
            "realtime", List.of("kernel-rt-core", "kernel-rt-modules", "kernel-rt-modules-extra"),
            "64k-pages",
                    List.of(
                            "kernel-64k-core",
                            "kernel-64k-modules",
                            "kernel-64k-modules-core",
                            "kernel-64k-modules-extra"));

    private final CommandRunner commands;
    private final ImageTools tools;
    private final RunningKernel kernel;

    public RpmOstree(CommandRunner commands, RunningKernel kernel) {
        this.commands = commands;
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
        return booted(deployments()).image();
    }

    /** Nothing is displaced: rpm-ostree takes no package out of the image to make room. */
    @Override
    public PackageResolution resolve(List<String> packages) throws IOException {
        List<String> missing = Extensions.invalid(packages).isEmpty() ? unprovided(packages) : List.of();
        if (missing.isEmpty()) {
            return PackageResolution.PLAIN;
        }
        String errors = commands.attempt(rpmOstree("install", "--dry-run", "--idempotent", "--allow-inactive")
                        .with(missing))
                .errors();
        List<String> unknown = errors.lines()
                .filter(line -> line.contains(ImageTools.NOT_FOUND))
                .flatMap(line -> Arrays.stream(line.split(ImageTools.NOT_FOUND, 2)[1].split(", ", -1)))
                .toList();
        return new PackageResolution(List.of(), unknown, List.of());
    }

    @Override
    public Rollback.OfOs rollback(OsChange previous) throws IOException {
        return tools.rollback("rpm-ostree");
    }

    @Override
    public void refreshSources() throws IOException {
        commands.attempt(rpmOstree("refresh-md", "--force"));
    }

    @Override
    public Optional<ShippedFile> shipped(String path) throws IOException {
        return ImageTools.shipped(kernel.disk(), path);
    }

    @Override
    public List<String> obstacles(OsChange change) throws IOException {
        List<String> obstacles = new ArrayList<>(Extensions.invalid(change.install()));
        obstacles.addAll(ImageTools.invalidImage(change));
        if (change.kernelType().equals(Optional.of("64k-pages"))
                && !kernel.release().contains("aarch64")) {
            obstacles.add("kernelType 64k-pages needs an aarch64 host");
        }
        return obstacles;
    }

    @Override
    public void fetch(OsChange change) throws IOException {
        List<OstreeDeployment> deployments = deployments();
        OstreeDeployment next = deployments.get(0);
        // Rebasing onto the source of the next deployment is an error, even to download.
        Optional<String> image = change.image()
                .filter(wanted -> !wanted.equals(next.image())
                        && !wanted.equals(booted(deployments).image()));
        if (image.isPresent()) {
            commands.run(
                    rpmOstree("rebase", "--download-only", booted(deployments).sourceFor(image.get())));
        }
        List<String> packages = new ArrayList<>(unprovided(change.install()));
        packages.addAll(missing(kernelPackages(change)));
        packages.removeAll(next.layered());
        if (!packages.isEmpty()) {
            tools.download(
                    rpmOstree("install", "--download-only", "--idempotent").with(packages));
        }
    }

    /** Starts again from the booted deployment, so that a repeat adds nothing twice and an early undo leaves nothing. */
    @Override
    public void apply(OsChange change) throws IOException {
        List<OstreeDeployment> deployments = deployments();
        OstreeDeployment booted = booted(deployments);
        if (!deployments.get(0).booted()) {
            commands.run(rpmOstree("cleanup", "--pending"));
        }
        boolean switchesKernel =
                change.kernelType().isPresent() && !change.kernelType().get().equals(kernel.type());
        if (switchesKernel) {
            resetKernel(booted);
        }
        List<String> going =
                change.remove().stream().filter(booted.layered()::contains).toList();
        if (!going.isEmpty()) {
            tools.download(rpmOstree("uninstall", "--idempotent").with(going));
        }
        if (change.image().isPresent() && !change.image().get().equals(booted.image())) {
            switchImage(booted, change.image().get(), change);
        }
        List<String> missing = unprovided(change.install());
        if (!missing.isEmpty()) {
            tools.download(
                    rpmOstree("install", "--idempotent", "--allow-inactive").with(missing));
        }
        if (switchesKernel && !kernelPackages(change).isEmpty()) {
            replaceKernel(booted, kernelPackages(change));
        }
        if (change.arguments().isPresent()) {
            setArguments(change.arguments().get());
        }
    }

    /** Only bootc applies an image's own kernel arguments and bound images, but it refuses a host with layered packages. */
    private void switchImage(OstreeDeployment booted, String image, OsChange change) throws IOException {
        Bootc bootc = new Bootc(commands, kernel);
        if (OstreeDeployment.isInRegistry(image) && kernel.disk().exists("/usr/bin/bootc") && bootc.canSwitch()) {
            bootc.apply(change);
        } else {
            tools.download(rpmOstree("rebase", booted.sourceFor(image)));
        }
    }

    private void resetKernel(OstreeDeployment booted) throws IOException {
        List<String> removed =
                booted.removed().stream().filter(DEFAULT_KERNEL::contains).toList();
        List<String> layered = booted.layered().stream()
                .filter(name -> name.startsWith("kernel-rt-") || name.startsWith("kernel-64k-"))
                .toList();
        if (!removed.isEmpty()) {
            tools.download(rpmOstree("override", "reset").with(removed).with(each("--uninstall=", layered)));
        }
    }

    private void replaceKernel(OstreeDeployment booted, List<String> packages) throws IOException {
        // Naming a package that the image lacks is an error, and older images lack some.
        List<String> base = new ArrayList<>(DEFAULT_KERNEL);
        base.removeAll(missing(DEFAULT_KERNEL).stream()
                .filter(name -> !booted.removed().contains(name))
                .toList());
        tools.download(rpmOstree("override", "remove").with(base).with(each("--install=", packages)));
    }

    private void setArguments(KernelCommandLine line) throws IOException {
        List<String> present = KernelArguments.words(List.of(commands.run(HostCommand.quick("rpm-ostree", "kargs"))));
        if (!line.isIn(present)) {
            // Deleting runs before appending, and takes one occurrence at a time.
            List<String> own = present.stream().filter(line::covers).toList();
            commands.run(rpmOstree("kargs").with(each("--delete=", own)).with(each("--append=", line.wanted())));
        }
    }

    private static List<String> kernelPackages(OsChange change) {
        return change.kernelType()
                .map(type -> OTHER_KERNELS.getOrDefault(type, List.of()))
                .orElse(List.of());
    }

    /** By name alone, since one kind of kernel provides the other's. */
    private List<String> missing(List<String> names) throws IOException {
        List<String> missing = new ArrayList<>();
        for (String name : names) {
            if (!tools.hasPackage(name)) {
                missing.add(name);
            }
        }
        return missing;
    }

    private List<String> unprovided(List<String> names) throws IOException {
        List<String> missing = new ArrayList<>();
        for (String name : names) {
            if (!isInstalled(name)) {
                missing.add(name);
            }
        }
        return missing;
    }

    /** The one that boots next comes first. */
    private List<OstreeDeployment> deployments() throws IOException {
        List<OstreeDeployment> deployments = tools.status(HostCommand.quick("rpm-ostree", "status", "--json"))
                .path("deployments")
                .valueStream()
                .map(OstreeDeployment::of)
                .toList();
        if (deployments.stream().noneMatch(OstreeDeployment::booted)) {
            throw new IOException("rpm-ostree shows no booted deployment");
        }
        return deployments;
    }

    private static OstreeDeployment booted(List<OstreeDeployment> deployments) {
        return deployments.stream().filter(OstreeDeployment::booted).findFirst().orElseThrow();
    }

    private static HostCommand rpmOstree(String... arguments) {
        return HostCommand.slow("rpm-ostree").with(List.of(arguments));
    }

    private static List<String> each(String option, List<String> values) {
        return values.stream().map(value -> option + value).toList();
    }
}
