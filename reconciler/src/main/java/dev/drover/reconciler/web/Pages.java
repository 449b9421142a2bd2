package dev.drover.reconciler.web;

import dev.drover.reconciler.activity.ActivityLog;
import dev.drover.reconciler.overview.Overview;
import dev.drover.reconciler.state.CommitMention;
import dev.drover.reconciler.state.Commits;
import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import io.javalin.http.Context;
import io.javalin.http.Header;
import io.javalin.http.HttpStatus;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Serves the pages. Each is rendered once for a state of the cluster, however many people watch it. */
final class Pages {
    private static final int MOST_KEPT = 4;

    /** The package is the one that the build generates the templates into. */
    private final TemplateEngine templates = TemplateEngine.createPrecompiled(
            null, ContentType.Html, Pages.class.getClassLoader(), "dev.drover.reconciler.web.templates");

    private final Supplier<Optional<Overview>> overviews;
    private final Replica replica;
    private final Map<String, Html> kept = new HashMap<>();
    private @Nullable Overview keptFor;
    private @Nullable ActivityLog keptForLog;

    private record Html(HttpStatus status, String text, String tag) {}

    /** What a page is made from. */
    private record Sources(String root, Overview overview, Optional<ActivityLog> log, String outage) {
        ActivityLog logOrNone() {
            return log.orElse(ActivityLog.EMPTY);
        }
    }

    Pages(Supplier<Optional<Overview>> overviews, Replica replica) {
        this.overviews = overviews;
        this.replica = replica;
    }

    void cluster(Context request) {
        serve(request, from -> render("page.jte", from, Map.of("page", Page.of(from.overview, from.logOrNone()))));
    }

    void commit(Context request) {
        serve(request, from -> commit(request.pathParam("sha"), from));
    }

    void node(Context request) {
        serve(
                request,
                from -> NodePage.of(request.pathParam("name"), from.overview, from.log)
                        .map(page -> render("node.jte", from, Map.of("page", page)))
                        .orElseGet(() -> notFound(
                                from,
                                "Unknown node",
                                "The cluster has no node of that name, and Drover remembers none.")));
    }

    void nodes(Context request) {
        String pool = Objects.requireNonNullElse(request.queryParam("pool"), "");
        serve(request, from -> {
            List<NodeRow> rows = NodeRow.of(from.overview).stream()
                    .filter(row -> pool.isEmpty() || row.pool().equals(pool))
                    .toList();
            return rows.isEmpty() && !pool.isEmpty() && from.overview.pool(pool).isEmpty()
                    ? notFound(from, "Unknown pool", "The cluster has no pool of that name.")
                    : render(
                            "nodeList.jte",
                            from,
                            Map.of("pool", pool, "rows", Slice.of(rows, request.queryParam("page"))));
        });
    }

    void history(Context request) {
        serve(
                request,
                from -> render(
                        "historyPage.jte",
                        from,
                        Map.of("rollouts", Slice.of(from.overview.history(), request.queryParam("page")))));
    }

    /** With a slash at its end, a page would resolve its relative links wrongly. */
    void withoutSlash(Context request) {
        String path = request.path().substring(0, request.path().length() - 1);
        request.redirect("../" + path.substring(path.lastIndexOf('/') + 1)
                + (request.queryString() == null ? "" : "?" + request.queryString()));
    }

    void toCluster(Context request) {
        request.redirect(rootOf(request));
    }

    /** Drover reports on heads, so any other commit is shown as the head that it came with. */
    private Html commit(String sha, Sources from) {
        Map<String, CommitMention> found = new LinkedHashMap<>();
        String prefix = sha.toLowerCase(Locale.ROOT);
        from.overview.commits().stream()
                .flatMap(CommitMention::in)
                .filter(mention -> Commits.isSha(sha) && mention.commit().startsWith(prefix))
                .sorted(Comparator.comparing(mention -> mention.relation() != CommitMention.Relation.HEAD))
                .forEach(mention -> found.putIfAbsent(mention.commit(), mention));
        if (found.size() != 1) {
            return notFound(
                    from,
                    Commits.isSha(sha) ? "Unknown commit " + Commits.abbreviate(sha) : "Unknown commit",
                    found.isEmpty()
                            ? "Drover has not seen it on the branch, or no longer remembers it. This page will change if it arrives."
                            : "Several commits start like that. Give more of its id.");
        }
        CommitMention mention = found.values().iterator().next();
        String asked = "Commit " + Commits.abbreviate(mention.commit());
        String note =
                switch (mention.relation()) {
                    case HEAD -> "";
                    case PART -> asked + " came in one push with this commit, and shares its outcome.";
                    case REMOVED -> asked + " was taken off the branch by the force-push of this commit.";
                };
        return render(
                "page.jte", from, Map.of("page", Page.of(from.overview, from.logOrNone(), mention.report(), note)));
    }

    private void serve(Context request, Function<Sources, Html> maker) {
        String root = rootOf(request);
        Html page = overviews
                .get()
                .map(overview -> once(
                        request.path() + "?" + request.queryString(),
                        new Sources(
                                root,
                                overview,
                                replica.activity(),
                                replica.outage().orElse("")),
                        maker))
                .orElseGet(() -> render(
                        HttpStatus.SERVICE_UNAVAILABLE,
                        "notice.jte",
                        Map.of("root", root, "title", "Starting", "message", "Drover has not read the cluster yet.")));
        request.header(Header.CONTENT_SECURITY_POLICY, Assets.CONTENT_SECURITY_POLICY);
        if (page.status == HttpStatus.OK) {
            // Javalin answers 304 when the request names this tag.
            request.header(Header.ETAG, page.tag);
        }
        request.status(page.status)
                .contentType("text/html; charset=utf-8")
                .result(page.text.getBytes(StandardCharsets.UTF_8));
    }

    private static String rootOf(Context request) {
        return request.path().lastIndexOf('/') > 0 ? Page.BELOW_ROOT : Page.AT_ROOT;
    }

    @SuppressWarnings("ReferenceEquality") // Comparing 5,000 nodes would cost what this saves.
    private synchronized Html once(String address, Sources from, Function<Sources, Html> maker) {
        String key = address + " " + from.outage;
        ActivityLog log = from.log.orElse(null);
        if (keptFor != from.overview || keptForLog != log || (kept.size() >= MOST_KEPT && !kept.containsKey(key))) {
            kept.clear();
            keptFor = from.overview;
            keptForLog = log;
        }
        return kept.computeIfAbsent(key, absent -> maker.apply(from));
    }

    private Html notFound(Sources from, String title, String message) {
        return render(
                HttpStatus.NOT_FOUND,
                "notice.jte",
                Map.of("root", from.root, "overview", from.overview, "title", title, "message", message));
    }

    private Html render(String template, Sources from, Map<String, Object> parameters) {
        Map<String, Object> all = new HashMap<>(parameters);
        all.putAll(Map.of("root", from.root, "overview", from.overview, "outage", from.outage));
        return render(HttpStatus.OK, template, all);
    }

    private Html render(HttpStatus status, String template, Map<String, Object> parameters) {
        StringOutput output = new StringOutput();
        templates.render(template, parameters, output);
        String text = output.toString();
        return new Html(status, text, "W/\"" + Assets.digest(text) + "\"");
    }
}
