package haizea.config.ini;

import haizea.formats.io.InputFiles;
import haizea.formats.text.ConfigurationException;
import haizea.formats.text.Place;
import haizea.formats.text.Words;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** A file in the dialect of Python's ConfigParser, with the line of everything in it. Names are in lower case. */
public final class IniFile {
    public static final String DEFAULTS = "default";

    private static final int MAX_CHARACTERS = 1 << 20;
    private static final int MAX_SUBSTITUTION_DEPTH = 10;

    /** One option as written. */
    public record Entry(String section, String name, String value, Place place) {}

    private final Map<String, Map<String, Entry>> sections = new LinkedHashMap<>();
    private final Map<String, Place> headers = new LinkedHashMap<>();
    private final Map<String, String> spellings = new HashMap<>();
    private final Consumer<String> warnings;
    private @Nullable String section;
    private @Nullable Entry last;
    private int lastIndent;
    private final StringBuilder continuation = new StringBuilder();
    private @Nullable Set<String> substituted;

    public IniFile(String source, String text, Consumer<String> warnings) {
        this.warnings = warnings;
        int number = 0;
        for (String line : text.lines().toList()) {
            parse(line.replace('\u00a0', ' '), new Place(source, ++number));
        }
        endValue();
    }

    public static IniFile read(Path file, Consumer<String> warnings) {
        return new IniFile(file.toString(), InputFiles.wholeText(file, "configuration", MAX_CHARACTERS), warnings);
    }

    /** For a value that could not be read: what in this dialect may have made it so, or nothing. */
    public static String hint(String value) {
        return value.contains("\n")
                ? " (an indented line continues the value above it)"
                : value.contains(" #") ? " (a comment after a value begins with ' # ' or ' ;')" : "";
    }

    /** Where each section first begins. */
    public Map<String, Place> sections() {
        return headers;
    }

    /** A section's name in the letter case of its first header. */
    public String spelling(String name) {
        return spellings.getOrDefault(name, name);
    }

    /** A section's own entries, without the defaults. */
    public Map<String, Entry> entries(String name) {
        return sections.getOrDefault(name, Map.of());
    }

    /** Whether any value has {@code %(name)s}. */
    public boolean isSubstituted(String name) {
        if (substituted == null) {
            substituted = sections.values().stream()
                    .flatMap(entries -> entries.values().stream())
                    .flatMap(entry -> Stream.ofNullable(
                            StringUtils.substringsBetween(entry.value.toLowerCase(Locale.ROOT), "%(", ")s")))
                    .flatMap(Stream::of)
                    .collect(Collectors.toSet());
        }
        return substituted.contains(name);
    }

    /** As {@link #expand}, for what is not a list: quotes around the whole of it are dropped. */
    public String expandOne(Entry entry, String inSection) {
        return expand(unquoted(entry), inSection);
    }

    private static Entry unquoted(Entry entry) {
        String value = entry.value;
        return closingQuote(value) == value.length() - 1 && !value.isEmpty()
                ? new Entry(entry.section, entry.name, value.substring(1, value.length() - 1), entry.place)
                : entry;
    }

    private static int closingQuote(String value) {
        return value.startsWith("\"") || value.startsWith("'") ? value.indexOf(value.charAt(0), 1) : -1;
    }

    /** The entry's value with each {@code %(name)s} replaced from a section, or else from the defaults. */
    public String expand(Entry entry, String inSection) {
        StringBuilder result = new StringBuilder();
        expand(entry, inSection, 0, result, new int[1]);
        return result.toString();
    }

    private void expand(Entry entry, String inSection, int depth, StringBuilder result, int[] steps) {
        String value = entry.value;
        int lastClose = value.lastIndexOf(")s");
        for (int at = 0; at < value.length(); at++) {
            if (depth > MAX_SUBSTITUTION_DEPTH || ++steps[0] > MAX_CHARACTERS) {
                throw new ConfigurationException(
                        entry.place, "the %(...)s in " + entry.name + " go round in a circle, or too far");
            }
            int close = at < lastClose && value.startsWith("%(", at) ? value.indexOf(")s", at) : -1;
            if (close < 0) {
                result.append(value.charAt(at));
                at += value.startsWith("%%", at) ? 1 : 0;
                continue;
            }
            String name = value.substring(at + 2, close).toLowerCase(Locale.ROOT);
            Entry source =
                    entries(inSection).getOrDefault(name, entries(DEFAULTS).get(name));
            if (source == null) {
                throw new ConfigurationException(
                        entry.place, Words.quote(name) + " is set neither in [" + inSection + "] nor in [DEFAULT]");
            }
            expand(unquoted(source), inSection, depth + 1, result, steps);
            at = close + 1;
        }
    }

    private void parse(String line, Place place) {
        String text = line.strip();
        if (text.isEmpty() || text.startsWith("#") || text.startsWith(";")) {
            return;
        }
        int indent = line.length() - line.stripLeading().length();
        if (last != null && indent > lastIndent) {
            continuation.append('\n').append(withoutComment(text));
            return;
        }
        endValue();
        if (text.startsWith("[") && text.indexOf(']') > 0) {
            String written = text.substring(1, text.indexOf(']')).strip();
            section = written.toLowerCase(Locale.ROOT);
            spellings.putIfAbsent(section, written);
            headers.putIfAbsent(section, place);
            last = null;
        } else {
            lastIndent = indent;
            parseOption(text, place);
        }
    }

    private void endValue() {
        if (last != null && !continuation.isEmpty()) {
            store(new Entry(last.section, last.name, (last.value + continuation).strip(), last.place));
        }
        continuation.setLength(0);
    }

    private void parseOption(String text, Place place) {
        int separator = text.replace('=', ':').indexOf(':');
        if (separator <= 0) {
            throw new ConfigurationException(place, "expected 'name: value' or '[section]', not " + Words.quote(text));
        }
        if (section == null) {
            throw new ConfigurationException(place, Words.quote(text) + " comes before any [section]");
        }
        String name = text.substring(0, separator).strip().toLowerCase(Locale.ROOT);
        Entry earlier = entries(section).get(name);
        if (earlier != null) {
            warnings.accept(
                    place + ": " + name + " was already set on line " + earlier.place.line() + "; this one counts");
        }
        store(new Entry(section, name, withoutComment(text.substring(separator + 1)), place));
    }

    private void store(Entry entry) {
        sections.computeIfAbsent(entry.section, name -> new LinkedHashMap<>()).put(entry.name, entry);
        last = entry;
    }

    private static String withoutComment(String written) {
        String value = written.replace('\t', ' ') + " ";
        int indent = value.length() - value.stripLeading().length();
        int from = Math.max(0, indent + closingQuote(value.stripLeading()));
        int semicolon = value.indexOf(" ;", from);
        int hash = value.indexOf(" # ", from);
        int comment = semicolon < 0 || hash < 0 ? Math.max(semicolon, hash) : Math.min(semicolon, hash);
        return (comment < 0 ? written : written.substring(0, comment)).strip();
    }
}
