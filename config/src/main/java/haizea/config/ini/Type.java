package haizea.config.ini;

import haizea.formats.text.Times;
import haizea.formats.text.Values;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * How an option's value is read.
 *
 * @param description for the manual
 * @param parser throws {@link IllegalArgumentException} with what it expected
 */
public record Type<T>(String description, Function<String, T> parser) {
    /** One that parts a list. After a backslash it is text. */
    private static final String COMMA = "(?<!\\\\),";

    public static final Type<String> TEXT = new Type<>("text", text -> text);
    public static final Type<Path> PATH = new Type<>("path", Values::path);
    public static final Type<List<Path>> PATHS = new Type<>("path, ...", Type::paths);
    public static final Type<Boolean> BOOLEAN = new Type<>("yes or no", Values::yesOrNo);
    public static final Type<Long> SECONDS = new Type<>("seconds", Times::secondsOrSpan);
    public static final Type<LocalDateTime> DATE_TIME = new Type<>("date and time", Times::dateTime);
    public static final Type<Double> RATE = decimal(0.001, 1e9);
    public static final Type<Double> PRICE = decimal(0, 1e12);
    public static final Type<Map<String, String>> PAIRS = new Type<>("name=value, ...", Type::pairs);

    public static final Type<Double> LOAD = new Type<>("share or percent", Type::load);

    public static Type<Long> whole(long least, long most) {
        return new Type<>("whole number", text -> Values.whole(text, least, most));
    }

    public static Type<Double> decimal(double least, double most) {
        return new Type<>("number", text -> Values.decimal(text, least, most));
    }

    /** With spaces or commas between them. */
    public static <T> Type<List<T>> words(String description, Function<String, T> word) {
        return new Type<>(
                description,
                text -> Stream.of(text.strip().split("[,\\s]+", -1)).map(word).toList());
    }

    private static double load(String text) {
        try {
            return text.endsWith("%")
                    ? Values.decimal(text.substring(0, text.length() - 1), 0.1, 1000) / 100
                    : Values.decimal(text, 0.001, 9.999);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("expected a share such as 0.8 or 80%, from 0.1% to 1000%", e);
        }
    }

    private static List<Path> paths(String text) {
        List<Path> paths = new ArrayList<>();
        for (String path : text.split("\n|" + COMMA, -1)) {
            if (!path.isBlank()) {
                paths.add(Values.path(path.strip().replace("\\,", ",")));
            }
        }
        return paths;
    }

    private static Map<String, String> pairs(String text) {
        Map<String, String> pairs = new LinkedHashMap<>();
        for (String pair : text.split(COMMA, -1)) {
            int equals = pair.indexOf('=');
            if (equals > 0) {
                pairs.put(
                        pair.substring(0, equals).strip().replace("\\,", ","),
                        pair.substring(equals + 1).strip().replace("\\,", ","));
            } else if (!pair.isBlank()) {
                throw new IllegalArgumentException("expected name=value pairs with commas between them");
            }
        }
        return pairs;
    }
}
