package haizea.formats.text;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Times as a person or a client gives them to a running server. Instants are seconds since 1970. */
public final class WallClockTimes {
    /** What Haizea's clients send for a lease without an end: 36,500 days. */
    public static final long UNLIMITED = 36_500L * 86_400;

    private static final Pattern UNITS =
            Pattern.compile("(?:(\\d{1,9})d)?(?:(\\d{1,9})h)?(?:(\\d{1,9})m(?:in)?)?(?:(\\d{1,9})s)?");

    private WallClockTimes() {}

    /** {@code [D:]HH:MM:SS}, units as in {@code 2h30m}, or {@code unlimited}. */
    public static long duration(String written) {
        String text = written.replace(" ", "").toLowerCase(Locale.ROOT);
        if (text.equals("unlimited")) {
            return UNLIMITED;
        }
        if (text.contains(":")) {
            return Times.span(text);
        }
        Matcher units = UNITS.matcher(text);
        if (text.isEmpty() || !units.matches()) {
            throw new IllegalArgumentException("expected units as in 2h30m or 90s, or hours:minutes:seconds");
        }
        StringJoiner span = new StringJoiner(":");
        for (int group = 1; group <= units.groupCount(); group++) {
            span.add(requireNonNullElse(units.group(group), "0"));
        }
        return Times.span(span.toString());
    }

    /** As {@link #duration}, but not 0. */
    public static long leaseDuration(String written) {
        long seconds = duration(written);
        if (seconds == 0) {
            throw new IllegalArgumentException("a lease lasts at least a second");
        }
        return seconds;
    }

    public static ZoneId zone(String name) {
        return ZoneId.of(ZoneId.getAvailableZoneIds().stream()
                .filter(name.strip()::equalsIgnoreCase)
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("expected a zone such as Europe/Madrid")));
    }

    public static LocalDateTime local(long instant, ZoneId zone) {
        return LocalDateTime.ofInstant(Instant.ofEpochSecond(instant), zone);
    }

    /** Such as {@code 2027-03-01T14:00:00+01:00}. */
    public static String withOffset(long instant, ZoneId zone) {
        return Times.format(local(instant, zone)).replace(' ', 'T')
                + zone.getRules().getOffset(Instant.ofEpochSecond(instant));
    }
}
