package dev.drover.reconciler.forge;

import static dev.drover.model.kind.CommitReport.State.PENDING;
import static dev.drover.model.kind.CommitReport.State.SUCCESS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.model.EngineKind;
import dev.drover.model.kind.ConfigRepository.Spec;
import dev.drover.reconciler.effect.Task;
import dev.drover.reconciler.forge.client.Forges;
import dev.drover.reconciler.source.RevisionReader;
import dev.drover.reconciler.source.TestRemote;
import dev.drover.reconciler.source.access.Retry;
import dev.drover.reconciler.source.access.Secret;
import dev.drover.reconciler.source.git.GitUrl;
import dev.drover.reconciler.source.git.Mirror;
import dev.drover.reconciler.source.git.Remote;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.eclipse.jgit.lib.ObjectId;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NotesTest {
    private final ManualClock clock = new ManualClock();

    @TempDir
    Path folder;

    private TestRemote origin;
    private Spec spec;
    private String head;

    @BeforeEach
    void push() {
        origin = new TestRemote(folder);
        spec = TestRemote.spec(origin.url(), null);
        head = origin.write("prod/a.yaml", TestRemote.config("a", "1")).push();
    }

    @Test
    void writesOneLineForEachContextAndKeepsOthersLines() throws IOException {
        origin.onServer("notes", "--ref=drover", "add", "--message=reviewed", head);
        reporter("first")
                .pass(Reports.repository(
                        spec, Reports.of(head, PENDING, "1/3 nodes\ndrover/x success forged", "worker")));
        assertThat(note(head)).hasSize(3);

        for (String process : List.of("second", "third")) {
            reporter(process).pass(Reports.repository(spec, Reports.of(head, SUCCESS, "done", "worker")));
        }

        assertThat(note(head))
                .containsExactly("drover/prod success done", "drover/prod/worker success done", "reviewed");
        assertThat(origin.onServer("rev-list", "--count", "refs/notes/drover")).isEqualTo("3");
    }

    @Test
    void clustersThatPostTogetherLoseNothing() throws IOException {
        List<CompletableFuture<Void>> posts = new ArrayList<>();
        for (String cluster : List.of("a", "b", "c", "d")) {
            StatusReporter reporter = reporter(cluster);
            posts.add(CompletableFuture.runAsync(
                    () -> untilDelivered(reporter, cluster), work -> new Thread(work).start()));
        }
        posts.forEach(CompletableFuture::join);

        assertThat(note(head))
                .containsExactly(
                        "drover/a success done",
                        "drover/b success done",
                        "drover/c success done",
                        "drover/d success done");
    }

    @Test
    void leavesANewerFormatAlone() throws IOException {
        origin.onServer(
                "update-ref",
                "refs/notes/drover",
                origin.onServer("commit-tree", "-m", "Report", "-m", "Drover-Notes-Format: 2", head + "^{tree}"));
        StatusReporter reporter = reporter("old");
        green(reporter, "prod", head);

        assertThat(reporter.reporting().outcome().orElseThrow().message()).contains("newer Drover");
        assertThat(origin.onServer("rev-list", "--count", "refs/notes/drover")).isEqualTo("1");
    }

    @Test
    void aRequiredStatusCountsFromTheLastChangeOfThisClustersConfig() throws Exception {
        Mirror mirror = Mirror.open(folder.resolve("source"));
        RequiredStatuses required =
                new RequiredStatuses(forges("prod"), new RevisionReader(mirror, EngineKind.BUILTIN), clock);
        StatusReporter staging = reporter("staging");
        green(staging, "staging", head);
        String change = origin.write("prod/a.yaml", TestRemote.config("a", "2")).push();
        String unrelated = origin.write("README", "hello").push();
        String tip = origin.write("prod/README", "hello").push();
        assertThat(mirror.fetch(new Remote(GitUrl.parse(origin.url()), Secret.NONE), "refs/heads/main"))
                .contains(ObjectId.fromString(tip));
        Task.RequiredStatus task = new Task.RequiredStatus("drover/staging", tip, Duration.ZERO);

        green(staging, "other", tip);
        assertThat(required.check(spec, task))
                .isEqualTo(new Task.Result(
                        false,
                        "not green on any commit from " + change.substring(0, 7) + " to " + tip.substring(0, 7)));

        green(staging, "staging", unrelated);
        clock.advance(Duration.ofSeconds(1));
        assertThat(required.check(spec, task))
                .isEqualTo(new Task.Result(true, "green on " + unrelated.substring(0, 7)));

        Files.move(origin.bare(), folder.resolve("away"));
        clock.advance(Duration.ofHours(1));
        assertThat(required.check(spec, task).passed())
                .as("an outage takes no green back")
                .isTrue();
        assertThat(required.check(spec, new Task.RequiredStatus("drover/other", tip, Duration.ZERO))
                        .passed())
                .as("nor gives one")
                .isFalse();
    }

    @Test
    void aPromotionDelayCountsFromTheNoteAlsoAcrossARestart() throws Exception {
        Mirror mirror = Mirror.open(folder.resolve("source"));
        mirror.fetch(new Remote(GitUrl.parse(origin.url()), Secret.NONE), "refs/heads/main");
        Callable<Task.Result> afterRestart =
                () -> new RequiredStatuses(forges("prod"), new RevisionReader(mirror, EngineKind.BUILTIN), clock)
                        .check(spec, new Task.RequiredStatus("drover/staging", head, Duration.ofHours(24)));
        green(reporter("staging"), "staging", head);

        clock.advance(Duration.ofHours(23));
        green(reporter("other"), "other", head);
        assertThat(afterRestart.call().detail()).endsWith("but not yet for 24h");

        clock.advance(Duration.ofHours(2));
        assertThat(afterRestart.call().passed()).isTrue();
    }

    /** A push can find the server's ref locked, and is then left for a later pass. */
    private void untilDelivered(StatusReporter reporter, String cluster) {
        for (int passes = 0; passes < 100 && reporter.reporting().delivered().isEmpty(); passes++) {
            clock.advance(Retry.LONGEST);
            green(reporter, cluster, head);
        }
    }

    private void green(StatusReporter reporter, String cluster, String commit) {
        Spec named = new Spec(
                spec.url(), "main", "prod", "1m", null, cluster, spec.mode(), null, null, null, null, List.of());
        reporter.pass(Reports.repository(named, Reports.of(commit, SUCCESS, "done")));
    }

    private Forges forges(String process) throws IOException {
        return new Forges(name -> Optional.empty(), Mirror.open(folder.resolve(process)), clock);
    }

    private StatusReporter reporter(String process) throws IOException {
        return new StatusReporter(forges(process), clock);
    }

    private List<String> note(String commit) {
        return origin.onServer("notes", "--ref=drover", "show", commit).lines().toList();
    }
}
