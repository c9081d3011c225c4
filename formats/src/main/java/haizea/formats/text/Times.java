package haizea.formats.text;

import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Haizea's spellings of durations and dates. Fractions of a second round up. */
public final class Times {
    /** 100,000 days: more than Haizea's "unlimited", and far from any overflow. */
    public static final long MAX_SECONDS = 8_640_000_000L;

    private static final long[] FIELD_SECONDS = {86_400, 3600, 60, 1};
    private static final String EXPECTED_SPAN = "expected [days:]hours:minutes:seconds, such as 01:30:00";
    private static final String EXPECTED_DATE = "expected year-month-day and time, such as 2006-11-25 13:00:00";

    private Times() {}

    /** {@code [+][D:]HH:MM:SS[.ff]}. */
    public static long span(String written) {
        String text = written.strip();
        long[] fields = new long[FIELD_SECONDS.length];
        int count = 0;
        int at = text.startsWith("+") ? 1 : 0;
        while (true) {
            int end = digitsEnd(text, at);
            if (end == at || end - at > 12 || count == fields.length) {
                throw new IllegalArgumentException(text.startsWith("-") ? "it cannot be negative" : EXPECTED_SPAN);
            }
            fields[count++] = Long.parseLong(text, at, end, 10);
            at = end + 1;
            if (end == text.length() || text.charAt(end) != ':') {
                break;
            }
        }
        if (count < 3) {
            throw new IllegalArgumentException(EXPECTED_SPAN);
        }
        long seconds = fraction(text, at - 1);
        for (int i = 0; i < count; i++) {
            seconds += fields[i] * FIELD_SECONDS[fields.length - count + i];
        }
        if (seconds > MAX_SECONDS) {
            throw new IllegalArgumentException("the limit is " + MAX_SECONDS / FIELD_SECONDS[0] + " days");
        }
        return seconds;
    }

    /** A number of seconds, or a {@link #span}. */
    public static long secondsOrSpan(String text) {
        return text.indexOf(':') >= 0 ? span(text) : (long) Math.ceil(Values.decimal(text, 0, (double) MAX_SECONDS));
    }

    /** {@code YYYY-MM-DD[ HH:MM[:SS[.ff]]]}, also with slashes or a {@code T}. */
    public static LocalDateTime dateTime(String written) {
        Matcher parts = Pattern.compile(
                        "(\\d{4})[-/.](\\d\\d?)[-/.](\\d\\d?)(?:[Tt\\s]+(\\d\\d?):(\\d\\d)(?::(\\d\\d)(.*))?)?")
                .matcher(written.strip());
        if (!parts.matches()) {
            throw new IllegalArgumentException(EXPECTED_DATE);
        }
        int[] fields = new int[6];
        for (int i = 0; i < fields.length; i++) {
            fields[i] = Integer.parseInt(requireNonNullElse(parts.group(i + 1), "0"));
        }
        try {
            return LocalDateTime.of(fields[0], fields[1], fields[2], fields[3], fields[4], fields[5])
                    .plusSeconds(fraction(requireNonNullElse(parts.group(7), ""), 0));
        } catch (DateTimeException | IllegalArgumentException e) {
            throw new IllegalArgumentException(EXPECTED_DATE, e);
        }
    }

    /** {@code [D:]HH:MM:SS}. */
    public static String formatSpan(long seconds) {
        StringBuilder text = new StringBuilder();
        if (seconds >= FIELD_SECONDS[0]) {
            text.append(seconds / FIELD_SECONDS[0]).append(':');
        }
        return appendClock(text, (int) (seconds % FIELD_SECONDS[0])).toString();
    }

    /** {@code YYYY-MM-DD HH:MM:SS}. */
    public static String format(LocalDateTime time) {
        StringBuilder text = new StringBuilder(time.toLocalDate().toString()).append(' ');
        return appendClock(text, time.toLocalTime().toSecondOfDay()).toString();
    }

    private static StringBuilder appendClock(StringBuilder text, int secondOfDay) {
        for (int unit = 3600; unit > 0; unit /= 60) {
            int value = secondOfDay / unit % 60;
            text.append(value < 10 ? "0" : "").append(value).append(unit > 1 ? ":" : "");
        }
        return text;
    }

    /** 1 if the rest of the text is a fraction above zero, 0 if it is zero or absent. */
    private static int fraction(String text, int at) {
        if (at == text.length()) {
            return 0;
        }
        if ((text.charAt(at) != '.' && text.charAt(at) != ',') || digitsEnd(text, at + 1) != text.length()) {
            throw new IllegalArgumentException(EXPECTED_SPAN);
        }
        for (int i = at + 1; i < text.length(); i++) {
            if (text.charAt(i) != '0') {
                return 1;
            }
        }
        return 0;
    }

    private static int digitsEnd(String text, int from) {
        int end = from;
        while (end < text.length() && text.charAt(end) >= '0' && text.charAt(end) <= '9') {
            end++;
        }
        return end;
    }
}
