package dev.drover.reconciler.engine.openshift;

import dev.drover.model.secret.Secrets;
import dev.drover.model.text.Text;
import java.util.regex.Pattern;

/** Makes a message of the MCO's fit for a commit status, which more people can read than the cluster. */
public final class McoMessages {
    private static final int LONGEST = 400;
    private static final Pattern DATA_URL = Pattern.compile("data:[^,\\s]*,\\S*");

    private McoMessages() {}

    static String of(String message) {
        String line = DATA_URL.matcher(Text.oneLine(message, Integer.MAX_VALUE)).replaceAll(Secrets.HIDDEN);
        return Secrets.in(line)
                .map(kind -> "(the message holds " + kind + "; read it in the cluster)")
                .orElseGet(() -> Text.oneLine(Secrets.maskMessage(line), LONGEST));
    }

    /** A daemon's report of drift can quote the file, so only its first line is shown. */
    public static String ofNode(String reason) {
        return of(reason.lines().findFirst().orElse("no reason given"));
    }
}
