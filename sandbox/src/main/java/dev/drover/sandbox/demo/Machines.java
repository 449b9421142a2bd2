package dev.drover.sandbox.demo;

import dev.drover.sandbox.node.SimulatedNode;
import dev.drover.sandbox.process.Disk;
import java.nio.file.Files;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What has happened to the simulated machines since this was made, by their own logs rather than Drover's word. */
final class Machines {
    private final Map<SimulatedNode, Integer> logged = new LinkedHashMap<>();

    Machines(List<SimulatedNode> nodes) {
        nodes.forEach(node -> logged.put(node, node.host().log().size()));
    }

    /** Whether it happened exactly so often to each node whose name starts with the prefix. */
    boolean each(String prefix, String event, int times) {
        return named(prefix).allMatch(node -> Collections.frequency(since(node), event) == times);
    }

    boolean eachRebooted(String prefix, int times) {
        return each(prefix, "boot", times);
    }

    boolean eachHas(String prefix, String file, String text) {
        return named(prefix)
                .map(node -> node.file(file))
                .allMatch(path -> Files.exists(path) && Disk.read(path).contains(text));
    }

    long touched() {
        return named("").filter(node -> !since(node).isEmpty()).count();
    }

    private Stream<SimulatedNode> named(String prefix) {
        return logged.keySet().stream().filter(node -> node.name().startsWith(prefix));
    }

    private List<String> since(SimulatedNode node) {
        List<String> log = node.host().log();
        return log.subList(logged.getOrDefault(node, 0), log.size());
    }
}
