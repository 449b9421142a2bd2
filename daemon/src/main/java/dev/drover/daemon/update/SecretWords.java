package dev.drover.daemon.update;

import dev.drover.daemon.journal.Journal;
import dev.drover.model.secret.Secrets;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Hides what a failed command repeats of a file from a Secret, as {@code sshd -t} and apt do with a line that they cannot parse. */
final class SecretWords {
    /** A shorter word says little, and nearly any would be found in a key. */
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}]{4,}");

    private SecretWords() {}

    /** The configs are those whose files may be on the host: the applied one, and the one on its way. */
    static String hide(@Nullable String message, Journal journal) {
        List<String> values = Stream.concat(
                        journal.applied().stream(),
                        journal.update().map(update -> update.plan().target()).stream())
                .flatMap(applied -> applied.config().secretFiles().values().stream())
                .map(content -> content.text().toLowerCase(Locale.ROOT))
                .toList();
        return WORD.matcher(String.valueOf(message)).replaceAll(word -> {
            String lower = word.group().toLowerCase(Locale.ROOT);
            return values.stream().anyMatch(value -> value.contains(lower)) ? Secrets.HIDDEN : word.group();
        });
    }
}
