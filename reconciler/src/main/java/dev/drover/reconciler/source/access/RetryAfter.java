package dev.drover.reconciler.source.access;

import java.net.http.HttpHeaders;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Optional;

/** Reads the header by which a server asks for a pause. */
public final class RetryAfter {
    private RetryAfter() {}

    /** It holds a number of seconds, or a date. */
    public static Optional<Instant> in(HttpHeaders headers, Instant now) {
        return headers.firstValue("retry-after")
                .flatMap(value ->
                        value.matches("\\d{1,12}") ? Optional.of(now.plusSeconds(Long.parseLong(value))) : date(value));
    }

    private static Optional<Instant> date(String value) {
        try {
            return Optional.of(DateTimeFormatter.RFC_1123_DATE_TIME.parse(value, Instant::from));
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }
}
