package dev.drover.reconciler.forge.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.drover.model.kind.CommitReport.State;
import dev.drover.reconciler.forge.client.ForgeApi.Paging;
import dev.drover.reconciler.forge.client.WriteBudget.Limit;
import dev.drover.reconciler.source.access.AccessException;
import java.time.Clock;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BinaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * GitLab, where a status is a job in a pipeline. A job's text changes only with its state, and it cannot go back. So
 * what Drover calls pending has two chances to speak: as {@code pending}, and then as {@code running}.
 */
final class GitLabForge implements Forge, PullRequests {
    static final Paging PAGING = new Paging("per_page", 100);

    private static final Pattern NODE_COUNT = Pattern.compile("\\d+/\\d+ nodes?");

    private record NewJob(
            String name,
            String state,
            String description,
            @Nullable String targetUrl,
            String ref,
            @Nullable Long pipelineId) {
        NewJob in(long pipeline) {
            return new NewJob(name, state, description, targetUrl, ref, pipeline);
        }
    }

    private record Job(
            long id,
            String name,
            String status,
            @Nullable String description,
            @Nullable Long pipelineId,
            @Nullable String finishedAt) {
        boolean isOpen() {
            return status.equals("pending") || status.equals("running");
        }

        CommitStatus read() {
            State state =
                    switch (status) {
                        case "success" -> State.SUCCESS;
                        case "failed" -> State.FAILURE;
                        case "canceled" -> State.SUPERSEDED;
                        default -> State.PENDING;
                    };
            return CommitStatus.found(name, state, description, finishedAt);
        }
    }

    private record MergeRequest(
            long iid,
            @Nullable String sha,
            String sourceBranch,
            @Nullable Long sourceProjectId,
            long targetProjectId,
            String webUrl) {
        /** It has no head for a moment after it is opened. */
        Optional<PullRequest> read() {
            Optional<String> fork = Optional.ofNullable(sourceProjectId)
                    .filter(id -> id != targetProjectId)
                    .map(String::valueOf);
            return Optional.ofNullable(sha)
                    .map(head -> new PullRequest(
                            iid, head, "refs/merge-requests/" + iid + "/head", webUrl, sourceBranch, fork, false));
        }
    }

    /** The pipeline that decides whether a merge request may be merged. */
    private record Pipeline(long id, long projectId, String sha, String ref) {}

    private record MergeRequestDetail(@Nullable Pipeline headPipeline) {}

    private record Commit(List<String> parentIds) {}

    private record User(long id) {}

    private record NewNote(String body) {}

    private record Note(long id, User author, String body) {
        Comment on(PullRequest request) {
            return new Comment(id, body, request.link() + "#note_" + id);
        }
    }

    private final ForgeApi api;
    private final String project;
    private final String branch;
    private final WriteBudget budget;
    /** For each merge request with a red status, the pipeline that it had when that was posted. */
    private final Map<Long, Optional<Pipeline>> blocked = new ConcurrentHashMap<>();

    GitLabForge(ForgeApi api, String repository, String branch, Clock clock) {
        this.api = api;
        this.project = "/projects/" + ForgeApi.encode(repository);
        this.branch = branch;
        // Half of it, the share of reviews, is gitlab.com's limit on comments.
        this.budget = new WriteBudget(List.of(new Limit(120, Duration.ofMinutes(1))), clock);
    }

    @Override
    public Map<String, CommitStatus> statuses(String commit) throws AccessException {
        return jobs(project, commit).values().stream()
                .map(Job::read)
                .collect(Collectors.toMap(CommitStatus::context, status -> status));
    }

    @Override
    public void post(String commit, List<CommitStatus> statuses) throws AccessException {
        Map<String, Job> jobs = jobs(project, commit);
        for (CommitStatus status : statuses) {
            Optional<NewJob> next = next(Optional.ofNullable(jobs.get(status.context())), status, branch);
            if (next.isPresent()) {
                budget.spendOnRollout();
                send(project, commit, next.get());
            }
        }
    }

    @Override
    public Duration updateInterval() {
        return Duration.ofSeconds(10);
    }

    @Override
    public Optional<PullRequests> pullRequests() {
        return Optional.of(this);
    }

    @Override
    public List<PullRequest> open(String target) throws AccessException {
        return api
                .list(
                        project + "/merge_requests?state=opened&target_branch=" + ForgeApi.encode(target),
                        MergeRequest[].class)
                .stream()
                .flatMap(request -> request.read().stream())
                .toList();
    }

    @Override
    public Optional<Comment> ownComment(PullRequest request, String marker) throws AccessException {
        for (Note note : api.list(notes(request), Note[].class)) {
            if (note.body().startsWith(marker) && note.author().equals(api.get("/user", User.class))) {
                return Optional.of(note.on(request));
            }
        }
        return Optional.empty();
    }

    @Override
    public Comment addComment(PullRequest request, String body) throws AccessException {
        budget.spendOnReview();
        return api.send("POST", notes(request), new NewNote(body), Note.class).on(request);
    }

    @Override
    public Comment editComment(PullRequest request, Comment comment, String body) throws AccessException {
        budget.spendOnReview();
        return api.send("PUT", notes(request) + "/" + comment.id(), new NewNote(body), Note.class)
                .on(request);
    }

