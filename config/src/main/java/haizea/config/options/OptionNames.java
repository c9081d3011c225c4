package haizea.config.options;

import static java.util.Objects.requireNonNull;

import haizea.config.ini.IniFile;
import haizea.config.ini.Option;
import haizea.formats.text.ConfigurationException;
import haizea.formats.text.Place;
import haizea.formats.text.Words;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;

/** Matches the names in a file with the declared options. A name that matches none is refused, never ignored. */
final class OptionNames {
    /** Names from Haizea's manual that Haizea itself no longer reads. */
    private static final Map<String, List<String>> RENAMED = Map.of(
            "lease-deployment", List.of("lease-preparation"),
            "suspendresume-rate", List.of("suspend-rate", "resume-rate"));

    private static final Map<String, String> DROPPED =
            Map.of("imagefile", "annotationfile", "basedatadir", "datafile, or datadir in [multi]");

    private final IniFile ini;
    private final Consumer<String> warnings;
    private final Map<String, Option<?>> options = new LinkedHashMap<>();
    private final Map<String, Option<?>> byFullName = new HashMap<>();
    private final Set<String> subsections = new LinkedHashSet<>();
    private final Set<String> sections = new LinkedHashSet<>();
    private final Map<String, IniFile.Entry> matched = new HashMap<>();

    OptionNames(IniFile ini, Consumer<String> warnings) {
        this.ini = ini;
        this.warnings = warnings;
        for (Option<?> option : Options.all()) {
            options.putIfAbsent(option.name(), option);
            byFullName.put(option.fullName(), option);
            sections.add(option.section());
        }
    }

    /** The entry that sets each option, by the option's full name. */
    Map<String, IniFile.Entry> matched() {
        return matched;
    }

    Set<String> subsections() {
        return subsections;
    }

    private void matchLimits(String section, Place place, Collection<IniFile.Entry> entries) {
        Matcher parts = LimitOptions.SUBSECTION.matcher(section);
        if (!parts.matches()) {
            throw new ConfigurationException(
                    place, "expected [limits], [limits user NAME] or [limits group NAME], not " + Words.quote(section));
        }
        String subsection = parts.group(1) + " " + parts.group(2);
        List<String> known =
                LimitOptions.SECTION.options().stream().map(Option::name).toList();
        subsections.add(subsection);
        for (IniFile.Entry entry : entries) {
            if (!known.contains(entry.name())) {
                throw new ConfigurationException(
                        entry.place(),
                        "unknown limit " + Words.quote(entry.name()) + Words.suggestion(entry.name(), known));
            }
            matched.put(requireNonNull(options.get(entry.name())).in(subsection).fullName(), entry);
        }
    }

    /** Matches the entries under one header as those of the named section. */
    void matchSection(String header, String name) {
        Place place = requireNonNull(ini.sections().get(header));
        Collection<IniFile.Entry> entries = ini.entries(header).values();
        if (name.startsWith("limits") && !sections.contains(name)) {
            matchLimits(name, place, entries);
            return;
        }
        if (name.equals("multi") || name.equals("vary") || name.startsWith("common:")) {
            throw new ConfigurationException(
                    place, "[" + name + "] makes this a multi-configuration; run it with haizea-sweep");
        }
        if (!sections.contains(name)) {
            throw new ConfigurationException(
                    place, "unknown section " + Words.quote(name) + Words.suggestion(name, sections));
        }
        for (IniFile.Entry entry : entries) {
            match(entry, name);
        }
    }

    void match(IniFile.Entry entry, String section) {
        String name = entry.name();
        Option<?> option = byFullName.getOrDefault(section + "." + name, options.get(name));
        if (option != null && option.section().equals(section)) {
            matched.put(option.fullName(), entry);
        } else if (option != null) {
            if (!section.equals(IniFile.DEFAULTS)) {
                warnings.accept(entry.place() + ": " + name + " belongs in [" + option.section() + "]");
            }
            matched.putIfAbsent(option.fullName(), entry);
        } else if (RENAMED.containsKey(name)) {
            warnings.accept(entry.place() + ": " + name + " is now called " + String.join(" and ", RENAMED.get(name)));
            RENAMED.get(name)
                    .forEach(today -> matched.putIfAbsent(
                            requireNonNull(options.get(today)).fullName(), entry));
        } else if (DROPPED.containsKey(name)) {
            warnings.accept(
                    entry.place() + ": " + name + " is ignored, as in Haizea; today's option is " + DROPPED.get(name));
        } else if (!ini.isSubstituted(name)) {
            throw new ConfigurationException(
                    entry.place(), "unknown option " + Words.quote(name) + Words.suggestion(name, options.keySet()));
        }
    }
}
