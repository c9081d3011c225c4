package haizea.formats.template;

import static java.util.Objects.requireNonNull;

import haizea.core.lease.Nodes;
import haizea.formats.request.LeaseSpec;
import haizea.formats.request.When;
import haizea.formats.text.Values;
import haizea.formats.text.WallClockTimes;
import haizea.formats.text.Words;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What {@code HAIZEA = [ ... ]} asks for. A mistake in it is an {@link IllegalArgumentException} that names the key.
 * It says nothing of the VM itself, so its reader goes on filling the builder that {@link #lease} gives.
 */
public final class HaizeaAttribute {
    public static final String NAME = "HAIZEA";

    private static final String DURATION = "duration";
    private static final String GROUP = "group";
    private static final String GROUP_SIZE = "group_size";
    private static final int LONGEST_VALUE = 256;

    /** What a VM without the attribute gets. */
    private static final Map<String, String> ABSENT = Map.of("start", "now", DURATION, "unlimited");

    private static final SortedMap<String, BiFunction<LeaseSpec.Builder, String, LeaseSpec.Builder>> LEASE_KEYS =
            new TreeMap<>(Map.of(
                    "start",
                    (lease, text) -> lease.start(When.start(text)),
                    DURATION,
                    (lease, text) -> lease.seconds(WallClockTimes.leaseDuration(text)),
                    "preemptible",
                    (lease, text) -> lease.preemptible(Values.yesOrNo(text)),
                    "deadline",
                    (lease, text) -> lease.deadline(When.time(text))));

    private final Map<String, String> values = new HashMap<>();
    private final ZoneId zone;
    private final LeaseSpec asked;
    private final String group;
    private final int groupSize;

    /**
     * @param written each HAIZEA of one template, if any, with its keys in any letter case
     * @param zone of its local times
     */
    public HaizeaAttribute(List<Map<String, String>> written, ZoneId zone) {
        if (written.stream().distinct().count() > 1) {
            throw new IllegalArgumentException(NAME + " is given more than once");
        }
        this.zone = zone;
        (written.isEmpty() ? ABSENT : written.get(0)).forEach(this::take);
        if (!values.containsKey(DURATION)) {
            throw new IllegalArgumentException(NAME + " needs a duration, such as \"01:00:00\" or \"unlimited\"");
        }
        asked = lease().build();
        group = values.getOrDefault(GROUP, "");
        groupSize = values.containsKey(GROUP_SIZE)
                ? read(GROUP_SIZE, text -> (int) Values.whole(text, 1, Nodes.MAX_COUNT))
                : 0;
    }

    private void take(String key, String value) {
        if (key.isEmpty()) {
            throw new IllegalArgumentException("expected HAIZEA = [ start = ..., duration = ... ]");
        }
        String name = key.toLowerCase(Locale.ROOT).replace('-', '_');
        List<String> known = Stream.concat(LEASE_KEYS.keySet().stream(), Stream.of(GROUP, GROUP_SIZE))
                .toList();
        if (!known.contains(name)) {
            throw new IllegalArgumentException(
                    NAME + " has the unknown key " + Words.quote(name) + Words.suggestion(name, known));
        }
        if (value.strip().length() > LONGEST_VALUE) {
            throw badValue(name, value, "the limit is " + LONGEST_VALUE + " characters");
        }
        if (!value.isBlank()) {
            values.put(name, value.strip());
        }
    }

    public LeaseSpec.Builder lease() {
        LeaseSpec.Builder lease = LeaseSpec.builder().zone(zone);
        LEASE_KEYS.forEach((key, setter) -> {
            if (values.containsKey(key)) {
                read(key, text -> setter.apply(lease, text));
            }
        });
        return lease;
    }

    /** Empty if it names none. */
    public String group() {
        return group;
    }

    /** 0 if it is not given. */
    public int groupSize() {
        return groupSize;
    }

    /** Whether both ask for the same, however they spell it. */
    public boolean agreesWith(HaizeaAttribute other) {
        return asked.equals(other.asked) && group.equals(other.group) && groupSize == other.groupSize;
    }

    private <T> T read(String key, Function<String, T> parser) {
        String text = requireNonNull(values.get(key));
        try {
            return parser.apply(text);
        } catch (IllegalArgumentException e) {
            throw badValue(key, text, e.getMessage());
        }
    }

    private static IllegalArgumentException badValue(String key, String text, @Nullable String problem) {
        return new IllegalArgumentException(NAME + " has " + key + " = " + Words.quote(text) + ": " + problem);
    }
}
