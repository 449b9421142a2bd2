package dev.drover.reconciler.decide.snapshot;

import dev.drover.model.Checked;
import dev.drover.model.EngineKind;
import dev.drover.model.Problem;
import dev.drover.model.config.MachineConfig;
import dev.drover.model.config.Pool;
import dev.drover.model.render.Rendered;
import dev.drover.model.render.Renderer;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Renders pools, and remembers the last few results, since most passes see the same configs. */
final class RenderCache {
    private static final int KEPT_PER_POOL = 4;

    private final EngineKind engine;
    private final Map<String, Deque<Entry>> recent = new HashMap<>();

    private record Entry(String stream, List<MachineConfig> inputs, Checked<Rendered> result) {
        /** An unchanged config is the same instance, which spares comparing its contents. */
        boolean isOf(Pool pool, List<MachineConfig> configs) {
            Set<MachineConfig> known = Collections.newSetFromMap(new IdentityHashMap<>());
            known.addAll(inputs);
            return stream.equals(pool.osImageStream()) && configs.size() == inputs.size() && known.containsAll(configs);
        }
    }

    RenderCache(EngineKind engine) {
        this.engine = engine;
    }

    Checked<Rendered> of(Pool pool, DesiredObjects desired) {
        List<Problem> problems = desired.unreadable().stream()
                .filter(config -> pool.configSelector().matches(config.meta().labels()))
                .flatMap(config -> config.parsed().errors().stream())
                .toList();
        if (!problems.isEmpty()) {
            return Checked.failed(problems);
        }
        return of(pool, desired.configs());
    }

    Checked<Rendered> of(Pool pool, List<MachineConfig> configs) {
        List<MachineConfig> selected = configs.stream().filter(pool::selects).toList();
        Deque<Entry> entries = recent.computeIfAbsent(pool.name(), name -> new ArrayDeque<>());
        Entry entry = entries.stream()
                .filter(known -> known.isOf(pool, selected))
                .findFirst()
                .orElseGet(() -> new Entry(pool.osImageStream(), selected, Renderer.render(pool, selected, engine)));
        entries.removeIf(known -> known.isOf(pool, selected));
        entries.addFirst(entry);
        if (entries.size() > KEPT_PER_POOL) {
            entries.removeLast();
        }
        return entry.result;
    }

    void keepOnly(Set<String> pools) {
        recent.keySet().retainAll(pools);
    }
}
