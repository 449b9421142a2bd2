package dev.drover.reconciler.forge;

import dev.drover.kube.Causes;
import dev.drover.model.Checked;
import dev.drover.model.config.Manifest;
import dev.drover.model.config.Repository;
import dev.drover.model.kind.ConfigRepository;
import dev.drover.model.kind.Durations;
import dev.drover.reconciler.effect.Task;
import dev.drover.reconciler.forge.client.Forge;
import dev.drover.reconciler.forge.client.Forges;
import dev.drover.reconciler.source.RevisionReader;
import dev.drover.reconciler.source.access.AccessException;
import dev.drover.reconciler.state.Commits;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.revwalk.RevCommit;

/**
 * Promotion: whether a context is green on any commit from the last change of this cluster's config to the head. The
 * other cluster need not have seen every one of them, since it only reports on heads.
 */
final class RequiredStatuses {
    private static final int MAX_COMMITS = 100;
    private static final int COMMITS_PER_INTERVAL = 10;

    private record CacheKey(Task.RequiredStatus task, Forge forge, String path) {}

    private record CachedResult(Task.Result result, Instant staleAt) {}

    private record Sighting(String commit, Instant at) {}

    /** The commits that share the head's config, newest first. */
    private record SameConfigCommits(String path, List<Manifest> config, List<String> commits) {}

    private final Forges forges;
    private final RevisionReader revisions;
    private final Clock clock;
    private final Map<CacheKey, CachedResult> answers = new HashMap<>();
    /** For a forge that gives no time, and notes whose fetched history is too short. By context. */
    private final Map<String, Sighting> firstSeenGreen = new HashMap<>();

    private SameConfigCommits sameConfig = new SameConfigCommits("", List.of(), List.of());

    RequiredStatuses(Forges forges, RevisionReader revisions, Clock clock) {
        this.forges = forges;
        this.revisions = revisions;
        this.clock = clock;
    }

    /** Once green has been seen, it holds for that head, so a later outage of the forge holds nothing up. */
    synchronized Task.Result check(ConfigRepository.Spec spec, Task.RequiredStatus task) {
        try {
            CacheKey key = new CacheKey(task, forges.connect(spec), spec.path());
            answers.keySet().removeIf(earlier -> !earlier.task().head().equals(task.head()));
            CachedResult answer = answers.get(key);
            if (answer == null || !(answer.result().passed() || clock.instant().isBefore(answer.staleAt()))) {
                answer = ask(key);
                answers.put(key, answer);
            }
            return answer.result();
        } catch (AccessException e) {
            return new Task.Result(false, e.outcome().message());
        } catch (IOException e) {
            return new Task.Result(false, "cannot read the branch's history: " + Causes.describe(e));
        }
    }

    private CachedResult ask(CacheKey key) throws AccessException, IOException {

        List<String> commits = sharingTheConfigOf(key.task().head(), key.path());
        String range = commits.size() == 1
                ? Commits.abbreviate(commits.get(0))
                : "any commit from " + Commits.abbreviate(commits.get(commits.size() - 1)) + " to "
                        + Commits.abbreviate(commits.get(0));
        Task.Result result;
        try {
            result = judge(key, commits, range);
        } catch (AccessException e) {
            // Kept like any answer, since it may have taken a call for each commit.
            result = new Task.Result(false, e.outcome().message());
        }
        return new CachedResult(
                result,
                clock.instant()
                        .plus(key.forge().updateInterval().multipliedBy(1L + commits.size() / COMMITS_PER_INTERVAL)));
    }

    private Task.Result judge(CacheKey key, List<String> commits, String range) throws AccessException {
        String context = key.task().context();
        Duration delay = key.task().greenFor();
        Optional<String> green = key.forge().firstGreen(context, commits, Optional.empty());
        if (green.isEmpty()) {
            firstSeenGreen.remove(context);
            return new Task.Result(false, "not green on " + range);
        }
        String where = "green on " + Commits.abbreviate(green.get());
        Sighting first = firstSeenGreen.merge(
                context,
                new Sighting(green.get(), clock.instant()),
                (old, now) -> commits.contains(old.commit()) ? old : now);
        Instant by = clock.instant().minus(delay);
        return delay.isZero()
                        || !first.at().isAfter(by)
                        || key.forge()
                                .firstGreen(context, commits, Optional.of(by))
                                .isPresent()
                ? new Task.Result(true, where)
                : new Task.Result(false, where + ", but not yet for " + Durations.format(delay));
    }

    /** Compares what is loaded and not which files changed, since a Kustomize base may be anywhere. */
    private List<String> sharingTheConfigOf(String head, String path) throws AccessException, IOException {
        if (sameConfig.path().equals(path) && sameConfig.commits().indexOf(head) == 0) {
            return sameConfig.commits();
        }
        RevCommit commit = revisions.mirror().commit(ObjectId.fromString(head));
        Optional<List<Manifest>> config = config(commit, path);
        List<String> known = sameConfig.path().equals(path) && config.equals(Optional.of(sameConfig.config()))
                ? sameConfig.commits()
                : List.of();
        List<String> commits = new ArrayList<>(List.of(head));
        while (config.isPresent() && commit.getParentCount() > 0 && commits.size() < MAX_COMMITS) {
            commit = revisions.mirror().commit(commit.getParent(0));
            if (!known.contains(commit.name()) && !config(commit, path).equals(config)) {
                break;
            }
            commits.add(commit.name());
        }
        sameConfig = new SameConfigCommits(path, config.orElse(List.of()), List.copyOf(commits));
        return sameConfig.commits();
    }

    private Optional<List<Manifest>> config(RevCommit commit, String path) throws AccessException {
        return revisions.read(commit.getTree(), path).flatMap(Checked::value).map(Repository::manifests);
    }
}
