package dev.drover.reconciler.web;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A stretch of advice: words, or a command that can be copied. */
public record AdvicePart(String text, boolean command) {
    /** No character of it means anything to a shell. */
    private static final Pattern COMMAND = Pattern.compile(
            "\\bdrover (?:approve|override|pause|resume|retry|skip|unskip|reboot|expedite) [a-z0-9](?:[a-z0-9.-]*[a-z0-9])?(?: --[a-z]+ (?:\\.\\.\\.|\\w(?:[\\w.-]*\\w)?))*");

    public static List<AdvicePart> of(String advice) {
        List<AdvicePart> parts = new ArrayList<>();
        Matcher command = COMMAND.matcher(advice);
        int end = 0;
        while (command.find()) {
            parts.add(new AdvicePart(advice.substring(end, command.start()), false));
            // Pasted as it is, an empty reason is refused, where three dots would go into the history.
            parts.add(new AdvicePart(command.group().replace("--reason ...", "--reason \"\""), true));
            end = command.end();
        }
        parts.add(new AdvicePart(advice.substring(end), false));
        return parts;
    }
}
