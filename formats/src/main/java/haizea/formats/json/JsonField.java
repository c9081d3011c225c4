package haizea.formats.json;

import static java.util.Objects.requireNonNull;

import haizea.formats.text.Times;
import haizea.formats.text.Values;
import haizea.formats.text.WallClockTimes;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A named value of a request, declared once for reading it and for the API's description.
 *
 * @param schema in JSON Schema
 * @param reader throws an {@link IllegalArgumentException} that says what is expected
 * @param waivedBy the name of a field that a required one is not needed with
 */
public record JsonField<T>(
        String name,
        Map<String, Object> schema,
        Function<Object, T> reader,
        @Nullable T byDefault,
        boolean isRequired,
        @Nullable String waivedBy) {
    private static <T> JsonField<T> of(String name, String type, String help, Function<Object, T> reader) {
        return new JsonField<>(name, Map.of("type", type, "description", help), reader, null, false, null);
    }

    public static JsonField<String> text(String name, String help) {
        return text(name, help, text -> text);
    }

    public static <T> JsonField<T> text(String name, String help, Function<String, T> parser) {
        return of(name, "string", help, value -> parser.apply(single(value)));
    }

    public static <T> JsonField<T> number(String name, String help, Function<String, T> parser) {
        return text(name, help, parser).with("type", "number");
    }

    public static JsonField<Long> whole(String name, String help, long least, long most) {
        return text(name, help, text -> Values.whole(text, least, most)).between("int64", least, most);
    }

    public static JsonField<Integer> integer(String name, String help, int least, int most) {
        return text(name, help, text -> (int) Values.whole(text, least, most)).between("int32", least, most);
    }

    public static JsonField<Boolean> flag(String name, String help) {
        return text(name, help, Values::yesOrNo).with("type", "boolean");
    }

    public static JsonField<LocalDate> day(String name, String help) {
        return text(name, help, text -> Times.dateTime(text).toLocalDate());
    }
    /** Seconds, or as a user writes a duration. */
    public static long duration(String text) {
        return WallClockTimes.leaseDuration(text.strip().matches("\\d+") ? text.strip() + "s" : text);
    }

    /** A list of text, or one text. */
    public static JsonField<List<String>> texts(String name, String help) {
        return of(
                        name,
                        "array",
                        help,
                        value -> items(value).map(JsonField::single).toList())
                .with("items", Map.of("type", "string"));
    }

    /** An object of amounts, or text such as {@code GPU:1}. */
    public static JsonField<Map<String, Long>> amounts(String name, String help) {
        return of(name, "object", help, JsonField::amounts)
                .with("additionalProperties", Map.of("type", "integer", "format", "int64"));
    }

    /** An object of text. The check is given each name and value. */
    public static JsonField<Map<String, String>> namedTexts(String name, String help, BinaryOperator<String> check) {
        return of(name, "object", help, value -> {
                    Map<String, String> texts = new LinkedHashMap<>();
                    object(value).forEach((key, text) -> texts.put(single(key), check.apply(key, single(text))));
                    return Collections.unmodifiableMap(texts);
                })
                .with("additionalProperties", Map.of("type", "string"));
    }

    /** A list of objects that have these fields. */
    public static <T> JsonField<T> objects(
            String name, String help, String title, List<JsonField<?>> parts, Function<Stream<JsonFields>, T> reader) {
        return of(
                        name,
                        "array",
                        help,
                        value -> reader.apply(items(value).map(item -> new JsonFields(object(item), parts))))
                .with("items", schemaOf(title, parts));
    }

    /** Of an object that has these fields and no others. */
    public static Map<String, Object> schemaOf(String title, List<JsonField<?>> fields) {
        Map<String, Object> properties = new LinkedHashMap<>();
        List<String> required = new ArrayList<>();
        Map<String, Object> schema = new TreeMap<>(Map.of(
                "title",
                title,
                "type",
                "object",
                "additionalProperties",
                false,
                "properties",
                properties,
                "required",
                required));
        for (JsonField<?> field : fields) {
            properties.put(field.name, field.schema);
            if (field.waivedBy != null) {
                schema.put("if", Map.of("required", List.of(field.waivedBy)));
                schema.put("else", Map.of("required", List.of(field.name)));
            } else if (field.isRequired) {
                required.add(field.name);
            }
        }
        return schema;
    }

    /** A query has no objects, so amounts are text there. */
    public Map<String, Object> querySchema() {
        return schema.containsKey("additionalProperties")
                ? Map.of("type", "string", "description", requireNonNull(schema.get("description")))
                : schema;
    }

    public JsonField<T> required() {
        return new JsonField<>(name, schema, reader, null, true, null);
    }

    JsonField<T> requiredUnless(String otherField) {
        return new JsonField<>(name, schema, reader, null, true, otherField);
    }

    public JsonField<T> orElse(T value) {
        return new JsonField<>(name, schema, reader, value, false, null).with("default", value);
    }

    private JsonField<T> between(String format, long least, long most) {
        return with("type", "integer")
                .with("format", format)
                .with("minimum", least)
                .with("maximum", most);
    }

    private JsonField<T> with(String keyword, Object value) {
        Map<String, Object> more = new TreeMap<>(schema);
        more.put(keyword, value);
        return new JsonField<>(name, more, reader, byDefault, isRequired, waivedBy);
    }

    /** Generated clients send an empty list or object for one that was never set. */
    boolean isAbsent(@Nullable Object value) {
        return value == null
                || (value instanceof List<?> list && list.isEmpty() && schema.containsKey("items"))
                || (value instanceof Map<?, ?> map && map.isEmpty() && schema.containsKey("additionalProperties"));
    }

    private static String single(@Nullable Object value) {
        if (value == null || value instanceof Map || value instanceof List) {
            throw new IllegalArgumentException("expected a single value");
        }
        String text = value.toString();
        // The same leases are given out over XML-RPC.
        if (!text.codePoints().allMatch(JsonField::fitsInXml)) {
            throw new IllegalArgumentException("it has a character that XML cannot carry");
        }
        return text;
    }

    private static boolean fitsInXml(int point) {
        return point < ' '
                ? point == '\t' || point == '\n' || point == '\r'
                : Character.getType(point) != Character.SURROGATE && point != 0xFFFE && point != 0xFFFF;
    }

    private static Stream<?> items(Object value) {
        return value instanceof List<?> list ? list.stream() : Stream.of(value);
    }

    @SuppressWarnings("unchecked") // A JSON object's names are text.
    private static Map<String, Object> object(@Nullable Object value) {
        if (value instanceof Map) {
            return (Map<String, Object>) value;
        }
        throw new IllegalArgumentException("expected an object");
    }

    private static Map<String, Long> amounts(Object value) {
        if (!(value instanceof Map)) {
            return Values.amounts(single(value));
        }
        Map<String, Long> amounts = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        object(value)
                .forEach((resource, amount) ->
                        Values.addAmount(amounts, single(resource).strip(), single(amount)));
        return amounts;
    }
}
