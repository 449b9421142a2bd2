package dev.drover.model.kind;

import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A Job that runs for each node that an update drains.
 *
 * @param cronJob the suspended CronJob in {@value #NAMESPACE} that is its template
 * @param timeout zero for no limit but the pool's progress deadline
 */
public record Hook(String name, Point when, String cronJob, Duration timeout) {
    public static final String NAMESPACE = "drover-hooks";
    public static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(10);

    /** In the order in which an update passes them. */
    public enum Point {
        BEFORE_DRAIN("BeforeDrain"),
        AFTER_DRAIN("AfterDrain"),
        AFTER_UPDATE("AfterUpdate");

        private final String label;

        Point(String label) {
            this.label = label;
        }

        public static Optional<Point> named(String label) {
            return Stream.of(values())
                    .filter(point -> point.label.equals(label))
                    .findFirst();
        }

        @Override
        public String toString() {
            return label;
        }
    }
}
