package dev.drover.reconciler.forge.client;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.reconciler.forge.client.ForgeApi.Paging;
import dev.drover.reconciler.forge.client.WriteBudget.Limit;
import dev.drover.reconciler.source.access.AccessException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** GitHub, and Gitea and Forgejo, whose API is modelled on it. */
final class GitHubStyleForge implements Forge, PullRequests {
    /** Where the two differ. */
    record Dialect(Paging paging, Duration updateInterval, List<Limit> limits, Comparator<String> contexts) {
        static final Dialect GITHUB = new Dialect(
                new Paging("per_page", 100),
                Duration.ofSeconds(30),
                List.of(new Limit(80, Duration.ofMinutes(1)), new Limit(500, Duration.ofHours(1))),
                String.CASE_INSENSITIVE_ORDER);
        static final Dialect GITEA =
                new Dialect(new Paging("limit", 50), Duration.ofSeconds(1), List.of(), Comparator.naturalOrder());
    }

    /** Finds the name under which Drover's comments appear. */
    @FunctionalInterface
    interface Login {
        String find() throws AccessException;
    }

    record User(String login) {}

    private record NewStatus(
            String context,
            String state,
            String description,
            @Nullable String targetUrl) {}

    /** Gitea takes {@code state} and gives {@code status}. */
    private record Status(
            String context,
            @JsonAlias("status") String state,
            @Nullable String description,
            @Nullable String createdAt) {}

    private record Combined(@Nullable List<Status> statuses) {}

    private record Tip(String ref, String sha) {}

    private record Pull(long number, Tip head, Tip base, String htmlUrl) {}

    private record NewComment(String body) {}

    private record IssueComment(long id, @Nullable User user, String body, String htmlUrl) {
        Comment comment() {
            return new Comment(id, body, htmlUrl);
        }
    }

    private final ForgeApi api;
    private final Dialect dialect;
    private final String repository;
    private final Login login;
    private final WriteBudget budget;
    private final Optional<GitHubExtras> extras;

    /** The repository is its path in the API, {@code /repos/OWNER/NAME}. */
    GitHubStyleForge(ForgeApi api, Dialect dialect, String repository, Login login, Clock clock) {
        this.api = api;
        this.dialect = dialect;
        this.repository = repository;
        this.login = login;
        this.extras = Optional.of(new GitHubExtras(api, repository)).filter(unused -> dialect.equals(Dialect.GITHUB));
        this.budget = new WriteBudget(dialect.limits(), clock);
    }

    /** Uses the combined status, since Gitea's plain list does not keep the order within a second. */
    @Override
    public Map<String, CommitStatus> statuses(String commit) throws AccessException {
        Map<String, CommitStatus> found = new TreeMap<>(dialect.contexts());
        try {
            for (Status status : api.list(
                    repository + "/commits/" + commit + "/status",
                    Combined.class,
                    page -> Objects.requireNonNullElse(page.statuses(), List.<Status>of()))) {
                found.put(
                        status.context(),
                        CommitStatus.found(
                                status.context(),
                                CommitStatus.stateOf(status.state()),
                                status.description(),
                                status.createdAt()));
            }
        } catch (HttpRefusal e) {
            throw explain(e, commit);
        }
        return found;
    }

    @Override
    public void post(String commit, List<CommitStatus> statuses) throws AccessException {
        for (CommitStatus status : statuses) {
            budget.spendOnRollout();
            send(commit, status);
        }
    }

    /** A job of GitHub Actions is no status but a check run. A status of that name, green or not, speaks first. */
    @Override
    public Optional<String> firstGreen(String context, List<String> commits, Optional<Instant> by)
            throws AccessException {
        List<String> withoutStatus = new ArrayList<>();
        for (String commit : commits) {
            CommitStatus status = statuses(commit).get(context);
            if (status == null) {
                withoutStatus.add(commit);
            } else if (status.wasGreenBy(by)) {
                return Optional.of(commit);
            }
        }
        return extras.isPresent() && !context.startsWith("drover/")
                ? extras.get().firstPassed(context, withoutStatus, by)
                : Optional.empty();
    }

    @Override
    public Duration updateInterval() {
        return dialect.updateInterval();
    }

    @Override
    public Optional<PullRequests> pullRequests() {
        return Optional.of(this);
    }

    @Override
    public List<PullRequest> open(String branch) throws AccessException {
        // Gitea does not know the base filter.
        Stream<PullRequest> open =
                api.list(repository + "/pulls?state=open&base=" + ForgeApi.encode(branch), Pull[].class).stream()
                        .filter(pull -> pull.base().ref().equals(branch))
                        .map(pull -> new PullRequest(
                                pull.number(),
                                pull.head().sha(),
                                "refs/pull/" + pull.number() + "/head",
                                pull.htmlUrl(),
                                pull.head().ref(),
                                Optional.empty(),
                                false));
        return Stream.concat(open, extras.isPresent() ? extras.get().mergeQueue(branch).stream() : Stream.empty())
                .toList();
    }

    @Override
    public Optional<Comment> ownComment(PullRequest request, String marker) throws AccessException {
        for (IssueComment comment : api.list(comments(request), IssueComment[].class)) {
            if (comment.body().startsWith(marker) && new User(login.find()).equals(comment.user())) {
                return Optional.of(comment.comment());
            }
        }
        return Optional.empty();
    }

    @Override
    public Comment addComment(PullRequest request, String body) throws AccessException {
        budget.spendOnReview();
        return api.send("POST", comments(request), new NewComment(body), IssueComment.class)
                .comment();
    }

    @Override
    public Comment editComment(PullRequest request, Comment comment, String body) throws AccessException {
        budget.spendOnReview();
        return api.send(
                        "PATCH",
                        repository + "/issues/comments/" + comment.id(),
                        new NewComment(body),
                        IssueComment.class)
                .comment();
    }

    @Override
    public void setStatus(PullRequest request, CommitStatus status) throws AccessException {
        CommitStatus present = statuses(request.head()).get(status.context());
        if (present == null || !present.saysTheSameAs(status)) {
            budget.spendOnReview();
            send(request.head(), status);
        }
    }

    private String comments(PullRequest request) {
        return repository + "/issues/" + request.number() + "/comments";
    }

    private void send(String commit, CommitStatus status) throws AccessException {
        try {
            api.send(
                    "POST",
                    repository + "/statuses/" + commit,
                    new NewStatus(
                            status.context(),
                            status.stateName(),
                            status.description(),
                            status.link().orElse(null)),
                    JsonNode.class);
        } catch (HttpRefusal e) {
            throw explain(e, commit);
        }
    }

    /** A commit that is gone draws 404, 422 or, from Gitea, 500. So do other faults, and only asking tells them apart. */
    private AccessException explain(HttpRefusal refusal, String commit) throws AccessException {
        if (refusal.is(404, 422, 500) && api.lacks(repository + "/git/commits/" + commit) && !api.lacks(repository)) {
            return AccessException.commitNotFound(commit);
        }
        return refusal;
    }
}
