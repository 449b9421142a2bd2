package dev.drover.reconciler.source;

import dev.drover.kube.Causes;
import dev.drover.model.kind.CommitReport.Push;
import dev.drover.model.kind.ConfigRepository;
import dev.drover.model.kind.ConfigRepository.Spec;
import dev.drover.model.text.Text;
import dev.drover.reconciler.source.access.AccessException;
import dev.drover.reconciler.source.access.AccessException.Reason;
import dev.drover.reconciler.source.access.SecretStore;
import dev.drover.reconciler.source.git.Mirror;
import dev.drover.reconciler.source.git.Remote;
import dev.drover.reconciler.source.signature.Signers;
import dev.drover.reconciler.state.NodeSecrets;
import dev.drover.reconciler.state.Outcome;
import dev.drover.reconciler.state.Revision;
import dev.drover.reconciler.state.SourceState;
import java.io.IOException;
import java.time.Clock;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.revwalk.RevCommit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * One sync: fetch the branch, check its head, and keep the applied commit at hand. Whatever fails, what was known
 * before stays. One thread syncs; any may ask for the state.
 */
final class Follower {
    private static final Logger LOG = LoggerFactory.getLogger(Follower.class);
    private static final String APPLIED_REF = "refs/drover/applied";

    /** A head may become the applied commit just after a newer one has replaced it here. */
    private static final int RECENT_HEADS = 2;

    /** The part of the spec that decides what the head is. */
    private record Target(String url, String branch, String path, Optional<ConfigRepository.SecretHolder> verify) {
        static Target of(Spec spec) {
            return new Target(spec.url(), spec.branch(), spec.path(), Optional.ofNullable(spec.verify()));
        }
    }

    private record Known(
            Target target, Outcome fetch, Optional<Revision> head, Push push, List<Revision.Valid> loaded) {}

    private final RevisionReader revisions;
    private final Mirror mirror;
    private final SecretStore secrets;
    private final ReplayGuard replays;
    private final Clock clock;
    private final Deque<Revision.Valid> recent = new ArrayDeque<>();
    private Optional<Revision.Valid> applied = Optional.empty();
    private volatile Optional<Known> known = Optional.empty();

    Follower(RevisionReader revisions, SecretStore secrets, ReplayGuard.VerifiedCommitStore verified, Clock clock) {
        this.replays = new ReplayGuard(revisions.mirror(), verified);
        this.revisions = revisions;
        this.mirror = revisions.mirror();
        this.secrets = secrets;
        this.clock = clock;
    }

    /** Answers for the caller's view of the ConfigRepository, so a head never meets a spec that it was not fetched for. */
    SourceState state(ConfigRepository repository) {
        Optional<Known> snapshot = known;
        Optional<Known> current = snapshot.filter(found -> found.target().equals(Target.of(repository.spec())));
        Optional<Revision.Valid> named = Optional.ofNullable(repository.status().applied())
                .flatMap(wanted -> snapshot.flatMap(found -> find(found.loaded(), wanted.commit(), wanted.path())));
        return new SourceState(
                current.map(Known::fetch),
                current.flatMap(Known::head),
                named,
                current.map(Known::push).orElse(Push.ALONE),
                NodeSecrets.UNKNOWN);
    }

    /** A ConfigRepository that is made again later must not meet the head of today. */
    void forget() {
        known = Optional.empty();
    }

    /** Returns whether all went well. A head that is rejected is no fault of the sync. */
    boolean sync(ConfigRepository repository, FetchRunner fetches) {
        Spec spec = repository.spec();
        Optional<Revision> head = state(repository).head();
        Push push = state(repository).push();
        Optional<Remote> reachable = Optional.empty();
        Outcome outcome;
        try {
            Remote remote = Remote.of(spec, secrets);
            mirror.emptyIfBloated();
            ObjectId tip = fetches.run(() -> mirror.fetch(remote, Constants.R_HEADS + spec.branch()))
                    .orElseThrow(() -> new AccessException(
                            Reason.BRANCH_NOT_FOUND, remote.url() + " has no branch " + spec.branch()));
            reachable = Optional.of(remote);
            Revision revision = verifyAndLoad(mirror.commit(tip), repository, remote, fetches);
            push = PushedCommits.to(tip, repository.status().commits(), mirror);
            head = head.filter(before -> before instanceof Revision.Rejected && before.equals(revision))
                    .or(() -> Optional.of(revision));
            outcome = new Outcome(
                    true,
                    "Fetched",
                    Text.oneLine(spec.branch() + " is at " + revision.commit().shortSha(), 300));
        } catch (AccessException e) {
            outcome = e.outcome();
        } catch (IOException e) {
            outcome = AccessException.local("read the fetched commit", e).outcome();
        }
        boolean complete = keepApplied(repository.status().applied(), reachable, fetches);
        log(outcome);
        known = Optional.of(new Known(
                Target.of(spec),
                outcome,
                head,
                push,
                Stream.concat(applied.stream(), recent.stream()).toList()));
        return outcome.ok() && complete;
    }

