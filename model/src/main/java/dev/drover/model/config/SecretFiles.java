package dev.drover.model.config;

import dev.drover.model.effect.Content;
import dev.drover.model.effect.NodeConfig;
import dev.drover.model.effect.SecretReference;
import dev.drover.model.effect.SecretVersion;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The files of a repository that take their content from Secrets. */
public final class SecretFiles {
    private SecretFiles() {}

    /** Each once, whether or not it has a value yet. */
    public static List<SecretReference> references(Repository repository) {
        return versions(repository).map(SecretVersion::reference).distinct().toList();
    }

    /** Whether every reference has its value. Only then may the repository's objects be written. */
    public static boolean areResolved(Repository repository) {
        return versions(repository).allMatch(SecretVersion::isResolved);
    }

    /** The repository as it was loaded, with these values in place of their references. Other configs stay the same instances. */
    public static Repository resolve(Repository repository, Map<SecretReference, Content> values) {
        List<MachineConfig> configs = repository.configs().stream()
                .filter(config -> config.secretContents().findAny().isPresent())
                .map(config -> resolve(config, values))
                .toList();
        List<Manifest> manifests = repository.manifests().stream()
                .filter(manifest -> manifest.kind().equals(MachineConfig.KIND))
                .map(manifest ->
                        new Manifest(manifest.kind(), manifest.name(), SecretUrls.withValues(manifest.json(), values)))
                .toList();
        return repository.replacing(configs, manifests);
    }

    /** The config with the values that its files have in this effect, where they come from the same keys. */
    public static MachineConfig withValuesIn(NodeConfig effect, MachineConfig config) {
        Map<String, Content> byPath = effect.secretFiles();
        Map<SecretReference, Content> values = new HashMap<>();
        for (Ignition.Entry entry : config.spec().ignition().entries()) {
            Optional.ofNullable(byPath.get(entry.node().path()))
                    .ifPresent(value -> values.put(value.secret().orElseThrow().reference(), value));
        }
        return config.secretContents().allMatch(content -> values.isEmpty() || values.containsValue(content))
                ? config
                : resolve(config, values);
    }

    private static Stream<SecretVersion> versions(Repository repository) {
        return repository.configs().stream()
                .flatMap(MachineConfig::secretContents)
                .flatMap(content -> content.secret().stream());
    }

    private static MachineConfig resolve(MachineConfig config, Map<SecretReference, Content> values) {
        MachineConfig.Spec spec = config.spec();
        Ignition ignition = spec.ignition();
        List<Ignition.Entry> entries = ignition.entries().stream()
                .map(entry -> entry instanceof Ignition.File file ? resolve(file, values) : entry)
                .toList();
        return new MachineConfig(
                config.name(),
                config.labels(),
                config.annotations(),
                new MachineConfig.Spec(
                        new Ignition(entries, ignition.units(), ignition.users(), ignition.installOnly()),
                        spec.kernelArguments(),
                        spec.extensions(),
                        spec.kernelType(),
                        spec.fips(),
                        spec.osImageUrl(),
                        spec.extensionsImageUrl()),
                config.place());
    }

    private static Ignition.File resolve(Ignition.File file, Map<SecretReference, Content> values) {
        return file.source()
                .flatMap(source -> source.content().secret())
                .map(version -> values.get(version.reference()))
                .map(value -> new Ignition.Source(SecretUrls.of(value), false, value))
                .map(source -> new Ignition.File(file.node(), file.mode(), Optional.of(source), false, file.hash()))
                .orElse(file);
    }
}
