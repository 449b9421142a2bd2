package dev.drover.reconciler.notify;

import dev.drover.model.text.Text;
import java.util.regex.Pattern;

/** Users' text goes only into the fields that a chat shows as written. This makes it harmless in a client that does not. */
final class ChatText {
    /** The starts of mentions, tags, links and templates. */
    private static final Pattern ACTIVE = Pattern.compile("[@<{]|](?=\\()|:(?=//)|(?i:www(?=\\.))");

    private static final String WORD_JOINER = "\u2060";

    private ChatText() {}

    static String inert(String text, int longest) {
        String line = ACTIVE.matcher(Text.oneLine(text, Integer.MAX_VALUE)).replaceAll("$0" + WORD_JOINER);
        return line.codePointCount(0, line.length()) <= longest
                ? line
                : line.substring(0, line.offsetByCodePoints(0, longest - 1)) + "\u2026";
    }
}
