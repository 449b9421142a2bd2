package dev.drover.tests.benchmark;

import dev.drover.sandbox.node.PodBehaviour;
import dev.drover.tests.harness.WorkloadYaml;
import dev.drover.tests.harness.WorkloadYaml.Template;
import dev.drover.tests.harness.Yaml;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The nodes and workloads of the {@link DrainBenchmark}. A seed draws them, so every controller meets the same ones.
 *
 * @param updateTimes how long each node takes from being drained until it asks for its uncordon
 */
record Layout(Map<String, Duration> updateTimes, List<App> apps) {
    static final Duration POD_START = Duration.ofSeconds(3);
    static final Duration POD_STOP = Duration.ofSeconds(1);

    private static final int NODES = 60;
    private static final int SET_SIZE = 3;

    enum Kind {
        DEPLOYMENT,
        STATEFUL_SET,
        /** An evicted pod can return only to its own node, as with a local volume. */
        TIED_STATEFUL_SET
    }

    /**
     * A workload and its budget.
     *
     * @param nodes where its pods are at first, one on each
     */
    record App(String name, Kind kind, int maxUnavailable, List<String> nodes) {
        int replicas() {
            return nodes.size();
        }

        String yaml() {
            Template pods = (kind == Kind.TIED_STATEFUL_SET
                            ? Template.tiedTo(nodes.toArray(String[]::new))
                            : Template.ANYWHERE)
                    .with(PodBehaviour.START_SECONDS, POD_START.toSeconds())
                    .with(PodBehaviour.STOP_SECONDS, POD_STOP.toSeconds());
            return Yaml.documents(
                    kind == Kind.DEPLOYMENT
                            ? WorkloadYaml.deployment(name, replicas(), pods)
                            : WorkloadYaml.statefulSet(name, replicas(), pods),
                    WorkloadYaml.budget(name, maxUnavailable));
        }
    }

    static Layout draw(long seed) {
        Random random = new Random(seed);
        List<String> nodes = FakeNodes.names(NODES);
        Map<String, Duration> updateTimes = new TreeMap<>();
        nodes.forEach(node -> updateTimes.put(node, Duration.ofMillis(random.nextInt(5_000, 15_001))));
        List<App> apps = new ArrayList<>();
        for (int i = 0; i < 12; i++) {
            int replicas = random.nextInt(3, 21);
            apps.add(new App("web-" + i, Kind.DEPLOYMENT, Math.max(1, replicas / 4), some(nodes, replicas, random)));
        }
        for (int i = 0; i < 6; i++) {
            apps.add(new App("queue-" + i, Kind.STATEFUL_SET, 1, oneInEachZone(nodes, random)));
            apps.add(new App("zonal-db-" + i, Kind.TIED_STATEFUL_SET, 1, oneInEachZone(nodes, random)));
            apps.add(new App("db-" + i, Kind.TIED_STATEFUL_SET, 1, some(nodes, SET_SIZE, random)));
        }
        return new Layout(updateTimes, apps);
    }

    /** The pool's {@code maxUnavailable} of 10%. */
    int slots() {
        return Math.max(1, updateTimes.size() / 10);
    }

    int pods() {
        return apps.stream().mapToInt(App::replicas).sum();
    }

    /**
     * No order can be quicker than this. The nodes share the slots, and those of a tied StatefulSet go one after
     * another, each once the pod on the last one is ready again.
     */
    Duration lowerBound() {
        Duration bySlots = timeOut(updateTimes.keySet()).dividedBy(slots());
        Stream<Duration> byBudgets = apps.stream()
                .filter(app -> app.kind() == Kind.TIED_STATEFUL_SET)
                .map(app -> timeOut(app.nodes()).plus(POD_START.multipliedBy(app.replicas() - 1L)));
        return Stream.concat(Stream.of(bySlots), byBudgets)
                .max(Comparator.naturalOrder())
                .orElseThrow();
    }

    /** The least that these nodes are cordoned, all told. */
    Duration timeOut(Collection<String> nodes) {
        return nodes.stream()
                .map(node -> updateTimes.get(node).plus(hasPods(node) ? POD_STOP : Duration.ZERO))
                .reduce(Duration.ZERO, Duration::plus);
    }

    private boolean hasPods(String node) {
        return apps.stream().anyMatch(app -> app.nodes().contains(node));
    }

    private static List<String> oneInEachZone(List<String> nodes, Random random) {
        return IntStream.range(0, FakeNodes.ZONES)
                .mapToObj(zone -> some(
                                nodes.stream()
                                        .filter(node -> FakeNodes.zone(node) == zone)
                                        .toList(),
                                1,
                                random)
                        .get(0))
                .toList();
    }

    private static List<String> some(List<String> nodes, int count, Random random) {
        List<String> shuffled = new ArrayList<>(nodes);
        Collections.shuffle(shuffled, random);
        return List.copyOf(shuffled.subList(0, count));
    }
}
