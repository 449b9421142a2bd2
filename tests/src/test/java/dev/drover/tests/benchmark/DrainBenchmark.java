package dev.drover.tests.benchmark;

import dev.drover.sandbox.process.Disk;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * Prints the figures of "Rollouts through workloads" in docs/performance.md, which gives its command. It is no part of
 * {@code mvn verify}, and fails only if a budget is broken.
 */
class DrainBenchmark {
    private final Layout layout = Layout.draw(Long.getLong("seed", 1));

    @Test
    void measure(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path dir) throws Exception {
        List<Figures> columns = new ArrayList<>();
        if (!Boolean.getBoolean("skipDrover")) {
            Launched.build();
            columns.add(measureDrover("Drover", Launched.THIS_CHECKOUT, dir.resolve("drover")));
        }
        String baseline = System.getProperty("baseline");
        if (baseline != null) {
            columns.add(measureDrover("Baseline", Path.of(baseline), dir.resolve("baseline")));
        }
        String kubeconfig = System.getProperty("controller");
        if (kubeconfig != null) {
            columns.add(measureAnother(Path.of(kubeconfig), dir.resolve("controller")));
        }
        System.out.println(Figures.table(columns));
    }

    private Figures measureDrover(String heading, Path launcher, Path dir) throws Exception {
        try (Testbed testbed = new Testbed(launcher, Disk.folder(dir));
                DrainTrial trial = new DrainTrial(
                        layout,
                        testbed.client(),
                        testbed.cluster().admin().writeKubeconfig(dir.resolve("kubeconfig")),
                        dir)) {
            testbed.reconciler(0).awaitLog(Testbed.LEADING);
            return trial.run(heading);
        }
    }

    private Figures measureAnother(Path kubeconfig, Path dir) throws Exception {
        try (DrainTrial trial = new DrainTrial(layout, Fleet.clientOfAnother(kubeconfig), kubeconfig, dir)) {
            return trial.run("Controller");
        }
    }
}
