package dev.drover.daemon.update;

/** What a check of a changed host comes to. */
sealed interface Finding {
    record Passed() implements Finding {}

    record Pending(String reason) implements Finding {}

    record Failed(String cause) implements Finding {}
}
