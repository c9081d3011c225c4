package haizea.config.plugin;

import haizea.formats.text.Times;
import haizea.formats.text.Values;
import haizea.formats.text.Words;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * What a configuration gives a plug-in, as in {@code example.SizeCap(most-vms=8)}. Its constructor must ask for all
 * that it knows, because any other name is refused.
 */
public final class Parameters {
    private final Map<String, String> given;
    private final Set<String> known = new LinkedHashSet<>();

    public Parameters(Map<String, String> given) {
        this.given = given;
    }

    public String text(String name, String byDefault) {
        return read(name, byDefault, text -> text);
    }

    public long whole(String name, long byDefault) {
        return read(name, byDefault, text -> Values.whole(text, Long.MIN_VALUE, Long.MAX_VALUE));
    }

    public double number(String name, double byDefault) {
        return read(name, byDefault, text -> Values.decimal(text, -1e15, 1e15));
    }

    /** Written as a number, or as {@code [D:]HH:MM:SS}. */
    public long seconds(String name, long byDefault) {
        return read(name, byDefault, Times::secondsOrSpan);
    }

    private <T> T read(String name, T byDefault, Function<String, T> parser) {
        known.add(name);
        String text = given.get(name);
        try {
            return text == null ? byDefault : parser.apply(text);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    name + " is " + Words.quote(String.valueOf(text)) + ": " + e.getMessage(), e);
        }
    }

    void refuseUnknown() {
        for (String name : given.keySet()) {
            if (!known.contains(name)) {
                throw new IllegalArgumentException("it has no parameter " + Words.quote(name)
                        + (known.isEmpty() ? "" : ", only " + String.join(", ", known)));
            }
        }
    }
}