    /** Nothing of a commit is parsed before its signature has passed. A rejected one is read again at each sync. */
    private Revision verifyAndLoad(RevCommit commit, ConfigRepository repository, Remote remote, FetchRunner fetches)
            throws AccessException, IOException {
        Spec spec = repository.spec();
        if (spec.verify() != null) {
            Optional<String> rejectionReason = new Signers(
                            secrets.resolve(spec.verify().secretRef()))
                    .rejectionReason(mirror.repository(), commit, clock.instant());
            if (rejectionReason.isPresent()) {
                return new Revision.Rejected(
                        RevisionReader.describe(commit, spec.path()),
                        "Unverified",
                        Text.oneLine(rejectionReason.get(), 500));
            }
            Optional<String> replay = replays.rejectionReason(commit, repository, remote, fetches);
            if (replay.isPresent()) {
                return new Revision.Rejected(
                        RevisionReader.describe(commit, spec.path()), "NeedsApproval", replay.get());
            }
        }
        ConfigRepository.Applied record = repository.status().applied();
        boolean isApplied = record != null
                && record.commit().equals(commit.name())
                && record.path().equals(spec.path());
        Revision revision = load(commit, spec.path(), isApplied);
        if (revision instanceof Revision.Valid valid) {
            recent.removeIf(earlier -> earlier.commit().equals(valid.commit()));
            recent.addFirst(valid);
            if (recent.size() > RECENT_HEADS) {
                recent.removeLast();
            }
        }
        return revision;
    }

    /** Returns false if that is worth another try soon. */
    private boolean keepApplied(
            ConfigRepository.@Nullable Applied wanted, Optional<Remote> remote, FetchRunner fetches) {
        if (wanted == null
                || !ObjectId.isId(wanted.commit())
                || find(applied.stream().toList(), wanted.commit(), wanted.path())
                        .isPresent()) {
            return true;
        }
        ObjectId id = ObjectId.fromString(wanted.commit());
        try {
            if (!mirror.has(id) && remote.isPresent()) {
                fetches.run(() -> mirror.fetch(remote.get(), id, APPLIED_REF));
            }
            if (mirror.has(id)) {
                mirror.keep(APPLIED_REF, id);
                applied = load(id, wanted.path(), true) instanceof Revision.Valid valid
                        ? Optional.of(valid)
                        : Optional.empty();
            }
            return true;
        } catch (AccessException e) {
            LOG.debug("cannot read the applied commit {}: {}", wanted.commit(), e.getMessage());
            return e.reason() != Reason.LOCAL_FAULT;
        } catch (IOException e) {
            LOG.warn("cannot read the applied commit {}: {}", wanted.commit(), Causes.describe(e));
            return false;
        }
    }

    private Revision load(ObjectId id, String path, boolean isApplied) throws AccessException, IOException {
        Optional<Revision.Valid> loaded =
                find(Stream.concat(applied.stream(), recent.stream()).toList(), id.name(), path);
        if (loaded.isPresent()) {
            return loaded.get();
        }
        return isApplied ? revisions.loadApplied(id, path) : revisions.load(id, path);
    }

    private static Optional<Revision.Valid> find(List<Revision.Valid> loaded, String sha, String path) {
        return loaded.stream().filter(valid -> valid.commit().is(sha, path)).findFirst();
    }

    private void log(Outcome outcome) {
        if (!known.map(Known::fetch).equals(Optional.of(outcome))) {
            LOG.atLevel(outcome.ok() ? Level.INFO : Level.WARN).log("{}", outcome.message());
        }
    }
}
