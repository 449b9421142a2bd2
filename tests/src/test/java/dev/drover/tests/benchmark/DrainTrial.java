package dev.drover.tests.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.sandbox.cluster.Controllers;
import dev.drover.sandbox.node.SimulatedPods;
import dev.drover.sandbox.process.Resources;
import dev.drover.sandbox.process.Wait;
import dev.drover.tests.harness.PodWitness;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Puts a {@link Layout} into a cluster whose controller runs already, and measures one rollout through it. */
final class DrainTrial implements AutoCloseable {
    private static final Duration LIMIT = Duration.ofMinutes(Long.getLong("minutes", 15));
    private static final String BINDING = """
        {"apiVersion": "v1", "kind": "Binding", "metadata": {"name": "%s"}, "target": {"kind": "Node", "name": "%s"}}
        """;

    private final Resources resources = new Resources();
    private final Layout layout;
    private final BareClient bare;
    private final KubernetesClient client;
    private final Controllers controllers;

    DrainTrial(Layout layout, BareClient bare, Path kubeconfig, Path logs) {
        this.layout = layout;
        this.bare = bare;
        client = resources.add(new KubernetesClientBuilder()
                .withConfig(Config.fromKubeconfig(kubeconfig.toFile()))
                .build());
        controllers = resources.add(new Controllers(kubeconfig, logs));
    }

    Figures run(String heading) {
        Fleet fleet = resources.add(
                new Fleet(bare, layout.updateTimes().size(), Fleet.target(bare), layout.updateTimes()::get));
        PodWitness pods = resources.add(new PodWitness(client));
        CordonWitness cordons = resources.add(new CordonWitness(client));
        startWorkloads();
        fleet.awaitUpdated();
        fleet.awaitQuiet();

        Progress progress = fleet.startRollout();
        Optional<Duration> whole = fleet.awaitEnd(progress, LIMIT);
        controllers.requireRunning();

        Figures figures = new Figures(heading);
        double bound = Figures.seconds(layout.lowerBound());
        figures.add("Nodes updated", "%d", progress.doneCount());
        String over = whole.isPresent() ? "" : "over ";
        figures.add("Whole rollout", "%s%.0f s", over, Figures.seconds(whole.orElse(LIMIT)));
        figures.add("Lower bound", "%.0f s", bound);
        figures.add("Rollout over bound", "%s%.2f", over, Figures.seconds(whole.orElse(LIMIT)) / bound);
        List<CordonWitness.Span> spans = cordons.spans();
        List<PodWitness.Departure> evictions = pods.departures();
        figures.add("Node-seconds cordoned", "%.0f", total(spans.stream().map(CordonWitness.Span::length)));
        figures.add("Node-seconds blocked", "%.0f", total(spans.stream().map(span -> blocked(span, evictions))));
        figures.add("Evictions per pod", "%.2f", evictions.size() / (double) layout.pods());
        figures.add("Most nodes cordoned at once", "%d", cordons.mostAtOnce());
        List<Layout.App> broken = layout.apps().stream()
                .filter(app -> pods.fewestReady(app.name()) < app.replicas() - app.maxUnavailable())
                .toList();
        figures.add("Budgets broken", "%d", broken.size());
        figures.add(
                "Load average at the end",
                "%.1f",
                ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage());
        assertThat(broken).as("the budgets that %s broke", heading).isEmpty();
        return figures;
    }

    /** The scheduler breaks ties at random, so it starts only once the layout's pods are in place. */
    private void startWorkloads() {
        resources.add(new SimulatedPods(client));
        controllers.startControllerManager(client);
        layout.apps().forEach(app -> client.resourceList(app.yaml()).create());
        layout.apps().forEach(this::place);
        controllers.startScheduler();
        Wait.until(
                "every budget to allow its disruptions",
                () -> client.policy().v1().podDisruptionBudget().inNamespace("default").list().getItems().stream()
                        .allMatch(budget -> budget.getSpec()
                                .getMaxUnavailable()
                                .getIntVal()
                                .equals(budget.getStatus().getDisruptionsAllowed())));
    }

    private void place(Layout.App app) {
        List<Pod> pods = Wait.get(
                "the pods of " + app.name(),
                () -> Optional.of(client.pods()
                                .inNamespace("default")
                                .withLabel("app", app.name())
                                .list()
                                .getItems())
                        .filter(made -> made.size() == app.replicas()));
        for (int i = 0; i < pods.size(); i++) {
            String name = pods.get(i).getMetadata().getName();
            bare.create(
                    "api/v1/namespaces/default/pods/" + name + "/binding",
                    BINDING.formatted(name, app.nodes().get(i)));
        }
    }

    /** From the cordon until the last of the node's pods was let go, or until now if one is still there. */
    private Duration blocked(CordonWitness.Span cordon, List<PodWitness.Departure> evictions) {
        boolean stuck = Boolean.TRUE.equals(
                        client.nodes().withName(cordon.node()).get().getSpec().getUnschedulable())
                && !client.pods()
                        .inNamespace("default")
                        .withField("spec.nodeName", cordon.node())
                        .list()
                        .getItems()
                        .isEmpty();
        return stuck
                ? cordon.length()
                : evictions.stream()
                        .filter(eviction -> eviction.node().equals(cordon.node()) && cordon.holds(eviction.at()))
                        .map(eviction -> Duration.between(cordon.from(), eviction.at()))
                        .max(Comparator.naturalOrder())
                        .orElse(Duration.ZERO);
    }

    private static double total(Stream<Duration> times) {
        return times.mapToDouble(Figures::seconds).sum();
    }

    @Override
    public void close() {
        resources.close();
    }
}
