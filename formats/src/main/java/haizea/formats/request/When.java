package haizea.formats.request;

import haizea.formats.text.Times;
import haizea.formats.text.WallClockTimes;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A time in a request, which may not be an instant yet: only the server knows when it arrives, and in what zone.
 *
 * @param seconds what they count from depends on the kind
 */
public record When(Kind kind, long seconds) {
    public static final When BEST_EFFORT = new When(Kind.BEST_EFFORT, 0);
    public static final When NOW = new When(Kind.NOW, 0);

    private static final String WITH_OFFSET = "(?i)(.*:\\d\\d(?:[.,]\\d*)?)\\s*(Z|UTC|[+-]\\d\\d(?::?\\d\\d)?)";

    public enum Kind {
        /** Whenever there is room. */
        BEST_EFFORT,
        NOW,
        /** From the request's arrival. */
        RELATIVE,
        /** From the scheduler's zero, which for a server is 1970. */
        ABSOLUTE,
        /** From 1970 by the wall clock of a zone that is not known yet. */
        LOCAL
    }

    public static When after(long seconds) {
        return new When(Kind.RELATIVE, seconds);
    }

    public static When at(long instant) {
        return new When(Kind.ABSOLUTE, instant);
    }

    /** {@code best_effort}, {@code now}, or a {@link #time}. */
    public static When start(String written) {
        String word = written.strip().replace('-', '_').replace(' ', '_');
        return word.equalsIgnoreCase("best_effort") ? BEST_EFFORT : nowOrTime(written);
    }

    public static When nowOrTime(String written) {
        return written.strip().equalsIgnoreCase("now") ? NOW : time(written);
    }

    /** {@code +} and a duration, or a date and time with or without an offset. */
    public static When time(String written) {
        String text = written.strip();
        if (text.startsWith("+")) {
            return after(WallClockTimes.duration(text.substring(1)));
        }
        Matcher withOffset = Pattern.compile(WITH_OFFSET).matcher(text);
        return withOffset.matches()
                ? at(Times.dateTime(withOffset.group(1)).toEpochSecond(offset(withOffset.group(2))))
                : new When(Kind.LOCAL, Times.dateTime(text).toEpochSecond(ZoneOffset.UTC));
    }

    private static ZoneOffset offset(String text) {
        try {
            return Character.isLetter(text.charAt(0)) ? ZoneOffset.UTC : ZoneOffset.of(text);
        } catch (DateTimeException e) {
            throw new IllegalArgumentException("expected an offset from -18:00 to +18:00", e);
        }
    }

    /** Makes a local time absolute. One that daylight saving skips or repeats is refused. */
    public When in(ZoneId zone) {
        if (kind != Kind.LOCAL) {
            return this;
        }
        LocalDateTime local = WallClockTimes.local(seconds, ZoneOffset.UTC);
        List<ZoneOffset> offsets = zone.getRules().getValidOffsets(local);
        if (offsets.isEmpty()) {
            throw new IllegalArgumentException(
                    "the clocks in " + zone + " skip that time; give another, or add an offset");
        }
        if (offsets.size() > 1) {
            throw new IllegalArgumentException("that time is ambiguous: daylight saving makes it come twice in " + zone
                    + "; add " + offsets.get(0) + " or " + offsets.get(1));
        }
        return at(local.toEpochSecond(offsets.get(0)));
    }

    /** Whether it names a time, as the start of a reservation does. */
    public boolean isExact() {
        return kind != Kind.BEST_EFFORT && kind != Kind.NOW;
    }

    public long instant(long arrival) {
        return switch (kind) {
            case BEST_EFFORT, NOW, RELATIVE -> arrival + seconds;
            case ABSOLUTE -> seconds;
            case LOCAL -> throw new IllegalStateException(this + " has no zone yet");
        };
    }

    /** As {@link #start} reads it. */
    @Override
    public String toString() {
        return switch (kind) {
            case BEST_EFFORT -> "best_effort";
            case NOW -> "now";
            case RELATIVE -> "+" + Times.formatSpan(seconds);
            case ABSOLUTE -> WallClockTimes.withOffset(seconds, ZoneOffset.UTC);
            case LOCAL -> Times.format(WallClockTimes.local(seconds, ZoneOffset.UTC));
        };
    }
}
