package haizea.formats.records;

import java.util.Optional;

/** The record of the highest number that was given out. */
public record Counter(long last) {
    public static long of(Optional<Counter> stored) {
        return stored.map(Counter::last).orElse(0L);
    }
}
