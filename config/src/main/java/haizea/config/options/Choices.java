package haizea.config.options;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import haizea.config.ini.Type;
import haizea.formats.text.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** The words that an option takes, in any letter case. */
final class Choices<T> {
    private static final String OR_CLASS = ", or a [class](extending.md)";

    private final List<String> listed = new ArrayList<>();
    private final Map<String, T> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** Each constant under its name in lower case, with hyphens. */
    static <E extends Enum<E>> Choices<E> of(E[] constants) {
        Choices<E> choices = new Choices<>();
        for (E constant : constants) {
            choices.add(constant.name().toLowerCase(Locale.ROOT).replace('_', '-'), constant);
        }
        return choices;
    }

    Choices<T> add(String word, T value) {
        listed.add(word);
        values.put(word, value);
        return this;
    }

    /** Another spelling of a word. One of Haizea's own classes is given without its package. */
    Choices<T> alias(String alias, String word) {
        values.put(alias, requireNonNull(values.get(word)));
        return this;
    }

    Type<T> one() {
        return new Type<>(String.join(", ", listed), text -> parse(text, ""));
    }

    Type<Pluggable<T>> oneOrClass() {
        return new Type<>(String.join(", ", listed) + OR_CLASS, this::parseOrClass);
    }

    Type<List<Pluggable<T>>> severalOrClasses() {
        return new Type<>("any of " + String.join(", ", listed) + OR_CLASS, text -> {
            Map<Object, Pluggable<T>> chosen = new LinkedHashMap<>();
            for (String word : words(text)) {
                Pluggable<T> one = parseOrClass(word);
                chosen.put(requireNonNullElse(one.builtIn(), word), one);
            }
            return List.copyOf(chosen.values());
        });
    }

    /** Blanks and commas part them, but not between a class's parentheses. */
    private static List<String> words(String text) {
        List<String> words = new ArrayList<>();
        boolean inside = false;
        int start = 0;
        for (int at = 0; at <= text.length(); at++) {
            char next = at < text.length() ? text.charAt(at) : ' ';
            inside = at < text.length() && (next == '(' || (inside && next != ')'));
            if (!inside && (next == ',' || next <= ' ')) {
                if (at > start) {
                    words.add(text.substring(start, at));
                }
                start = at + 1;
            }
        }
        return words;
    }

    private Pluggable<T> parseOrClass(String text) {
        return Pluggable.namesClass(text)
                ? Pluggable.ofClass(text)
                : Pluggable.of(parse(text, ", or a class with its package"));
    }

    private T parse(String text, String others) {
        String word = text.startsWith("haizea.") ? text.substring(text.lastIndexOf('.') + 1) : text;
        T value = values.get(word);
        if (value == null) {
            throw new IllegalArgumentException(
                    "expected one of " + String.join(", ", listed) + others + Words.suggestion(word, listed));
        }
        return value;
    }
}
