package haizea.formats.text;

import static java.util.Objects.requireNonNullElse;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.ZonedDateTime;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * When a reservation comes again, by the wall clock of a zone. A time that daylight saving skips moves forward by as
 * much, and one that comes twice is taken the first time.
 *
 * @param weekdays empty if it comes every {@code days} days instead
 */
public record Recurrence(int days, Set<DayOfWeek> weekdays) {
    public static final int MOST_OCCURRENCES = 500;

    private static final Pattern EVERY = Pattern.compile("(?:every)?(\\d{1,3})?(d|days?|w|weeks?)");
    private static final int WEEK = 7;

    public static Recurrence parse(String written) {
        String text = written.strip().toLowerCase(Locale.ROOT);
        Matcher every =
                EVERY.matcher(text.replace("daily", "d").replace("weekly", "w").replace(" ", ""));
        if (every.matches() && !requireNonNullElse(every.group(1), "1").matches("0+")) {
            return new Recurrence(
                    Integer.parseInt(requireNonNullElse(every.group(1), "1"))
                            * (every.group(2).startsWith("w") ? WEEK : 1),
                    Set.of());
        }
        Set<DayOfWeek> weekdays = EnumSet.noneOf(DayOfWeek.class);
        for (String word : text.replace("weekdays", "mon,tue,wed,thu,fri").split("[\\s,]+", -1)) {
            weekdays.add(Stream.of(DayOfWeek.values())
                    .filter(day -> word.length() > 1
                            && day.name().toLowerCase(Locale.ROOT).startsWith(word))
                    .findFirst()
                    .orElseThrow(() -> new IllegalArgumentException(
                            "expected daily, weekly, weekdays, such as 'every 2 weeks', or such as mon,thu")));
        }
        return new Recurrence(1, weekdays);
    }

    /** From the first on, up to so many and up to the last day. */
    public List<Long> starts(ZonedDateTime first, long count, LocalDate lastDay) {
        return Stream.iterate(first.toLocalDate(), day -> !day.isAfter(lastDay), day -> day.plusDays(days))
                .filter(day -> weekdays.isEmpty() || weekdays.contains(day.getDayOfWeek()))
                .limit(count)
                .map(day -> day.equals(first.toLocalDate())
                        ? first
                        : ZonedDateTime.of(day, first.toLocalTime(), first.getZone()))
                .map(ZonedDateTime::toEpochSecond)
                .toList();
    }
}
