package haizea.formats.text;

import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Times as a person or a client gives them to a running server. Instants are seconds since 1970. */
public final class WallClockTimes {
    /** What Haizea's clients send for a lease without an end: 36,500 days. */
    public static final long UNLIMITED = 36_500L * 86_400;

    private static final Pattern OFFSET =
            Pattern.compile("(.*:\\d\\d(?:[.,]\\d*)?)\\s*(Z|UTC|[+-]\\d\\d(?::?\\d\\d)?)", Pattern.CASE_INSENSITIVE);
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

    /** {@code +} and a duration from now, or a date and time that is in the zone unless it has an offset. */
    public static long instant(String written, long now, ZoneId zone) {
        String text = written.strip();
        if (text.startsWith("+")) {
            return now + duration(text.substring(1));
        }
        Matcher withOffset = OFFSET.matcher(text);
        if (withOffset.matches()) {
            return Times.dateTime(withOffset.group(1)).toEpochSecond(offset(withOffset.group(2)));
        }
        LocalDateTime local = Times.dateTime(text);
        List<ZoneOffset> offsets = zone.getRules().getValidOffsets(local);
        if (offsets.isEmpty()) {
            throw new IllegalArgumentException(
                    "the clocks in " + zone + " skip that time; give another, or add an offset");
        }
        if (offsets.size() > 1) {
            throw new IllegalArgumentException("that time is ambiguous: daylight saving makes it come twice in " + zone
                    + "; add " + offsets.get(0) + " or " + offsets.get(1));
        }
        return local.toEpochSecond(offsets.get(0));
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

    private static ZoneOffset offset(String text) {
        try {
            return Character.isLetter(text.charAt(0)) ? ZoneOffset.UTC : ZoneOffset.of(text);
        } catch (DateTimeException e) {
            throw new IllegalArgumentException("expected an offset from -18:00 to +18:00", e);
        }
    }
}
