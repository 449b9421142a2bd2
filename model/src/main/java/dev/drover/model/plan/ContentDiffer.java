package dev.drover.model.plan;

import com.github.difflib.DiffUtils;
import com.github.difflib.UnifiedDiffUtils;
import com.github.difflib.algorithm.myers.MyersDiffWithLinearSpace;
import com.github.difflib.patch.ChangeDelta;
import com.github.difflib.patch.Chunk;
import com.github.difflib.patch.Patch;
import dev.drover.model.change.Difference;
import dev.drover.model.effect.Content;
import dev.drover.model.effect.PathEntry;
import dev.drover.model.secret.Secrets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes the unified diffs of one plan: never of a secret, and within one allowance of text and of work. */
final class ContentDiffer {
    private static final int FILE_BYTES = 1 << 20;
    private static final int CONTEXT_LINES = 3;
    private static final int READABLE_BY_OTHERS = 0004;

    private final ContentVisibility visibility;
    private long bytesLeft = 16L * FILE_BYTES;
    private long linesLeft = 500_000;
    private long comparisonsLeft = 200_000_000;

    /** The note says why some or all of the content is not shown. */
    record Diff(List<String> lines, Optional<String> note) {
        static Diff hidden(String why) {
            return new Diff(List.of(), Optional.of("content not shown: " + why));
        }
    }

    ContentDiffer(ContentVisibility visibility) {
        this.visibility = visibility;
    }

    /** A mode that keeps a file from other users, before the change or after it, is its author's word that it is secret. */
    Diff diff(Difference.OfPath change) {
        Optional<Content> before = file(change.before()).map(PathEntry.File::content);
        Optional<Content> after = file(change.after()).map(PathEntry.File::content);
        if (!before.equals(after)
                && Stream.concat(before.stream(), after.stream())
                        .anyMatch(content -> content.secret().isPresent())) {
            return new Diff(
                    List.of(),
                    Optional.of("content: "
                            + Stream.concat(before.stream(), after.stream())
                                    .map(ContentDiffer::origin)
                                    .collect(Collectors.joining(" -> "))));
        }
        boolean restricted = Stream.concat(file(change.before()).stream(), file(change.after()).stream())
                .anyMatch(file -> (file.mode() & READABLE_BY_OTHERS) == 0);
        return restricted && visibility.hidesSecrets() && !before.equals(after)
                ? Diff.hidden("its mode keeps it from other users")
                : diff(change.path(), before, after);
    }

    /** What a Secret replaces, or is replaced by, is most likely secret too. */
    private static String origin(Content content) {
        return content.secret().map(secret -> secret.reference().url()).orElse("(not shown)");
    }

    private static Optional<PathEntry.File> file(Optional<PathEntry> entry) {
        return entry.filter(PathEntry.File.class::isInstance).map(PathEntry.File.class::cast);
    }

    Diff diff(String path, Optional<Content> before, Optional<Content> after) {
        if (before.equals(after)) {
            return new Diff(List.of(), Optional.empty());
        }
        Optional<Content> old = before.filter(visibility::allows);
        Optional<Content> now = after.filter(visibility::allows);
        Diff diff = diffOfVisible(path, old, now);
        if (old.equals(before) && now.equals(after)) {
            return diff;
        }
        return new Diff(
                diff.lines(),
                Optional.of("the " + (old.equals(before) ? "new" : "old") + " content is not from Git, and is not shown"
                        + diff.note().map(note -> "; " + note).orElse("")));
    }

    private Diff diffOfVisible(String path, Optional<Content> before, Optional<Content> after) {
        Content old = before.orElse(Content.EMPTY);
        Content now = after.orElse(Content.EMPTY);
        String sizes = " (" + old + " -> " + now + ")";
        if (Math.max(old.size(), now.size()) > FILE_BYTES) {
            return Diff.hidden("too large" + sizes);
        }
        bytesLeft -= old.size() + now.size();
        if (bytesLeft < 0 || linesLeft < 0) {
            return Diff.hidden("the plan is too large" + sizes);
        }
        Optional<String> secret = Secrets.in(path, old).or(() -> Secrets.in(path, now));
        if (secret.isPresent() && visibility.hidesSecrets()) {
            return Diff.hidden("it holds " + secret.get());
        }
        if (!isText(old) || !isText(now)) {
            return Diff.hidden("binary" + sizes);
        }
        List<String> oldLines = lines(old);
        List<String> newLines = lines(now);
        linesLeft -= oldLines.size() + newLines.size();
        if (linesLeft < 0) {
            return Diff.hidden("the plan is too large" + sizes);
        }
        List<String> unified = UnifiedDiffUtils.generateUnifiedDiff(
                before.isPresent() ? path : "/dev/null",
                after.isPresent() ? path : "/dev/null",
                oldLines,
                patch(oldLines, newLines),
                CONTEXT_LINES);
        return new Diff(
                removalsFirst(unified).stream()
                        .flatMap(line -> Arrays.stream(line.split("\n", -1)))
                        .map(this::masked)
                        .toList(),
                Optional.empty());
    }

    /** The shortest diff can cost the product of the two lengths. Past the allowance, one file simply replaces the other. */
    private Patch<String> patch(List<String> before, List<String> after) {
        long cost = (long) before.size() * after.size();
        if (cost > 0 && cost <= comparisonsLeft) {
            comparisonsLeft -= cost;
            return DiffUtils.diff(before, after, new MyersDiffWithLinearSpace<>());
        }
        Patch<String> whole = new Patch<>();
        if (!before.equals(after)) {
            whole.addDelta(new ChangeDelta<>(new Chunk<>(0, before), new Chunk<>(0, after)));
        }
        return whole;
    }

    /** The linear-space algorithm may put a line's replacement before it, which no other diff does. */
    private static List<String> removalsFirst(List<String> unified) {
        List<String> ordered = new ArrayList<>();
        List<String> additions = new ArrayList<>();
        for (String line : unified) {
            if (!line.startsWith("+") && !line.startsWith("-")) {
                ordered.addAll(additions);
                additions.clear();
            }
            (line.startsWith("+") ? additions : ordered).add(line);
        }
        ordered.addAll(additions);
        return ordered;
    }

    private String masked(String line) {
        return line.charAt(0) + visibility.masked(line.substring(1));
    }

    private static boolean isText(Content content) {
        return content.validText().filter(text -> text.indexOf('\0') < 0).isPresent();
    }

    private static List<String> lines(Content content) {
        List<String> lines = new ArrayList<>(List.of(content.text().split("\n", -1)));
        String last = lines.remove(lines.size() - 1);
        if (!last.isEmpty()) {
            lines.add(last + "\n\\ No newline at end of file");
        }
        return lines;
    }
}
