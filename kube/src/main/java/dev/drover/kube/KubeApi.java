package dev.drover.kube;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.RequestConfigBuilder;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;

/**
 * Streams JSON to and from the API server, over the client's connection and with its credentials. The client's own
 * retries are off, since a write must not be repeated behind the lease's back. Failures are {@link ApiException}s.
 */
public final class KubeApi {
    /** The server gives up first, so a request that timed out here does not take effect later. */
    private static final Duration SERVER_LIMIT = Duration.ofSeconds(10);

    private static final Duration GRACE = Duration.ofSeconds(5);
    private static final Duration PAGE_LIMIT = Duration.ofMinutes(1);
    private static final Duration WATCH_LIMIT = Duration.ofMinutes(2);
    private static final int PAGE_SIZE = 250;
    private static final int PAGE_TRIES = 5;
    private static final String WHOLE = "application/json";
    private static final String METADATA = WHOLE + ";as=PartialObjectMetadataList;g=meta.k8s.io;v=v1";

    /** A request with a body. Its path is relative to the server's address. */
    public record Request(String method, String path, String contentType, JsonNode body) {
        public static Request json(String method, String path, JsonNode body) {
            return new Request(method, path, "application/json", body);
        }

        public static Request mergePatch(String path, JsonNode patch) {
            return new Request("PATCH", path, "application/merge-patch+json", patch);
        }
    }

    private final HttpClient http;
    private final URI server;

    public KubeApi(KubernetesClient client) {
        http = client.getHttpClient()
                .newBuilder()
                .tag(new RequestConfigBuilder(client.getConfiguration().getRequestConfig())
                        .withRequestRetryBackoffLimit(0)
                        .build())
                .build();
        server = URI.create(client.getMasterUrl().toString().replaceFirst("/*$", "/"));
    }

    public static String escaped(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8);
    }

    public Optional<ObjectNode> get(String path) {
        try {
            return Optional.of(object(to(path + "?timeout=" + SERVER_LIMIT.toSeconds() + "s")));
        } catch (ApiException e) {
            if (e.notFound()) {
                return Optional.empty();
            }
            throw e;
        }
    }

    public ObjectNode send(Request request) {
        return object(to(request.path() + "?fieldManager=drover&timeout=" + SERVER_LIMIT.toSeconds() + "s")
                .method(request.method(), request.contentType(), request.body().toString()));
    }

    /** A consistent list, page by page. Returns its resourceVersion. */
    public String list(String path, String fieldSelector, Consumer<ObjectNode> items) {
        return list(path, "fieldSelector=" + escaped(fieldSelector), WHOLE, items);
    }

    /** The same, by labels. */
    public String listLabelled(String path, String labelSelector, Consumer<ObjectNode> items) {
        return list(path, "labelSelector=" + escaped(labelSelector), WHOLE, items);
    }

    /** A short list from the server's cache, which may lag a little. That has an index of pods by node, and etcd has none. */
    public void listCached(String path, String fieldSelector, Consumer<ObjectNode> items) {
        page(path + "?resourceVersion=0&fieldSelector=" + escaped(fieldSelector), WHOLE, items);
    }

    /** The same, with only the metadata of each item. */
    public String listMetadata(String path, Consumer<ObjectNode> items) {
        return list(path, "fieldSelector=", METADATA, items);
    }

    private String list(String path, String selector, String form, Consumer<ObjectNode> items) {
        String next = "";
        while (true) {
            JsonNode metadata =
                    page(path + "?limit=" + PAGE_SIZE + "&" + selector + "&continue=" + escaped(next), form, items);
            next = metadata.path("continue").asText();
            if (next.isEmpty()) {
                return metadata.path("resourceVersion").asText();
            }
        }
    }

    /** The events after a version. */
    public Watch watch(String path, long version) {
        return watch(path + "?allowWatchBookmarks=true&resourceVersion=" + version);
    }

    /** The present state of one object, and then its changes. It names no version, so it works on a restored server too. */
    public Watch watchObject(String path, String name) {
        return watch(path + "?fieldSelector=" + escaped("metadata.name=" + name));
    }

    private Watch watch(String query) {
        return new Watch(
                open(
                        to(query + "&watch=true&timeoutSeconds=" + WATCH_LIMIT.toSeconds())
                                .forStreaming(),
                        WATCH_LIMIT),
                server);
    }

    private ApiException unanswered(Throwable error) {
        return ApiException.unanswered(server, error);
    }

    /** A throttled page is asked for again, since starting a long list afresh would add to the server's load. */
    private JsonNode page(String path, String form, Consumer<ObjectNode> items) {
        for (int tries = 1; ; tries++) {
            try (BodyStream body = open(to(path).setHeader("Accept", form), PAGE_LIMIT);
                    JsonParser parser = SlimJson.parser(body)) {
                return SlimJson.list(parser, items);
            } catch (IOException e) {
                throw unanswered(e);
            } catch (ApiException e) {
                if (!e.throttled() || tries == PAGE_TRIES || !Signal.pause(e.retryAfter())) {
                    throw e;
                }
            }
        }
    }

    private HttpRequest.Builder to(String path) {
        return http.newHttpRequestBuilder().uri(server + path).header("Accept", WHOLE);
    }

    private ObjectNode object(HttpRequest.Builder request) {
        try (BodyStream body = open(request, SERVER_LIMIT)) {
            return whole(body);
        } catch (IOException e) {
            throw unanswered(e);
        }
    }

    private BodyStream open(HttpRequest.Builder request, Duration serverLimit) {
        Duration limit = serverLimit.plus(GRACE);
        BodyStream body = new BodyStream(limit);
        CompletableFuture<HttpResponse<AsyncBody>> pending = http.consumeBytes(
                request.timeout(limit.toMillis(), TimeUnit.MILLISECONDS).build(),
                (buffers, source) -> body.receive(buffers));
        HttpResponse<AsyncBody> response;
        try {
            // A watch's headers come at once. Waiting longer for them would hold up a new leader's fresh list.
            Duration forHeaders = (serverLimit.equals(WATCH_LIMIT) ? SERVER_LIMIT : serverLimit).plus(GRACE);
            response = pending.get(forHeaders.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            pending.cancel(true);
            Thread.currentThread().interrupt();
            throw unanswered(e);
        } catch (ExecutionException | TimeoutException e) {
            pending.cancel(true);
            throw unanswered(e);
        }
        body.readFrom(response.body());
        if (!response.isSuccessful()) {
            throw ApiException.answered(response.code(), status(body), response.header("Retry-After"));
        }
        return body;
    }

    private static JsonNode status(BodyStream body) {
        try (body) {
            return whole(body);
        } catch (IOException notFromTheApiServer) {
            return MissingNode.getInstance();
        }
    }

    private static ObjectNode whole(BodyStream body) throws IOException {
        try (JsonParser parser = SlimJson.parser(body)) {
            parser.nextToken();
            ObjectNode object = SlimJson.object(parser);
            parser.nextToken(); // only a body that was read to its end leaves the connection fit for reuse
            return object;
        }
    }
}
