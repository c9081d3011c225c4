package haizea.formats.template;

import haizea.core.lease.Nodes;
import haizea.formats.text.Values;
import haizea.formats.text.WallClockTimes;
import haizea.formats.text.Words;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What {@code HAIZEA = [ ... ]} asks for. A mistake in it is an {@link IllegalArgumentException} that names the key.
 *
 * @param start {@code best_effort}, {@code now}, or a time as written
 * @param deadline as written, or empty; likewise {@code group}
 * @param groupSize 0 if it is not given
 */
public record HaizeaAttribute(
        String start, long seconds, boolean preemptible, String deadline, String group, int groupSize) {
    public static final String NAME = "HAIZEA";
    public static final String BEST_EFFORT = "best_effort";
    public static final String NOW = "now";

    /** What a VM without the attribute gets. */
    public static final HaizeaAttribute ABSENT = new HaizeaAttribute(NOW, WallClockTimes.UNLIMITED, false, "", "", 0);

    private static final List<String> KEYS =
            List.of("start", "duration", "preemptible", "deadline", "group", "group_size");
    private static final int LONGEST_VALUE = 256;

    /** The keys may be in any letter case. The zone is only for checking the times. */
    public static HaizeaAttribute of(Map<String, String> written, ZoneId zone) {
        Map<String, String> values = new HashMap<>();
        written.forEach((key, value) -> {
            String name = key.toLowerCase(Locale.ROOT).replace('-', '_');
            if (!KEYS.contains(name)) {
                throw new IllegalArgumentException(
                        NAME + " has the unknown key " + Words.quote(name) + Words.suggestion(name, KEYS));
            }
            if (!value.isBlank()) {
                values.put(name, value.strip());
            }
        });
        UnaryOperator<String> time = text -> {
            WallClockTimes.instant(text, 0, zone);
            return text;
        };
        return new HaizeaAttribute(
                read(values, "start", BEST_EFFORT, text -> switch (text.toLowerCase(Locale.ROOT)
                        .replaceAll("[- ]", "_")) {
                    case BEST_EFFORT -> BEST_EFFORT;
                    case NOW -> NOW;
                    default -> time.apply(text);
                }),
                read(values, "duration", null, WallClockTimes::leaseDuration),
                read(values, "preemptible", "no", Values::yesOrNo),
                values.containsKey("deadline") ? read(values, "deadline", null, time) : "",
                read(values, "group", "", text -> text),
                values.containsKey("group_size")
                        ? read(values, "group_size", null, text -> (int) Values.whole(text, 1, Nodes.MAX_COUNT))
                        : 0);
    }

    private static <T> T read(
            Map<String, String> values, String key, @Nullable String byDefault, Function<String, T> parser) {
        String text = values.getOrDefault(key, byDefault);
        if (text == null) {
            throw new IllegalArgumentException(NAME + " needs a " + key + ", such as \"01:00:00\" or \"unlimited\"");
        }
        try {
            if (text.length() > LONGEST_VALUE) {
                throw new IllegalArgumentException("the limit is " + LONGEST_VALUE + " characters");
            }
            return parser.apply(text);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    NAME + " has " + key + " = " + Words.quote(text) + ": " + e.getMessage(), e);
        }
    }

    public boolean hasExactStart() {
        return !start.equals(BEST_EFFORT) && !start.equals(NOW);
    }
}
