package haizea.server.api.answers;

import static haizea.slottable.Interval.NEVER;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import haizea.core.scheduling.Forecaster;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

public record Availability(
        Timestamp from,

        @JsonPropertyDescription("Null if nothing bounds it.") @Nullable
        Long longestSeconds,

        List<Opening> starts) {
    public record Opening(
            Timestamp start,

            @JsonPropertyDescription("Null if nothing bounds it.") @Nullable
            Long longestSeconds,

            boolean preempts) {}

    public static Availability of(long from, long longestSeconds, List<Forecaster.Opening> openings, ZoneId zone) {
        return new Availability(
                Timestamp.of(from, zone),
                bounded(longestSeconds),
                openings.stream()
                        .map(opening -> new Opening(
                                Timestamp.of(opening.start(), zone),
                                bounded(opening.longestSeconds()),
                                opening.preempts()))
                        .toList());
    }

    private static @Nullable Long bounded(long seconds) {
        return seconds == NEVER ? null : Long.valueOf(seconds);
    }
}
