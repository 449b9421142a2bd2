package dev.drover.model.render;

import dev.drover.model.EngineKind;
import dev.drover.model.change.Change;
import dev.drover.model.change.DisruptionPolicy;
import dev.drover.model.config.MachineConfig;
import dev.drover.model.config.Pool;
import dev.drover.model.effect.NodeConfig;
import dev.drover.model.text.Text;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The MachineConfigs of one pool as its nodes run them, and as a held commit has them. It tells which of the latter can go
 * ahead of the rest. Only Drover's own engine can do that.
 */
public final class HeldConfigs {
    /** Each costs a render. */
    private static final int MOST_TRIED = 20;

    private final Pool pool;
    private final Map<String, MachineConfig> running;
    private final Map<String, MachineConfig> held;
    private final SortedSet<String> changed;
    private final Map<String, SortedSet<String>> subjects = new HashMap<>();

    public HeldConfigs(Pool pool, List<MachineConfig> running, List<MachineConfig> held) {
        this.pool = pool;
        this.running = byName(pool, running);
        this.held = byName(pool, held);
        this.changed = Stream.concat(this.running.keySet().stream(), this.held.keySet().stream())
                .distinct()
                .filter(name -> !ownEffect(this.running, name).equals(ownEffect(this.held, name)))
                .collect(Collectors.toCollection(TreeSet::new));
        changed.forEach(name -> subjects.put(name, findSubjects(name)));
    }

    /** The running configs, with the held version of these. One that the commit removes is left out. */
    public List<MachineConfig> advancing(Collection<String> names) {
        return Stream.concat(
                        running.values().stream().filter(config -> !names.contains(config.name())),
                        held.values().stream().filter(config -> names.contains(config.name())))
                .toList();
    }

    /** Why these cannot go ahead, if they cannot. */
    public Optional<String> objectionTo(Collection<String> names) {

        Optional<String> unchanged =
                names.stream().filter(name -> !changed.contains(name)).findFirst();
        if (unchanged.isPresent()) {
            return Optional.of("the held commit changes no MachineConfig " + Text.quote(unchanged.get()) + " in pool "
                    + pool.name() + "; it changes "
                    + (changed.isEmpty() ? "none" : Text.some(List.copyOf(changed), MOST_TRIED)));
        }
        for (String name : names) {
            for (String other : changed) {
                SortedSet<String> shared = subjectsOf(name);
                shared.retainAll(names.contains(other) ? Set.of() : subjectsOf(other));
                if (!shared.isEmpty()) {
                    return Optional.of(name + " and the held " + other + " both set " + shared.first()
                            + ", so neither can go without the other");
                }
            }
        }
        return Optional.empty();
    }

    /** The changed configs that could each go ahead without a drain, and that touch none of these paths and units. */
    public List<String> harmless(DisruptionPolicy policy, Set<String> taken) {
        Optional<NodeConfig> before = effect(List.of());
        return changed.stream()
                .limit(MOST_TRIED)
                .filter(name -> objectionTo(List.of(name)).isEmpty() && Collections.disjoint(subjectsOf(name), taken))
                .filter(name -> before.flatMap(from -> effect(List.of(name)).map(to -> Change.between(from, to)))
                        .filter(change -> !change.isEmpty()
                                && !policy.impact(change).disruption().drains())
                        .isPresent())
                .toList();
    }

    /** How to send these ahead, to follow the advice of a hold. Empty if there are none. */
    public static String advice(String pool, List<String> harmless) {
        return harmless.isEmpty()
                ? ""
                : "; to send ahead what needs no drain, run: drover expedite " + pool + " --config "
                        + String.join(" --config ", harmless) + " --reason ...";
    }

    private Optional<NodeConfig> effect(List<String> names) {
        return Renderer.render(pool, advancing(names), EngineKind.BUILTIN)
                .value()
                .map(Rendered::effect);
    }

    private SortedSet<String> subjectsOf(String name) {
        return new TreeSet<>(Objects.requireNonNull(subjects.get(name)));
    }

    /** The paths and units that either version sets. */
    private SortedSet<String> findSubjects(String name) {
        return Stream.of(running, held)
                .flatMap(configs -> ownEffect(configs, name).stream())
                .flatMap(effect -> Stream.concat(effect.paths().keySet().stream(), effect.units().keySet().stream()))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private static Optional<NodeConfig> ownEffect(Map<String, MachineConfig> configs, String name) {
        return Optional.ofNullable(configs.get(name))
                .map(config -> EffectResolver.of(config.spec(), EngineKind.BUILTIN));
    }

    private static Map<String, MachineConfig> byName(Pool pool, List<MachineConfig> configs) {
        return configs.stream()
                .filter(pool::selects)
                .collect(Collectors.toMap(MachineConfig::name, config -> config, (first, same) -> first));
    }
}
