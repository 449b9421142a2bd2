package dev.drover.model.kind;

import java.util.List;
import java.util.stream.Stream;

/**
 * How a host says that it needs a reboot.
 *
 * @param files it does while one of these exists
 * @param needsRestarting it does while {@code needs-restarting -r} says so
 */
public record RebootSignals(List<String> files, boolean needsRestarting) {
    public static final RebootSignals NONE = new RebootSignals(List.of(), false);
    public static final String COMMAND = "needs-restarting";

    /** Reads what {@link #names} gives, separated by commas. */
    public static RebootSignals parse(String text) {
        List<String> names = List.of(text.split(",", -1));
        return new RebootSignals(
                names.stream().filter(name -> name.startsWith("/")).toList(), names.contains(COMMAND));
    }

    public RebootSignals plus(RebootSignals other) {
        return new RebootSignals(
                Stream.concat(files.stream(), other.files.stream())
                        .distinct()
                        .sorted()
                        .toList(),
                needsRestarting || other.needsRestarting);
    }

    public List<String> names() {
        return Stream.concat(files.stream(), needsRestarting ? Stream.of(COMMAND) : Stream.empty())
                .toList();
    }

    @Override
    public String toString() {
        return String.join(",", names());
    }
}
