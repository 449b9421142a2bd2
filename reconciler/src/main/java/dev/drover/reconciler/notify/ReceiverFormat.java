package dev.drover.reconciler.notify;

import dev.drover.reconciler.source.access.BoundedHttp;
import dev.drover.reconciler.source.access.Secret;
import java.time.Duration;
import java.util.Map;

/** How one kind of receiver wants to be told. */
interface ReceiverFormat {
    String body(Notification notification);

    /** The least time between two messages. */
    Duration pace();

    default Map<String, String> headers(String body, Secret secret) {
        return Map.of("Content-Type", "application/json; charset=utf-8");
    }

    default boolean isThrottled(BoundedHttp.Reply reply) {
        return reply.status() == 429;
    }
}
