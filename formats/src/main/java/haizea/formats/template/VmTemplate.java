package haizea.formats.template;

import static java.util.Objects.requireNonNull;

import haizea.formats.text.InputException;
import haizea.formats.text.Place;
import haizea.formats.text.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A template file: {@code NAME = VALUE} or {@code NAME = [ KEY = VALUE, ... ]}, with {@code #} comments. Names are in
 * any letter case, and a quoted value may span lines.
 */
public final class VmTemplate {
    private static final Pattern SPACE = Pattern.compile("(?:\\s++|#[^\\r\\n]*+)*+");
    private static final Pattern NAME = Pattern.compile("([\\w-]++)[ \\t]*+=[ \\t]*+");
    private static final Pattern BARE = Pattern.compile("[^\\s,\\[\\]#\"]*+");

    /** A plain attribute has its value under the empty key. */
    public record Attribute(String name, Map<String, String> values, Place place) {
        public String text() {
            return values.getOrDefault("", "");
        }
    }

    private final String source;
    private final String text;
    private final List<Attribute> attributes = new ArrayList<>();
    private int at;
    private int line = 1;

    public VmTemplate(String source, String text) {
        this.source = source;
        this.text = text.replace("\r\n", "\n").replace('\r', '\n');
        for (take(SPACE); at < this.text.length(); take(SPACE)) {
            Place place = new Place(source, line);
            String name = name();
            attributes.add(new Attribute(name, takes('[') ? vector() : Map.of("", value()), place));
        }
    }

    public List<Attribute> attributes() {
        return List.copyOf(attributes);
    }

    /** The first of that name. */
    public Optional<Attribute> find(String name) {
        return all(name).stream().findFirst();
    }

    public List<Attribute> all(String name) {
        return attributes.stream()
                .filter(attribute -> attribute.name.equals(name))
                .toList();
    }

    private Map<String, String> vector() {
        Map<String, String> values = new LinkedHashMap<>();
        for (take(SPACE); !takes(']'); take(SPACE)) {
            String key = name();
            if (values.put(key, value()) != null) {
                throw problem(key + " is given twice");
            }
            take(SPACE);
            if (!takes(',') && !text.startsWith("]", at)) {
                throw expected("a comma or ]");
            }
        }
        return values;
    }

    private String name() {
        Matcher name = take(NAME);
        if (name == null) {
            throw expected("NAME = VALUE");
        }
        return name.group(1).toUpperCase(Locale.ROOT);
    }

    private String value() {
        if (!takes('"')) {
            return requireNonNull(take(BARE)).group();
        }
        int end = at;
        while (end < text.length() && text.charAt(end) != '"') {
            end += text.startsWith("\\\"", end) ? 2 : 1;
        }
        if (end >= text.length()) {
            throw problem("a quote is never closed");
        }
        String value = text.substring(at, end).replace("\\\"", "\"");
        moveTo(end + 1);
        return value;
    }

    private boolean takes(char wanted) {
        boolean found = at < text.length() && text.charAt(at) == wanted;
        at += found ? 1 : 0;
        return found;
    }

    private @Nullable Matcher take(Pattern pattern) {
        Matcher matcher = pattern.matcher(text).region(at, text.length());
        if (!matcher.lookingAt()) {
            return null;
        }
        moveTo(matcher.end());
        return matcher;
    }

    private void moveTo(int end) {
        for (; at < end; at++) {
            line += text.charAt(at) == '\n' ? 1 : 0;
        }
    }

    private InputException expected(String what) {
        return problem("expected " + what + ", not "
                + text.substring(at).lines().findFirst().map(Words::quote).orElse("the file's end"));
    }

    private InputException problem(String problem) {
        return new InputException(new Place(source, line), problem);
    }
}
