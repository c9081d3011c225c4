package haizea.server.api;

import haizea.config.InputException;
import haizea.config.Values;
import haizea.config.Words;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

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
