package haizea.server.api;

import haizea.formats.text.InputException;
import haizea.formats.text.Values;
import haizea.formats.text.WallClockTimes;
import haizea.formats.text.Words;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Named values from a body or a query. An unknown name is refused, so that a mistyped one cannot be ignored. */
final class Fields {
    private final Map<String, Object> values;

    Fields(Map<String, Object> values, List<String> known) {
        this.values = values;
        for (String name : values.keySet()) {
            if (!known.contains(name)) {
                throw new InputException("unknown name " + Words.quote(name) + Words.suggestion(name, known));
            }
        }
    }

    boolean has(String name) {
        return values.get(name) != null;
    }

    <T> Optional<T> find(String name, Function<String, T> parser) {
        Object value = values.get(name);
        if (value instanceof Map || value instanceof List) {
            throw new InputException(name + " must be a single value");
        }
        try {
            return Optional.ofNullable(value).map(String::valueOf).map(parser);
        } catch (IllegalArgumentException e) {
            throw new InputException(name + " is " + Words.quote(String.valueOf(value)) + ": " + e.getMessage());
        }
    }

    <T> T get(String name, Function<String, T> parser) {
        return find(name, parser).orElseThrow(() -> new InputException(name + " is missing"));
    }

    /** A list of text, or one text. */
    List<String> texts(String name) {
        Object value = values.get(name);
        return value instanceof List<?> list
                ? list.stream().map(String::valueOf).toList()
                : text(name).stream().toList();
    }

    /** An object of amounts, or text such as {@code GPU:1}. */
    Map<String, Long> amounts(String name) {
        String text = values.get(name) instanceof Map<?, ?> map
                ? map.entrySet().stream()
                        .map(entry -> entry.getKey() + ":" + entry.getValue())
                        .collect(Collectors.joining(" "))
                : text(name).orElse("");
        return new Fields(Map.of(name, text), List.of(name)).get(name, Values::amounts);
    }

    /** Seconds, or as a user writes a duration. */
    static long duration(String text) {
        return WallClockTimes.leaseDuration(text.strip().matches("\\d+") ? text.strip() + "s" : text);
    }

    Optional<String> text(String name) {
        return find(name, text -> text);
    }

    long whole(String name, long byDefault, long least, long most) {
        return find(name, text -> Values.whole(text, least, most)).orElse(byDefault);
    }

    boolean flag(String name) {
        return find(name, Values::yesOrNo).orElse(false);
    }
}