    @Override
    public void setStatus(PullRequest request, CommitStatus status) throws AccessException {
        setStatus(request, pipeline(request), status);
    }

    /** A pipeline that starts later, or is run again, takes the place of the one with the red job. */
    @Override
    public void restoreStatus(PullRequest request, CommitStatus status) throws AccessException {
        if (status.state() == State.FAILURE) {
            Optional<Pipeline> pipeline = pipeline(request);
            if (!pipeline.equals(blocked.get(request.number()))) {
                setStatus(request, pipeline, status);
            }
        }
    }

    /**
     * Only a job in the merge request's own pipeline blocks it. If it has none, a status on its source branch makes one.
     * For a fork, either may lie where Drover is not allowed to write.
     */
    private void setStatus(PullRequest request, Optional<Pipeline> pipeline, CommitStatus status)
            throws AccessException {
        try {
            if (pipeline.isPresent()) {
                Pipeline own = pipeline.get();
                setStatus("/projects/" + own.projectId(), own.sha(), own.ref(), pipeline.map(Pipeline::id), status);
            } else {
                String source = request.fork().map(id -> "/projects/" + id).orElse(project);
                setStatus(source, request.head(), request.sourceBranch(), Optional.empty(), status);
            }
        } catch (HttpRefusal e) {
            if (request.fork().isEmpty() || !e.is(403, 404)) {
                throw e;
            }
            // The name of the fork's branch would mean another branch here, perhaps the one that is followed.
            setStatus(project, request.head(), request.ref(), Optional.empty(), status);
        }
        blocked.compute(request.number(), (number, before) -> status.state() == State.FAILURE ? pipeline : null);
    }

    private void setStatus(String inProject, String commit, String ref, Optional<Long> pipeline, CommitStatus status)
            throws AccessException {
        Optional<Job> present = Optional.ofNullable(jobs(inProject, commit).get(status.context()))
                .filter(job -> pipeline.isEmpty()
                        || job.pipelineId() == null
                        || pipeline.get().equals(job.pipelineId()));
        Optional<NewJob> next = next(present, status, ref);
        if (next.isPresent()) {
            budget.spendOnReview();
            send(inProject, commit, pipeline.map(next.get()::in).orElse(next.get()));
        }
    }

    /** Empty while its head pipeline is still that of an earlier push. One for merged results runs on a merge of the head. */
    private Optional<Pipeline> pipeline(PullRequest request) throws AccessException {
        Pipeline pipeline = api.get(project + "/merge_requests/" + request.number(), MergeRequestDetail.class)
                .headPipeline();
        boolean current = pipeline != null
                && (pipeline.sha().equals(request.head())
                        || (pipeline.ref().equals("refs/merge-requests/" + request.number() + "/merge")
                                && parents(pipeline.sha()).contains(request.head())));
        return Optional.ofNullable(pipeline).filter(unused -> current);
    }

    private List<String> parents(String commit) throws AccessException {
        String path = project + "/repository/commits/" + commit;
        return api.lacks(path) ? List.of() : api.get(path, Commit.class).parentIds();
    }

    /** Empty when there is nothing new to say, or no transition left to say it with. */
    private static Optional<NewJob> next(Optional<Job> present, CommitStatus status, String ref) {
        Optional<Job> open = present.filter(Job::isOpen);
        boolean pending = status.state() == State.PENDING;
        if (present.filter(job -> job.read().saysTheSameAs(status)
                        || (pending && job.status().equals("running")))
                .isPresent()) {
            return Optional.empty();
        }
        // A count would stay at its first value, and mislead.
        boolean counting = pending && NODE_COUNT.matcher(status.description()).find();
        String state =
                switch (status.state()) {
                    case PENDING -> counting || open.isPresent() ? "running" : "pending";
                    case SUCCESS -> "success";
                    case FAILURE -> "failed";
                    case SUPERSEDED -> "canceled";
                };
        // Without its pipeline, an open job would stay open for ever once the commit has a newer one.
        return Optional.of(new NewJob(
                status.context(),
                state,
                counting ? "rolling out" : status.description(),
                status.link().orElse(null),
                ref,
                open.map(Job::pipelineId).orElse(null)));
    }

    private void send(String inProject, String commit, NewJob job) throws AccessException {
        try {
            api.send("POST", inProject + "/statuses/" + commit, job, JsonNode.class);
        } catch (HttpRefusal e) {
            boolean alreadyThere = e.is(400)
                    && String.valueOf(e.getMessage()).contains("Cannot transition")
                    && (job.state().equals("pending") || job.state().equals("running"));
            if (!alreadyThere) {
                throw e;
            }
        }
    }

    /** The newest job of each name, among all the commit's pipelines. */
    private Map<String, Job> jobs(String inProject, String commit) throws AccessException {
        try {
            return api.list(inProject + "/repository/commits/" + commit + "/statuses", Job[].class).stream()
                    .collect(Collectors.toMap(
                            Job::name, job -> job, BinaryOperator.maxBy(Comparator.comparingLong(Job::id))));
        } catch (HttpRefusal e) {
            if (e.is(404) && inProject.equals(project) && !api.lacks(project)) {
                throw AccessException.commitNotFound(commit);
            }
            throw e;
        }
    }

    private String notes(PullRequest request) {
        return project + "/merge_requests/" + request.number() + "/notes";
    }
}
