package dev.drover.reconciler.web;

import io.javalin.Javalin;
import io.javalin.config.JavalinConfig;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.javalin.http.Header;
import io.javalin.http.HttpStatus;
import io.javalin.util.JavalinException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** The routes, which leader and standby serve alike. None but the webhook changes anything. */
public final class WebServer implements AutoCloseable {
    private static final int MAX_THREADS = 12;
    private static final int MIN_THREADS = 2;
    private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(30);

    private final Javalin javalin;

    private WebServer(Javalin javalin) {
        this.javalin = javalin;
    }

    /** Port 0 takes any free one. */
    public static WebServer start(InetSocketAddress address, Replica replica) {
        try {
            return new WebServer(Javalin.start(config -> {
                listen(config, address);
                route(config.routes, replica);
            }));
        } catch (JavalinException e) {
            throw new IllegalStateException("cannot listen on " + address.getHostString() + ":" + address.getPort(), e);
        }
    }

    public int port() {
        return javalin.port();
    }

    @Override
    public void close() {
        javalin.stop();
    }

    private static void route(RoutesConfig routes, Replica replica) {
        Overviews overviews = new Overviews(replica);
        Pages pages = new Pages(overviews, replica);
        Metrics metrics = new Metrics(replica::leading);
        routes.before(request -> request.header(Header.X_CONTENT_TYPE_OPTIONS, "nosniff")
                .header(Header.REFERRER_POLICY, "no-referrer")
                .header(Header.CACHE_CONTROL, "no-cache"));
        routes.get("/", pages::cluster);
        Map.<String, Handler>of(
                        "/commits/{sha}",
                        pages::commit,
                        "/nodes/{name}",
                        pages::node,
                        "/nodes",
                        pages::nodes,
                        "/history",
                        pages::history)
                .forEach((path, page) -> {
                    routes.get(path, page);
                    routes.get(path + "/", pages::withoutSlash);
                });
        routes.get("/commits", pages::toCluster);
        routes.get("/commits/", pages::toCluster);
        routes.get(
                "/metrics",
                request -> request.contentType(Metrics.CONTENT_TYPE)
                        .result(metrics.scrape(overviews.get()).getBytes(StandardCharsets.UTF_8)));
        routes.get("/healthz", request -> probe(request, replica.healthy(), "the reconciler has stopped"));
        routes.get(
                "/readyz",
                request -> probe(request, replica.cluster().isPresent(), "the cluster has not been read yet"));
        routes.post("/webhook", new Webhook(replica, metrics)::receive);
    }

    private static void probe(Context request, boolean passed, String otherwise) {
        request.status(passed ? HttpStatus.OK : HttpStatus.SERVICE_UNAVAILABLE)
                .result((passed ? "ok" : otherwise) + "\n");
    }

    private static void listen(JavalinConfig config, InetSocketAddress address) {
        QueuedThreadPool threads = new QueuedThreadPool(MAX_THREADS, MIN_THREADS);
        threads.setName("web");
        threads.setReservedThreads(0);
        config.jetty.threadPool = threads;
        config.jetty.addConnector((server, http) -> {
            ServerConnector connector = new ServerConnector(server, 0, 1, new HttpConnectionFactory(http));
            connector.setHost(address.getHostString());
            connector.setPort(address.getPort());
            connector.setIdleTimeout(IDLE_TIMEOUT.toMillis());
            return connector;
        });

        config.router.ignoreTrailingSlashes = false;
        config.http.prefer405over404 = true;
        config.startup.showJavalinBanner = false;
        config.startup.showOldJavalinVersionWarning = false;
        config.startup.startupWatcherEnabled = false;
    }
}
