package dev.drover.reconciler.forge;

import static dev.drover.model.kind.CommitReport.State.FAILURE;
import static dev.drover.model.kind.CommitReport.State.PENDING;
import static dev.drover.model.kind.CommitReport.State.SUCCESS;
import static dev.drover.model.kind.CommitReport.State.SUPERSEDED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.model.kind.CommitReport;
import dev.drover.model.kind.ConfigRepository;
import dev.drover.model.kind.ConfigRepository.Spec;
import dev.drover.reconciler.forge.ForgeServer.CachedResult;
import dev.drover.reconciler.forge.client.Forges;
import dev.drover.reconciler.source.TestRemote;
import dev.drover.reconciler.source.access.Secret;
import dev.drover.reconciler.source.git.Mirror;
import dev.drover.reconciler.state.Outcome;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StatusReporterTest {
    private static final String NEW = "b".repeat(40);
    private static final String OLD = "a".repeat(40);

    private final ManualClock clock = new ManualClock();
    private Map<String, String> secret = Map.of("token", "t0ken-1\n");
    private ForgeServer server;
    private Spec spec;
    private StatusReporter reporter;

    @TempDir
    Path folder;

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void postsOnlyChangesAndPoolsBeforeTheOverallGreen() throws IOException {
        GitHubServer github = use(new GitHubServer(clock));
        CommitReport held = Reports.of(NEW, PENDING, "held: freeze 🎄\n" + "x".repeat(200), "worker");
        CommitReport superseded = Reports.of(OLD, SUPERSEDED, "superseded");
        pass(held, superseded);
        restart();
        pass(held, superseded);
        assertThat(server.writes()).hasSize(3);
        assertThat(reporter.reporting().delivered()).containsExactlyInAnyOrder(held, superseded);

        pass(Reports.of(NEW, SUCCESS, "done", "worker"), superseded);

        assertThat(server.history(NEW))
                .hasSize(4)
                .endsWith("drover/prod/worker success done", "drover/prod success done");
        assertThat(server.history(OLD)).containsExactly("drover/prod error superseded");
        assertThat(github.links())
                .containsExactly("https://drover.example/commits/" + NEW, "https://drover.example/commits/" + OLD);
        assertThat(server.refusals).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"1, PT1S", "1, PT30M", "20, PT2S"})
    void aRolloutOf5000NodesStaysWithinGitHubsLimitsAndEndsAtOnce(int poolCount, Duration perNode) throws IOException {
        use(new GitHubServer(clock));
        String[] pools =
                IntStream.range(0, poolCount).mapToObj(pool -> "pool-" + pool).toArray(String[]::new);
        for (int node = 0; node < 5000; node += poolCount) {
            pass(Reports.of(NEW, PENDING, node + "/5000 nodes", pools));
            clock.advance(perNode.multipliedBy(poolCount));
        }
        pass(Reports.of(NEW, SUCCESS, "done", pools));

        assertThat(server.refusals).isEmpty();
        assertThat(server.history(NEW)).endsWith("drover/prod success done");
        assertThat(server.history(NEW))
                .filteredOn(status -> status.endsWith(" success done"))
                .hasSize(poolCount + 1);
        assertThat(server.history(NEW))
                .filteredOn(status -> status.startsWith("drover/prod pending"))
                .as("progress is still shown")
                .hasSizeGreaterThan(10);
    }

    @Test
    void progressThatHadToWaitIsPostedWhenItsTurnComes() throws IOException {
        use(new GitHubServer(clock));
        pass(Reports.of(NEW, PENDING, "1/3 nodes"));
        CommitReport later = Reports.of(NEW, PENDING, "2/3 nodes");

        Instant turn = pass(later);
        assertThat(reporter.reporting().delivered()).isEmpty();
        assertThat(turn).isEqualTo(clock.instant().plusSeconds(30));
        clock.set(turn);
        pass(later);

        assertThat(server.history(NEW))
                .containsExactly("drover/prod pending 1/3 nodes", "drover/prod pending 2/3 nodes");
    }

    @Test
    void catchesUpAfterAnOutageWithoutDoublesOrBreakingALimit() throws IOException {
        use(new GitHubServer(clock));
        CommitReport[] backlog = IntStream.range(0, 100)
                .mapToObj(n -> Reports.of("%040d".formatted(n), SUCCESS, "done"))
                .toArray(CommitReport[]::new);
        server.fault = call -> Optional.of(CachedResult.refusal(502, "Bad Gateway"));
        clock.set(pass(backlog));
        assertThat(outcome().reason()).isEqualTo("Unreachable");
        assertThat(reporter.reporting().delivered()).isEmpty();

        server.fault = call -> Optional.empty();
        server.refusals.clear();
        server.loseReply = true;
        for (int tries = 0; tries < 20 && !outcome().ok(); tries++) {
            clock.set(pass(backlog));
        }

        assertThat(reporter.reporting().delivered()).containsExactlyInAnyOrder(backlog);
        assertThat(server.writes()).hasSize(100);
        assertThat(server.refusals).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "429, Retry-After, 120, 120",
        "403, Retry-After, 90, 90",
        "403, X-RateLimit-Reset, 1772453400, 600",
        "403, X-None, 0, 60"
    })
    void staysSilentForAsLongAsItIsAskedTo(int status, String header, String value, int seconds) throws IOException {
        use(new GitHubServer(clock));
        CommitReport report = Reports.of(NEW, SUCCESS, "done");
        server.fault = call -> Optional.of(new CachedResult(
                status,
                Map.of("message", "API rate limit exceeded"),
                Map.of(header, value, "X-RateLimit-Remaining", "0")));
        pass(report);
        server.fault = call -> Optional.empty();

        clock.advance(Duration.ofSeconds(seconds - 1));
        Instant again = pass(report);
        assertThat(server.calls).hasSize(1);
        assertThat(outcome().reason()).isEqualTo("Throttled");

        clock.set(again);
        pass(report);
        assertThat(server.history(NEW)).containsExactly("drover/prod success done");
    }

    @Test
    void aRefusedTokenIsNotShownAndARotatedOneIsUsedAtOnce() throws IOException {
        use(new GitHubServer(clock));
        server.token = "t0ken-2";
        CommitReport report = Reports.of(NEW, FAILURE, "invalid");
        pass(report);
        assertThat(outcome().reason()).isEqualTo("AuthenticationFailed");
        assertThat(outcome().message())
                .contains("Bad credentials", "Secret forge")
                .doesNotContain("t0ken");

        secret = Map.of("token", "t0ken-2\nt0ken-3");
        pass(report);
        assertThat(outcome().message())
                .startsWith("Secret forge has a token with spaces")
                .doesNotContain("t0ken");

        secret = Map.of("token", "t0ken-2");
        pass(report);
        assertThat(server.history(NEW)).containsExactly("drover/prod failure invalid");
    }

    @Test
    void actsAsAGitHubAppAndRenewsItsToken() throws Exception {
        KeyPair key = KeyPairGenerator.getInstance("RSA").generateKeyPair();
        use(new GitHubServer(clock)).installApp(key.getPublic());
        StringWriter pkcs1 = new StringWriter();
        try (JcaPEMWriter writer = new JcaPEMWriter(pkcs1)) {
            writer.writeObject(key.getPrivate());
        }
        assertThat(pkcs1.toString()).startsWith("-----BEGIN RSA PRIVATE KEY");
        secret = Map.of("githubAppID", "42", "githubAppPrivateKey", pkcs1.toString());

        pass(Reports.of(NEW, PENDING, "held"));
        clock.advance(Duration.ofMinutes(61));
        pass(Reports.of(NEW, FAILURE, "failed"));
        assertThat(server.refusals).isEmpty();

        server.token = "revoked";
        clock.set(pass(Reports.of(NEW, SUCCESS, "done")));
        assertThat(outcome().message()).contains("401").doesNotContain("ghs_");
        pass(Reports.of(NEW, SUCCESS, "done"));

        assertThat(server.history(NEW)).hasSize(3);
        assertThat(server.writes())
                .filteredOn(call -> call.endsWith("access_tokens"))
                .hasSize(3);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void givesUpOnACommitThatIsGoneUnlessItIsTheHead(boolean github) throws IOException {
        use(github ? new GitHubServer(clock) : new GitLabServer(clock));
        CommitReport gone = Reports.of(OLD, SUPERSEDED, "superseded");
        server.goneCommits.add(OLD);
        clock.set(pass(gone));
        assertThat(outcome().reason()).isEqualTo("CommitNotFound");

        pass(Reports.of(NEW, SUCCESS, "done"), gone);
        assertThat(outcome().ok()).isTrue();
        assertThat(reporter.reporting().delivered()).hasSize(2);
    }

    @Test
    void makesOnlyTheTransitionsThatGitLabAllows() throws IOException {
        GitLabServer gitlab = use(new GitLabServer(clock));
        List<CommitReport> story = List.of(
                Reports.of(NEW, PENDING, "held: settle"),
                Reports.of(NEW, PENDING, "1/3 nodes"),
                Reports.of(NEW, PENDING, "2/3 nodes"),
                Reports.of(NEW, FAILURE, "worker-2 failed"),
                Reports.of(NEW, PENDING, "2/3 nodes"),
                Reports.of(NEW, SUPERSEDED, "superseded"));
        for (CommitReport report : story) {
            pass(report);
            restart();
            pass(report);
            gitlab.newestPipeline++;
        }

        assertThat(server.history(NEW))
                .containsExactly(
                        "drover/prod pending held: settle",
                        "drover/prod running rolling out",
                        "drover/prod failed worker-2 failed",
                        "drover/prod running rolling out",
                        "drover/prod canceled superseded");
        assertThat(gitlab.hasOpenJobs()).isFalse();
        assertThat(server.refusals).isEmpty();
    }

    @Test
    void triesAgainWhenGitLabReportsAConcurrentUpdate() throws IOException {
        use(new GitLabServer(clock));
        server.fault = call -> Optional.of(
                        CachedResult.refusal(409, "Another update to this commit status is in progress"))
                .filter(unused -> server.writes().size() == 1 && call.method().equals("POST"));

        clock.set(pass(Reports.of(NEW, SUCCESS, "done")));
        pass(Reports.of(NEW, SUCCESS, "done"));

        assertThat(server.refusals).hasSize(1);
        assertThat(server.history(NEW)).containsExactly("drover/prod success done");
    }

    @Test
    void endsAPoolsStatusThatTheReportNoLongerNames() throws IOException {
        use(new GitHubServer(clock));
        pass(Reports.of(NEW, PENDING, "held", "worker"));
        pass(Reports.of(NEW, FAILURE, "refused"));

        assertThat(server.history(NEW)).endsWith("drover/prod/worker failure refused", "drover/prod failure refused");
    }

    @Test
    void callsNobodyInObserveModeOrForWhatIsReported() throws IOException {
        use(new GitHubServer(clock));
        pass(new CommitReport(OLD, "prod", "", Instant.EPOCH, SUCCESS, "done", List.of(), true));
        spec = new Spec(
                spec.url(),
                "main",
                "prod",
                "1m",
                null,
                "prod",
                ConfigRepository.Mode.OBSERVE,
                null,
                spec.forge(),
                null,
                null,
                List.of());
        pass(Reports.of(NEW, PENDING, "would reboot"));

        assertThat(server.calls).isEmpty();
        assertThat(outcome().reason()).isEqualTo("Observing");
    }

    private <T extends ForgeServer> T use(T forge) throws IOException {
        server = forge;
        spec = TestRemote.spec("file:///git/ops/nodes.git", forge.spec());
        restart();
        return forge;
    }

    private void restart() throws IOException {
        reporter = new StatusReporter(
                new Forges(name -> Optional.of(new Secret(name, secret)), Mirror.open(folder.resolve("notes")), clock),
                clock);
    }

    private Instant pass(CommitReport... newestFirst) {
        return reporter.pass(Reports.repository(spec, newestFirst));
    }

    private Outcome outcome() {
        return reporter.reporting().outcome().orElseThrow();
    }
}
