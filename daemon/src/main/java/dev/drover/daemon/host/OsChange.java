package dev.drover.daemon.host;

import java.util.List;
import java.util.Optional;

/** What an update wants of the operating system. What it does not name stays as it is. */
public record OsChange(
        List<String> install,
        List<String> remove,
        Optional<KernelCommandLine> arguments,
        Optional<String> image,
        Optional<String> kernelType) {
    public static OsChange of(KernelCommandLine arguments) {
        return new OsChange(List.of(), List.of(), Optional.of(arguments), Optional.empty(), Optional.empty());
    }

    public boolean isEmpty() {
        return install.isEmpty() && remove.isEmpty() && arguments.isEmpty() && image.isEmpty() && kernelType.isEmpty();
    }
}
