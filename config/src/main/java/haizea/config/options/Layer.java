package haizea.config.options;

import haizea.config.ini.IniFile;
import haizea.config.ini.Option;
import haizea.formats.text.ConfigurationException;
import haizea.formats.text.Place;
import haizea.formats.text.Words;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Options whose names have been checked and whose values are still text. One layer can be laid over another. */
public final class Layer {
    public static final Layer EMPTY = new Layer(Map.of(), Set.of());

    private static final String NOTHING = "%(nothing)s";

    /** A value, with its substitutions made. */
    public record Written(String text, Place place) {}

    private final Map<String, Written> byFullName;
    private final Set<String> subsections;

    private Layer(Map<String, Written> byFullName, Set<String> subsections) {
        this.byFullName = byFullName;
        this.subsections = subsections;
    }

    /** All of a plain configuration. */
    public static Layer of(IniFile ini, Consumer<String> warnings) {
        Map<String, String> sections = new LinkedHashMap<>();
        for (String header : ini.sections().keySet()) {
            sections.put(header, header);
        }
        sections.remove(IniFile.DEFAULTS);
        return of(ini, sections, ini.entries(IniFile.DEFAULTS).values(), warnings);
    }

    /**
     * A part of a file.
     *
     * @param sections for each header to read, the section that it stands for
     * @param defaults the entries of {@code [DEFAULT]} to read
     */
    public static Layer of(
            IniFile ini, Map<String, String> sections, Collection<IniFile.Entry> defaults, Consumer<String> warnings) {
        OptionNames names = new OptionNames(ini, warnings);
        for (Map.Entry<String, String> section : sections.entrySet()) {
            names.matchSection(section.getKey(), section.getValue());
        }
        for (IniFile.Entry entry : defaults) {
            names.match(entry, IniFile.DEFAULTS);
        }
        Map<String, Written> values = new TreeMap<>();
        for (Map.Entry<String, IniFile.Entry> match : names.matched().entrySet()) {
            IniFile.Entry entry = match.getValue();
            String scope = entry.section().equals(IniFile.DEFAULTS) ? sectionOf(match.getKey()) : entry.section();
            values.put(match.getKey(), new Written(ini.expandOne(entry, scope), entry.place()));
        }
        return new Layer(values, names.subsections());
    }

    private static String sectionOf(String fullName) {
        return fullName.substring(0, fullName.lastIndexOf('.'));
    }

    /** Empty also for an empty value, which means the default. */
    public Optional<Written> find(Option<?> option) {
        Written written = byFullName.get(option.fullName());
        return written == null || written.text.isEmpty() ? Optional.empty() : Optional.of(written);
    }

    Set<String> subsections() {
        return subsections;
    }

    public Layer with(Layer over) {
        Map<String, Written> values = new TreeMap<>(byFullName);
        values.putAll(over.byFullName);
        Set<String> both = new LinkedHashSet<>(subsections);
        both.addAll(over.subsections);
        return new Layer(values, both);
    }

    public Layer with(Option<?> option, String text, Place place) {
        return with(new Layer(Map.of(option.fullName(), new Written(text, place)), Set.of()));
    }

    /** A configuration file that reads back as this layer. */
    public String toText() {
        StringBuilder text = new StringBuilder();
        String section = "";
        for (Map.Entry<String, Written> entry : byFullName.entrySet()) {
            if (!sectionOf(entry.getKey()).equals(section)) {
                section = sectionOf(entry.getKey());
                text.append("\n[").append(section).append("]\n");
            }
            String name = entry.getKey().substring(section.length() + 1);
            text.append(name)
                    .append(": ")
                    .append(escaped(name, entry.getValue()))
                    .append('\n');
        }
        return (text.indexOf(NOTHING) < 0 ? "" : "\n[DEFAULT]\nnothing:\n") + text;
    }

    private static String escaped(String name, Written value) {
        if (value.text.contains("\r") || value.text.contains("\u00a0") || value.text.matches("(?s).*\n[\\s#].*")) {
            throw new ConfigurationException(
                    value.place, name + " is " + Words.quote(value.text) + ", which a configuration cannot hold");
        }
        // These would begin a comment or a quotation.
        return value.text
                .replace("%", "%%")
                .replaceAll("(?<=^|\\s)[;#]|^[\"']", NOTHING + "$0")
                .replace("\n", "\n  ");
    }
}
