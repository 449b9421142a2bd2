package dev.drover.reconciler.notify;

import dev.drover.model.effect.Content;
import dev.drover.model.kind.ConfigRepository;
import dev.drover.reconciler.activity.Activity;
import dev.drover.reconciler.activity.Cause;
import dev.drover.reconciler.overview.Links;
import dev.drover.reconciler.overview.Words;
import dev.drover.reconciler.state.Commits;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** An entry of the activity log, as it is told to others. */
record Notification(Activity activity, ConfigRepository.Spec repository) {
    /** A labelled line. The value may be users' text. */
    record Fact(String label, String value) {}

    /** Its name in {@code spec.notify[].events}. A node that has failed belongs to the audit trail too. */
    static String eventOf(Activity activity) {
        return (activity.type() == Activity.Type.NODE_FAILED ? Activity.Type.NODE_UPDATED : activity.type()).toString();
    }

    /** The same whenever it is sent again. The config's name stays out of it, since that is a hash over any secret in the config. */
    String id() {
        String key = activity.config().isEmpty()
                ? activity.key()
                : activity.key().replace(activity.config(), activity.at().toString());
        return Content.of(key).sha256().substring(0, 32);
    }

    /** Made of Drover's words and of the names of objects alone. */
    String title() {
        String rollout =
                activity.cause() == null ? "" : "rollout " + activity.cause().rollout();
        String what =
                switch (activity.type()) {
                    case STARTED -> rollout + " has started";
                    case HELD ->
                        (activity.pool().isEmpty() ? "commit " + Commits.abbreviate(commit().orElse("")) : rollout)
                                + " is held";
                    case NEEDS_APPROVAL -> rollout + " needs approval";
                    case FAILED ->
                        activity.pool().isEmpty()
                                ? "commit " + Commits.abbreviate(commit().orElse("")) + " is not applied"
                                : rollout + " has failed";
                    case SUCCEEDED -> rollout + " has succeeded";
                    case DRIFT -> "pool " + activity.pool() + " has drifted";
                    case NODE_UPDATED -> "node " + activity.node() + " is updated";
                    case NODE_FAILED -> "node " + activity.node() + " has failed to update";
                    case PAUSED, RESUMED, RETRIED ->
                        throw new IllegalStateException("no receiver can ask for " + activity.type());
                };
        return repository.clusterName() + ": " + what;
    }

    List<Fact> facts() {
        Optional<Cause> cause = Optional.ofNullable(activity.cause());
        return Stream.of(
                        new Fact("Status", activity.message()),
                        cause.map(Notification::origin).orElse(new Fact("", "")),
                        new Fact("Author", cause.map(Cause::author).orElse("")),
                        new Fact("Approved by", cause.map(Cause::approver).orElse("")),
                        new Fact("Overridden by", cause.map(Cause::overriddenBy).orElse("")),
                        new Fact(
                                "Changes",
                                cause.map(found -> String.join("; ", found.changes()))
                                        .orElse("")),
                        new Fact(
                                "Disruption",
                                cause.filter(found -> !found.rollout().isEmpty())
                                        .map(found -> found.disruption().toString())
                                        .orElse("")),
                        new Fact("Next", activity.advice()),
                        new Fact("Time", Words.time(activity.at())))
                .filter(fact -> !fact.value().isBlank())
                .toList();
    }

    private static Fact origin(Cause cause) {
        return cause.commit().isEmpty()
                ? new Fact("Cause", cause.subject().isEmpty() ? "a change from outside Git" : cause.subject())
                : new Fact("Commit", Commits.abbreviate(cause.commit()) + " " + cause.subject());
    }

    /** The page of the node or of the commit; or else the cluster's. */
    Optional<String> page() {
        return Links.page(
                repository,
                activity.isAboutNode()
                        ? "nodes/" + activity.node()
                        : commit().map(sha -> "commits/" + sha).orElse(""));
    }

    Optional<String> commitOnForge() {
        return commit().flatMap(sha -> Links.commitsOnForge(repository).map(commits -> commits + sha));
    }

    private Optional<String> commit() {
        return Optional.ofNullable(activity.cause()).map(Cause::commit).filter(Commits::isSha);
    }
}
