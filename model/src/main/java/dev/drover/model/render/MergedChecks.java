package dev.drover.model.render;

import dev.drover.model.EngineKind;
import dev.drover.model.Findings;
import dev.drover.model.Limits;
import dev.drover.model.config.Ignition;
import dev.drover.model.config.MachineConfig;
import dev.drover.model.effect.Content;
import dev.drover.model.effect.Unit;
import dev.drover.model.text.Text;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The faults that show only once configs are merged, and that the MCO mostly leaves for a node to find. */
record MergedChecks(MachineConfig.Spec merged, List<MachineConfig> sources, Findings findings) {

    void run(EngineKind engine) {
        if (!fitsOnePool()) {
            return;
        }
        Map<String, Ignition.Entry> byPath = new HashMap<>();
        merged.ignition().entries().forEach(entry -> byPath.put(entry.path(), entry));
        for (Ignition.Entry entry : merged.ignition().entries()) {
            if (entry instanceof Ignition.File file) {
                contents(file);
            }
            parents(entry, byPath);
            if (engine == EngineKind.OPENSHIFT
                    && entry.path().startsWith("/usr/")
                    && !entry.path().startsWith("/usr/local/")) {
                findings.add(entry.node()
                        .place()
                        .warning(Text.quote(entry.path()) + " is read-only on CoreOS", "use /etc or /usr/local"));
            }
        }
        merged.ignition().units().forEach(unit -> unitFiles(unit, byPath));
        kernelHeaders();
    }

    private boolean fitsOnePool() {
        long total = 0;
        for (Ignition.Entry entry : merged.ignition().entries()) {
            total += entry instanceof Ignition.File file
                    ? file.source().map(source -> source.content().size()).orElse(0)
                    : 0;
            if (total > Limits.DECODED_POOL_BYTES) {
                error(
                        entry,
                        "takes the decoded files over the limit of " + Limits.mebibytes(Limits.DECODED_POOL_BYTES)
                                + " a pool",
                        "ship large files in a package or an image");
                return false;
            }
        }
        return true;
    }

    private void contents(Ignition.File file) {
        if (file.source().isEmpty()) {
            if (file.node().overwrite().orElse(true)) {
                error(file, "has no contents.source in any config", "for an empty file, write source: \"data:,\"");
            }
            return;
        }
        Ignition.Source source = file.source().get();
        if (source.gzip() != file.gzip()) {
            error(
                    file,
                    source.gzip()
                            ? "inherits gzip data without its compression, and would be written still compressed"
                            : "sets compression: gzip, but inherits data that is not",
                    "repeat contents here, with its compression");
        } else if (file.hash().isPresent() && source.isSecret()) {
            error(
                    file,
                    "comes from a Secret, so it cannot have a verification hash",
                    "remove verification from every config that has this file");
        } else if (file.hash().filter(hash -> !source.matches(hash)).isPresent()) {
            error(
                    file,
                    "inherits a verification hash that does not match its contents",
                    "give the new hash here, or remove the old one");
        }
    }

    private void parents(Ignition.Entry entry, Map<String, Ignition.Entry> byPath) {
        for (int slash = entry.path().lastIndexOf('/');
                slash > 0;
                slash = entry.path().lastIndexOf('/', slash - 1)) {
            Ignition.Entry parent = byPath.get(entry.path().substring(0, slash));
            if (parent != null && !(parent instanceof Ignition.Directory)) {
                error(
                        entry,
                        "lies below " + Text.quote(parent.path()) + ", which "
                                + parent.node().place() + " makes a "
                                + (parent instanceof Ignition.File ? "file" : "link"),
                        "move one of the two");
            }
        }
    }

    private void unitFiles(Ignition.Unit unit, Map<String, Ignition.Entry> byPath) {
        String path = Unit.DIRECTORY + "/" + unit.name();
        Stream<String> dropins = unit.dropins().stream()
                .filter(dropin -> hasText(dropin.contents()))
                .map(dropin -> path + ".d/" + dropin.name());
        Stream.concat(hasText(unit.contents()) ? Stream.of(path) : Stream.empty(), dropins)
                .map(byPath::get)
                .filter(Objects::nonNull)
                .forEach(entry ->
                        error(entry, "is also written by the unit at " + unit.place(), "keep it as a unit only"));
    }

    private static boolean hasText(Optional<Content> contents) {
        return contents.filter(content -> content.size() > 0).isPresent();
    }

    private void kernelHeaders() {
        if (Set.of("", "default").contains(merged.kernelType())) {
            return;
        }
        sources.stream()
                .filter(config -> config.spec().extensions().contains("kernel-devel"))
                .forEach(config -> findings.add(config.place()
                        .error(
                                "the extension kernel-devel cannot go with kernelType " + merged.kernelType(),
                                "remove one of the two from this pool")));
    }

    private void error(Ignition.Entry entry, String message, String fix) {
        findings.add(entry.node().place().error(Text.quote(entry.path()) + " " + message, fix));
    }
}
