package dev.drover.daemon.update;

import dev.drover.daemon.journal.Journal;
import dev.drover.model.secret.Secrets;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Hides what a failed command repeats of a file from a Secret, as {@code sshd -t} and apt do with a line that they cannot parse. */
final class SecretWords {
    /** A shorter word says little, and nearly any would be found in a key. */
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}]{4,}");

    /** A generated password may have no word. So any stretch of this length with punctuation in it counts too. */
    private static final int STRETCH = 6;

    private SecretWords() {}

    /** The configs are those whose files may be on the host: the applied one, and the one on its way. */
    static String hide(@Nullable String message, Journal journal) {
        List<String> values = Stream.concat(
                        journal.applied().stream(),
                        journal.update().map(update -> update.plan().target()).stream())
                .flatMap(applied -> applied.config().secretFiles().values().stream())
                .map(content -> content.text().toLowerCase(Locale.ROOT))
                .toList();
        String text = String.valueOf(message);
        Predicate<String> isSecret =
                part -> values.stream().anyMatch(value -> value.contains(part.toLowerCase(Locale.ROOT)));
        BitSet hidden = new BitSet();
        WORD.matcher(text)
                .results()
                .filter(word -> isSecret.test(word.group()))
                .forEach(word -> hidden.set(word.start(), word.end()));
        for (int start = 0; start + STRETCH <= text.length(); start++) {
            String stretch = text.substring(start, start + STRETCH);
            if (stretch.chars().noneMatch(Character::isWhitespace)
                    && !WORD.matcher(stretch).matches()
                    && isSecret.test(stretch)) {
                hidden.set(start, start + STRETCH);
            }
        }
        StringBuilder shown = new StringBuilder();
        int end = 0;
        for (int start = hidden.nextSetBit(0); start >= 0; start = hidden.nextSetBit(end)) {
            shown.append(text, end, start).append(Secrets.HIDDEN);
            end = hidden.nextClearBit(start);
        }
        return shown.append(text, end, text.length()).toString();
    }
}
