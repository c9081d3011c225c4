package haizea.config.options;

import static java.util.Objects.requireNonNull;

import haizea.config.Words;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The words that an option takes, in any letter case. */
final class Choices<T> {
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
        return new Type<>(String.join(", ", listed), this::parse);
    }

    Type<List<T>> several() {
        return new Type<>("any of " + String.join(", ", listed), text -> {
            Set<T> chosen = new LinkedHashSet<>();
            for (String word :
                    text.replace(',', ' ').replace('\n', ' ').replace('\t', ' ').split(" ", -1)) {
                if (!word.isEmpty()) {
                    chosen.add(parse(word));
                }
            }
            return List.copyOf(chosen);
        });
    }

    private T parse(String text) {
        String word = text.startsWith("haizea.") ? text.substring(text.lastIndexOf('.') + 1) : text;
        T value = values.get(word);
        if (value != null) {
            return value;
        }

        throw new IllegalArgumentException(
                (text.matches("\\w+(\\.\\w+)+") ? "this version cannot load your own classes yet; " : "")
                        + "expected one of " + String.join(", ", listed) + Words.suggestion(word, listed));
    }
}
