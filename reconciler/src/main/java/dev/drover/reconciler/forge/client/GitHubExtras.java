package dev.drover.reconciler.forge.client;

import dev.drover.reconciler.forge.client.PullRequests.PullRequest;
import dev.drover.reconciler.source.access.AccessException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What GitHub has and Gitea has not: check runs, and merge queues. */
record GitHubExtras(ForgeApi api, String repository) {
    /** A run that has not ended has no conclusion. */
    private record CheckRun(
            long id, @Nullable String conclusion, @Nullable String completedAt) {
        boolean hadPassedBy(Optional<Instant> time) {
            return "success".equals(conclusion) && ForgeJson.isNoLater(ForgeJson.time(completedAt), time);
        }
    }

    private record CheckRuns(List<CheckRun> checkRuns) {}

    private record Target(String sha) {}

    private record Branch(String ref, Target object) {}

    /** The first commit on which the check has passed, in every workflow that has one of that name. To be skipped is not to pass. */
    Optional<String> firstPassed(String name, List<String> commits, Optional<Instant> by) throws AccessException {
        try {
            for (String commit : commits) {
                List<CheckRun> runs = api.list(
                        repository + "/commits/" + commit + "/check-runs?filter=latest&check_name="
                                + ForgeApi.encode(name),
                        CheckRuns.class,
                        CheckRuns::checkRuns);
                if (!runs.isEmpty() && runs.stream().allMatch(run -> run.hadPassedBy(by))) {
                    return Optional.of(commit);
                }
            }
            return Optional.empty();
        } catch (HttpRefusal e) {
            throw e.is(403)
                    ? new AccessException(
                            e.reason(), "no such status is green, and check runs need the permission Checks: read")
                    : e;
        }
    }

    /** The queue makes a branch for each entry, and waits for the required statuses on that. */
    List<PullRequest> mergeQueue(String base) throws AccessException {
        String folder = "gh-readonly-queue/" + base + "/";
        Pattern entry = Pattern.compile("refs/heads/(" + Pattern.quote(folder) + "pr-(\\d{1,18})-\\w+)");
        List<PullRequest> entries = new ArrayList<>();
        for (Branch branch : branchesUnder(folder)) {
            Matcher name = entry.matcher(branch.ref());
            if (name.matches()) {
                entries.add(new PullRequest(
                        Long.parseLong(name.group(2)),
                        branch.object().sha(),
                        branch.ref(),
                        "",
                        name.group(1),
                        Optional.empty(),
                        true));
            }
        }
        return entries;
    }

    /** None, for a token that may not read the repository's contents: it can still serve pull requests. */
    private Branch[] branchesUnder(String folder) throws AccessException {
        try {
            return api.get(
                    repository + "/git/matching-refs/heads/"
                            + ForgeApi.encode(folder + "pr-").replace("%2F", "/"),
                    Branch[].class);
        } catch (HttpRefusal e) {
            if (e.is(403, 404)) {
                return new Branch[0];
            }
            throw e;
        }
    }
}
