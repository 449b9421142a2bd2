package dev.drover.reconciler.web;

import dev.drover.model.kind.CommitReport;
import dev.drover.model.kind.PoolRollout;
import dev.drover.model.node.PreviewResult;
import dev.drover.reconciler.overview.PoolView;
import dev.drover.reconciler.overview.Stage;
import dev.drover.reconciler.overview.TimelineEntry;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Locale;

/** The colour and the shape in which the page shows a state. Its name is a CSS class and an icon's id. */
public enum Tone {
    GOOD("#17794a", "M5.5 10.5l3 3 6-7"),
    BUSY("#1f5fd6", "M5 6l4 4-4 4M11 6l4 4-4 4"),
    HELD("#945a00", "M7.5 6v8M12.5 6v8"),
    BAD("#c4282d", "M6 6l8 8M14 6l-8 8"),
    IDLE("#667080", "M6 10h8");

    private final String favicon;

    Tone(String colour, String glyph) {
        String svg =
                "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 20 20'><rect width='20' height='20' rx='5' fill='"
                        + colour + "'/><path d='" + glyph
                        + "' fill='none' stroke='#fff' stroke-width='2.4' stroke-linecap='round'/></svg>";
        favicon =
                "data:image/svg+xml;base64," + Base64.getEncoder().encodeToString(svg.getBytes(StandardCharsets.UTF_8));
    }

    public static Tone of(CommitReport.State state) {
        return switch (state) {
            case PENDING -> BUSY;
            case SUCCESS -> GOOD;
            case FAILURE -> BAD;
            case SUPERSEDED -> IDLE;
        };
    }

    public static Tone of(PoolRollout.Phase phase) {
        return switch (phase) {
            case HELD -> HELD;
            case PROGRESSING -> BUSY;
            case SUCCEEDED -> GOOD;
            case FAILED -> BAD;
            case SUPERSEDED -> IDLE;
        };
    }

    public static Tone of(PoolView.State state) {
        return switch (state) {
            case FAILED -> BAD;
            case PAUSED, HELD -> HELD;
            case UPDATING -> BUSY;
            case OUTDATED -> IDLE;
            case UPDATED -> GOOD;
        };
    }

    public static Tone of(Stage stage) {
        return switch (stage) {
            case FAILED -> BAD;
            case UPDATED -> GOOD;
            case SKIPPED -> HELD;
            default -> stage.updating() ? BUSY : IDLE;
        };
    }

    public static Tone of(TimelineEntry.Kind kind) {
        return switch (kind) {
            case SEEN, REQUESTED, SUPERSEDED -> IDLE;
            case STEERED, PAUSED -> HELD;
            case STARTED, RESUMED -> BUSY;
            case SUCCEEDED -> GOOD;
            case FAILED -> BAD;
        };
    }

    public static Tone of(PreviewResult result) {
        return switch (result.outcome()) {
            case REFUSES -> BAD;
            case UNKNOWN -> IDLE;
            case CHANGES -> HELD;
            case MATCHES -> GOOD;
        };
    }

    /** A data URL, so that a tab in the background shows the state too. */
    public String favicon() {
        return favicon;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
