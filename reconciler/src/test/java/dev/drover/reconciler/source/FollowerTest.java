package dev.drover.reconciler.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.drover.model.EngineKind;
import dev.drover.model.config.MachineConfig;
import dev.drover.model.kind.CommitReport;
import dev.drover.model.kind.ConfigRepository;
import dev.drover.model.kind.ConfigRepository.Applied;
import dev.drover.model.kind.ConfigRepository.Spec;
import dev.drover.model.kind.ConfigRepository.Status;
import dev.drover.model.kind.SecretRef;
import dev.drover.reconciler.source.access.Secret;
import dev.drover.reconciler.source.git.Mirror;
import dev.drover.reconciler.source.git.Remote;
import dev.drover.reconciler.state.Outcome;
import dev.drover.reconciler.state.Revision;
import dev.drover.reconciler.state.SourceState;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FollowerTest {
    private final Map<String, Secret> secrets = new HashMap<>();

    private Optional<String> verified = Optional.empty();
    private final ReplayGuard.VerifiedCommitStore store = new ReplayGuard.VerifiedCommitStore() {
        @Override
        public Optional<String> read() {
            return verified;
        }

        @Override
        public void replace(Optional<String> read, String commit) {
            verified = Optional.of(commit);
        }
    };

    @TempDir
    Path folder;

    private TestRemote origin;
    private Spec spec;
    private Follower follower;
    private Applied applied;

    @BeforeEach
    void start() throws IOException {
        origin = new TestRemote(folder);
        spec = TestRemote.spec(origin.url(), null);
        restart("mirror");
    }

    @Test
    void loadsEachHeadOnceAndKeepsItThroughAFailedFetch() throws IOException {
        assertThat(sync().fetch()).contains(new Outcome(false, "BranchNotFound", origin.url() + " has no branch main"));

        String commit = origin.write("prod/a.yaml", TestRemote.config("a", "1")).push();
        Revision head = sync().head().orElseThrow();
        assertThat(head.commit().sha()).isEqualTo(commit);
        assertThat(((Revision.Valid) head).repository().configs())
                .extracting(MachineConfig::name)
                .containsExactly("a");
        assertThat(sync().head()).containsSame(head);

        Files.move(origin.bare(), folder.resolve("away"));
        assertThat(sync().fetch().orElseThrow().reason()).isEqualTo("RepositoryNotFound");
        assertThat(sync().head()).containsSame(head);
    }

    @Test
    void anAppliedCommitStaysInForceWhenAReleaseGetsStricter() {
        String commit = origin.write("prod/a.yaml", TestRemote.config("a", "1").replace("worker", "workers"))
                .push();
        assertRejected("InvalidConfig", "no pool here selects the role workers");

        applied = new Applied(commit, "prod", true, List.of());
        assertThat(sync().head()).containsInstanceOf(Revision.Valid.class);

        origin.write("README", "hello").push();
        assertRejected("InvalidConfig", "no pool here selects the role workers");
        assertThat(sync().applied()).isPresent();
    }

    @Test
    void tellsWhichCommitsAPushAddedAndRemoved() {
        String first = origin.write("prod/a.yaml", TestRemote.config("a", "1")).push();
        String dropped = origin.push();
        sync();
        String inner = origin.from(first).push();
        origin.push();
        CommitReport seen =
                new CommitReport(dropped, "prod", "", Instant.EPOCH, CommitReport.State.SUCCESS, "", List.of(), true);
        ConfigRepository repository = new ConfigRepository(
                "1", 1, spec, new ConfigRepository.Status(1, "builtin", List.of(), null, List.of(seen)));

        follower.sync(repository, new FetchRunner(() -> false));

        assertThat(follower.state(repository).push())
                .isEqualTo(new CommitReport.Push(List.of(inner), List.of(dropped)));
    }

    @Test
    void rejectsAMissingPathAndAnInvalidCommitButNotAnEmptyPath() {
        origin.write("README", "hello").push();
        assertRejected("PathNotFound", "the path prod does not exist");

        origin.write("prod/README", "hello").push();
        assertThat(((Revision.Valid) sync().head().orElseThrow()).repository().manifests())
                .isEmpty();

        origin.write("prod/a.yaml", TestRemote.config("a", "1").replace("3.4.0", "9.9.9"))
                .push();
        assertRejected("InvalidConfig", "prod/a.yaml:6");
        assertThat(sync().head()).containsSame(sync().head().orElseThrow());
    }

    @Test
    void keepsTheAppliedCommitThroughForcePushesAndARestart() throws IOException {
        String root = origin.push();
        applied = new Applied(
                origin.write("prod/a.yaml", TestRemote.config("a", "1")).push(), "prod", true, List.of());
        Revision first = sync().head().orElseThrow();
        for (int push = 0; push < 3; push++) {
            String forced = origin.from(root)
                    .write("prod/b.yaml", TestRemote.config("b", "2"))
                    .push();
            assertThat(sync().head().orElseThrow().commit().sha()).isEqualTo(forced);
        }
        assertThat(sync().applied().orElseThrow()).isSameAs(first);

        restart("mirror");
        assertThat(sync().applied().orElseThrow().commit()).isEqualTo(first.commit());

        restart("another-replica");
        assertThat(sync().applied())
                .as("the server offers only what a branch holds")
                .isEmpty();
        assertThat(sync().fetch().orElseThrow().ok()).isTrue();
        origin.onServer("config", "uploadpack.allowAnySHA1InWant", "true");
        assertThat(sync().applied().orElseThrow().commit()).isEqualTo(first.commit());
    }

    @Test
    void aHeadIsNotOfferedToASpecThatHasSinceAskedForSignatures() throws IOException {
        applied = new Applied(
                origin.write("prod/a.yaml", TestRemote.config("a", "1")).push(), "prod", true, List.of());
        sync();

        requireSignatures();
        assertThat(follower.state(repository()).head()).isEmpty();
        assertThat(sync().fetch())
                .contains(new Outcome(
                        false, "SecretNotFound", "Secret signers does not exist in namespace drover-system"));
        assertThat(sync().head()).isEmpty();

        Path key = folder.resolve("key");
        try (InputStream in = getClass().getResourceAsStream("/signatures/ssh-ed25519.key")) {
            Files.copy(in, key);
        }
        secrets.put("signers", new Secret("signers", Map.of("ops", Files.readString(key))));
        assertRejected("Unverified", "not signed");
        assertThat(sync().applied()).isPresent();
    }

    @Test
    void aSignedCommitThatDoesNotDescendFromTheLastVerifiedOneNeedsApproval() throws Exception {
        secrets.put("signers", new Secret("signers", Map.of("ops", origin.sign())));
        requireSignatures();
        String old = origin.write("prod/a.yaml", TestRemote.config("a", "open")).push();
        String mended =
                origin.write("prod/a.yaml", TestRemote.config("a", "closed")).push();
        assertThat(sync().head()).containsInstanceOf(Revision.Valid.class);

        origin.onServer("update-ref", "refs/heads/main", old);
        assertRejected("NeedsApproval", "drover.dev/verified-commit=" + old);
        restart("another-replica");
        assertRejected("NeedsApproval", "does not descend from " + mended.substring(0, 7));

        String sibling = origin.from(old).push();
        assertRejected("NeedsApproval", sibling);
        verified = Optional.of(sibling);
        assertThat(sync().head()).containsInstanceOf(Revision.Valid.class);

        String farAhead = origin.commitEmpty(150).push();
        assertThat(sync().head()).containsInstanceOf(Revision.Valid.class);
        assertThat(verified).contains(farAhead);

        verified = Optional.empty();
        applied = new Applied(farAhead, "prod", true, List.of());
        origin.onServer("update-ref", "refs/heads/main", old);
        assertRejected("NeedsApproval", "does not descend from " + farAhead.substring(0, 7));
    }

    @Test
    void aPushLongerThanTheFetchedHistoryIsNoForcePush() throws Exception {
        String first = origin.push();
        try (Mirror mirror = Mirror.open(folder.resolve("pushes"))) {
            Remote remote = Remote.of(spec, name -> Optional.empty());
            mirror.fetch(remote, "refs/heads/main");
            origin.commitEmpty(150).push();
            List<CommitReport> before = List.of(new CommitReport(
                    first, "prod", "", Instant.EPOCH, CommitReport.State.SUCCESS, "", List.of(), true));
            assertThat(PushedCommits.to(mirror.fetch(remote, "refs/heads/main").orElseThrow(), before, mirror)
                            .removed())
                    .isEmpty();
        }
    }

    private void requireSignatures() {
        spec = new Spec(
                spec.url(),
                "main",
                "prod",
                "1m",
                null,
                "prod",
                spec.mode(),
                new ConfigRepository.SecretHolder(new SecretRef("signers")),
                null,
                null,
                null,
                List.of());
    }

    private void assertRejected(String reason, String cause) {
        SourceState state = sync();
        assertThat(state.fetch().orElseThrow().ok()).isTrue();
        assertThat(state.head().orElseThrow()).isInstanceOfSatisfying(Revision.Rejected.class, rejected -> {
            assertThat(rejected.reason()).isEqualTo(reason);
            assertThat(rejected.message()).contains(cause);
        });
    }

    private void restart(String mirror) throws IOException {
        follower = new Follower(
                new RevisionReader(Mirror.open(folder.resolve(mirror)), EngineKind.BUILTIN),
                name -> Optional.ofNullable(secrets.get(name)),
                store,
                Clock.systemUTC());
    }

    private SourceState sync() {
        follower.sync(repository(), new FetchRunner(() -> false));
        return follower.state(repository());
    }

    private ConfigRepository repository() {
        return new ConfigRepository("1", 1, spec, new Status(1, "builtin", List.of(), applied, List.of()));
    }
}
