package haizea.formats.json;

import static java.util.Objects.requireNonNull;

import haizea.formats.request.When;
import haizea.formats.text.InputException;
import haizea.formats.text.Words;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The values of a body or a query. An unknown name is refused, so that a mistyped one cannot be ignored. */
public final class JsonFields {
    private final Map<String, ?> values;

    public JsonFields(Map<String, ?> values, List<JsonField<?>> declared) {
        this.values = values;
        List<String> known = declared.stream().map(JsonField::name).toList();
        for (String name : values.keySet()) {
            if (!known.contains(name)) {
                throw new InputException("unknown name " + Words.quote(name) + Words.suggestion(name, known));
            }
        }
        for (JsonField<?> field : declared) {
            if (field.isRequired()
                    && !has(field)
                    && (field.waivedBy() == null || values.get(field.waivedBy()) == null)) {
                throw new InputException(field.name() + " is missing");
            }
        }
    }

    public boolean has(JsonField<?> field) {
        return !field.isAbsent(values.get(field.name()));
    }

    /** For a field that is required, or has a default. */
    public <T> T get(JsonField<T> field) {
        return find(field).orElseThrow();
    }

    public boolean isSet(JsonField<Boolean> flag) {
        return find(flag).orElse(false);
    }

    public <T> Optional<T> find(JsonField<T> field) {
        return find(field, value -> value);
    }

    public Optional<Long> instant(JsonField<When> field, long now, ZoneId zone) {
        return find(field, time -> time.in(zone).instant(now));
    }
    /** An {@link IllegalArgumentException} from the next step is reported as the field's mistake too. */
    public <T, R> Optional<R> find(JsonField<T> field, Function<T, R> next) {
        Object value = values.get(field.name());
        try {
            return Optional.ofNullable(has(field) ? field.reader().apply(requireNonNull(value)) : field.byDefault())
                    .map(next);
        } catch (IllegalArgumentException e) {
            throw new InputException(
                    field.name() + " is " + Words.quote(String.valueOf(value)) + ": " + e.getMessage());
        }
    }
}
