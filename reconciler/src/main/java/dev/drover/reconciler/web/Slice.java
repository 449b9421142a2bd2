package dev.drover.reconciler.web;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One page of a long list.
 *
 * @param number from 1
 */
public record Slice<T>(List<T> items, int number, int pages, int total) {
    static final int SIZE = 50;

    /** A number that is missing or out of range gives the nearest page. */
    static <T> Slice<T> of(List<T> all, @Nullable String wanted) {
        int pages = Math.max(1, (all.size() + SIZE - 1) / SIZE);
        int number = wanted != null && wanted.matches("[1-9]\\d{0,8}") ? Math.min(Integer.parseInt(wanted), pages) : 1;
        return new Slice<>(
                all.subList((number - 1) * SIZE, Math.min(number * SIZE, all.size())), number, pages, all.size());
    }
}
