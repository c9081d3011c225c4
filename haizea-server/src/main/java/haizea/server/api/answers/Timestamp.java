package haizea.server.api.answers;

import static haizea.slottable.Interval.NEVER;

import com.fasterxml.jackson.annotation.JsonValue;
import haizea.formats.text.WallClockTimes;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** An instant with the server's offset, such as {@code 2027-03-01T14:00:00+01:00}. */
public record Timestamp(@JsonValue String text) {
    public static Timestamp of(long instant, ZoneId zone) {
        return new Timestamp(WallClockTimes.withOffset(instant, zone));
    }

    static @Nullable Timestamp unlessNever(long instant, ZoneId zone) {
        return instant == NEVER ? null : of(instant, zone);
    }
}
