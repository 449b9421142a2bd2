package dev.drover.reconciler.forge.client;

import dev.drover.kube.Backoff;
import dev.drover.reconciler.source.access.AccessException;
import dev.drover.reconciler.source.access.AccessException.Reason;
import dev.drover.reconciler.source.access.RetryAfter;
import java.net.http.HttpHeaders;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Remembers that a forge has asked for a pause. Calling on regardless can get a token banned. */
final class RateLimitPause {
    private static final Duration LONGEST = Duration.ofHours(1);

    /** For a forge that does not say how long. */
    private static final Backoff GUESS = new Backoff(Duration.ofMinutes(1), LONGEST);

    private final Clock clock;
    private Instant until = Instant.MIN;
    private int refusals;

    RateLimitPause(Clock clock) {
        this.clock = clock;
    }

    synchronized void check() throws AccessException {
        if (clock.instant().isBefore(until)) {
            throw new AccessException(
                    Reason.THROTTLED,
                    "the forge's rate limit is used up until " + until.truncatedTo(ChronoUnit.SECONDS));
        }
    }

    /** Throws if the reply asks for a pause. GitHub does so with 403 as well as with 429. */
    synchronized void observe(int status, HttpHeaders headers, String message) throws AccessException {
        Optional<Instant> asked = RetryAfter.in(headers, clock.instant()).or(() -> reset(headers));
        boolean throttled = status == 429
                || ((status == 403 || status == 503)
                        && (asked.isPresent()
                                || message.toLowerCase(Locale.ROOT).contains("rate limit")));
        if (!throttled) {
            refusals = 0;
            return;
        }
        Instant now = clock.instant();
        refusals++;
        Instant wanted = asked.orElse(now.plus(GUESS.after(refusals)));
        until = Collections.min(List.of(Collections.max(List.of(wanted, now.plusSeconds(1))), now.plus(LONGEST)));
        check();
    }

    private static Optional<Instant> reset(HttpHeaders headers) {
        return headers.firstValue("x-ratelimit-remaining")
                .filter("0"::equals)
                .flatMap(unused -> headers.firstValue("x-ratelimit-reset"))
                .flatMap(RateLimitPause::seconds)
                .map(Instant::ofEpochSecond);
    }

    private static Optional<Long> seconds(String value) {
        return Optional.of(value).filter(text -> text.matches("\\d{1,12}")).map(Long::valueOf);
    }
}
