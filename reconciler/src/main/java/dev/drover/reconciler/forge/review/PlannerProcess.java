package dev.drover.reconciler.forge.review;

import dev.drover.model.EngineKind;
import dev.drover.model.Limits;
import dev.drover.model.kind.Durations;
import dev.drover.reconciler.forge.review.PlannerPipe.Reply;
import dev.drover.reconciler.source.access.AccessException;
import dev.drover.reconciler.state.ClusterState;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.eclipse.jgit.util.FileUtils;
import org.jspecify.annotations.Nullable;

/**
 * Runs an {@link InProcessPlanner} in a JVM of its own, for as long as there is work. Anyone may open a pull request, and no
 * limit on input bounds every library's memory and time. Here the worst it can do is to end that JVM, and go red.
 */
public final class PlannerProcess implements ReviewPlanner {
    /** What {@code -XX:+ExitOnOutOfMemoryError} exits with. */
    private static final int OUT_OF_MEMORY = 3;

    private static final Duration TIME_FOR_BASE = Duration.ofMinutes(15);

    /** What one pull request may take. */
    public record ResourceLimits(long heapBytes, Duration time) {
        /** As much heap as the reconciler, since both hold the cluster's state. */
        public static final ResourceLimits DEFAULT =
                new ResourceLimits(((Runtime.getRuntime().maxMemory() >> 25) + 1) << 25, Duration.ofMinutes(5));
    }

    private record Child(Process process, PlannerPipe pipe) {}

    private record OverLimit(String head, Review review) {}

    private final Class<?> main;
    private final EngineKind engine;
    private final Path folder;
    private final ResourceLimits limits;
    /** By ref. Such a head is not tried again when its base moves, or it would hold up the others each time. */
    private final Map<String, OverLimit> overLimit = new HashMap<>();

    private volatile @Nullable Child child;
    private volatile boolean closed;
    private @Nullable ClusterState lastCluster;

    /** The main class runs a {@link PlannerServer}. The folder is this planner's alone. */
    public PlannerProcess(Class<?> main, EngineKind engine, Path folder, ResourceLimits limits) {
        this.main = main;
        this.engine = engine;
        this.folder = folder;
        this.limits = limits;
    }

    @Override
    public Review plan(ReviewRequest reviewRequest, ClusterState cluster) throws AccessException {
        OverLimit earlier = overLimit.get(reviewRequest.ref());
        if (earlier != null && earlier.head().equals(reviewRequest.head())) {
            return earlier.review();
        }
        try {
            return exchange(running(), reviewRequest, cluster);
        } catch (IOException e) {
            release();
            throw AccessException.local("run the process that plans pull requests", e);
        }
    }

    @SuppressWarnings("ReferenceEquality") // one snapshot serves a whole pass
    private Review exchange(Child with, ReviewRequest reviewRequest, ClusterState cluster)
            throws AccessException, IOException {
        CompletableFuture<Void> deadline = killAfter(TIME_FOR_BASE, with);
        boolean started = false;
        try {
            with.pipe().send(new PlannerPipe.Request(reviewRequest, cluster == lastCluster));
            lastCluster = cluster;
            while (true) {
                Reply reply = with.pipe().receive(Reply.class);
                if (reply instanceof Reply.Reviewed reviewed) {
                    return reviewed.review();
                } else if (reply instanceof Reply.Failed failed) {
                    throw new AccessException(failed.reason(), failed.message());
                } else if (reply instanceof Reply.NeedsCluster) {
                    ClusterStream.send(cluster, with.pipe());
                } else {
                    deadline.cancel(false);
                    deadline = killAfter(limits.time(), with);
                    started = true;
                }
            }
        } catch (IOException ended) {
            return explainEnd(with.process(), reviewRequest, started, deadline.isDone());
        } finally {
            deadline.cancel(false);
        }
    }

    private Review explainEnd(Process process, ReviewRequest reviewRequest, boolean started, boolean late)
            throws IOException {
        int status = process.onExit()
                .thenApply(Process::exitValue)
                .completeOnTimeout(-1, 10, TimeUnit.SECONDS)
                .join();
        if (!late && status != OUT_OF_MEMORY) {
            throw new IOException("it ended with status " + status);
        }
        String limit = late
                ? Durations.format(started ? limits.time() : TIME_FOR_BASE)
                : Limits.mebibytes(limits.heapBytes()) + " of memory";
        if (!started) {
            throw new IOException("reading the base takes more than the limit of " + limit);
        }
        release();
        Review review =
                Review.unreadable("it takes more than the limit of " + limit + "; rebase it, or make it smaller");
        overLimit.put(reviewRequest.ref(), new OverLimit(reviewRequest.head(), review));
        return review;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // a kill shows as the end of the pipe
    private static CompletableFuture<Void> killAfter(Duration time, Child child) {
        CompletableFuture<Void> deadline =
                new CompletableFuture<Void>().completeOnTimeout(null, time.toMillis(), TimeUnit.MILLISECONDS);
        deadline.thenRun(() -> kill(child.process()));
        return deadline;
    }

    private synchronized Child running() throws IOException {
        if (closed) {
            throw new IOException("Drover is stopping");
        }
        Child running = child;
        if (running == null) {
            running = start();
            child = running;
            running.pipe()
                    .send(new PlannerPipe.Setup(
                            engine, folder.resolve("mirror.git").toString(), givenProperties()));
        }
        return running;
    }

    private Child start() throws IOException {
        Path scratch = folder.resolve("tmp");
        FileUtils.delete(scratch.toFile(), FileUtils.RECURSIVE | FileUtils.SKIP_MISSING);
        ProcessBuilder java = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xms16m",
                        "-Xmx" + limits.heapBytes(),
                        "-XX:+ExitOnOutOfMemoryError",
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:-UsePerfData",
                        "-XX:+DisplayVMOutputToStderr",
                        "-Xlog:disable",
                        "-Djava.io.tmpdir=" + Files.createDirectories(scratch),
                        "-cp",
                        System.getProperty("java.class.path"),
                        main.getName())
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        // An agent or a debugger's port there is meant for one process.
        java.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
        Process process = java.start();
        return new Child(process, new PlannerPipe(process.getInputStream(), process.getOutputStream()));
    }

    private static Map<String, String> givenProperties() {
        Map<String, String> properties = new HashMap<>();
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(argument -> argument.startsWith("-D") && !argument.startsWith("-Djava.io.tmpdir="))
                .map(argument -> argument.substring(2).split("=", 2))
                .forEach(pair -> properties.put(pair[0], pair.length > 1 ? pair[1] : ""));
        return properties;
    }

    /** Gives the process's memory back. Its mirror stays for the next one. */
    @Override
    public synchronized void release() {
        Child running = child;
        child = null;
        lastCluster = null;
        if (running != null) {
            kill(running.process());
            running.process().onExit().join();
        }
    }

    private static void kill(Process process) {
        List<ProcessHandle> builders = process.descendants().toList();
        process.destroyForcibly();
        builders.forEach(ProcessHandle::destroyForcibly);
    }

    @Override
    public synchronized void close() {
        closed = true;
        release();
    }
}
