package haizea.config.multi;

import static java.util.Objects.requireNonNull;

import haizea.config.ini.IniFile;
import haizea.config.options.Layer;
import haizea.formats.text.ConfigurationException;
import haizea.formats.text.Words;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/** The {@code [PROFILE:SECTION]}s of a file. A section without a profile is common to all, as is {@code common}'s. */
record Profiles(Layer common, Map<String, Layer> byName) {
    private static final String COMMON = "common";
    private static final Set<String> OTHER_HEADERS =
            Set.of(IniFile.DEFAULTS, MultiSection.HEADER, MultiConfiguration.VARY);

    static Profiles read(IniFile ini, Consumer<String> warnings) {
        Map<String, String> spellings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        spellings.put(COMMON, COMMON);
        Map<String, Map<String, String>> sections = new LinkedHashMap<>();
        for (String header : ini.sections().keySet()) {
            if (OTHER_HEADERS.contains(header)) {
                continue;
            }
            String[] parts = (header.contains(":") ? ini.spelling(header) : COMMON + ":" + header).split(":", 2);
            String profile = spellings.computeIfAbsent(parts[0].strip(), first -> first);
            if (!profile.matches("[^./\\p{Cntrl}][^/\\p{Cntrl}]*")) {
                throw new ConfigurationException(
                        requireNonNull(ini.sections().get(header)),
                        "the profile " + Words.quote(profile)
                                + " names files, so it needs a name without / or a first dot");
            }
            sections.computeIfAbsent(profile, name -> new LinkedHashMap<>())
                    .put(header, parts[1].strip().toLowerCase(Locale.ROOT));
        }
        List<IniFile.Entry> defaults = ini.entries(IniFile.DEFAULTS).values().stream()
                .filter(entry -> !MultiSection.NAMES.contains(entry.name()))
                .toList();
        Layer common = Layer.of(ini, sections.getOrDefault(COMMON, Map.of()), defaults, warnings);
        sections.remove(COMMON);
        Map<String, Layer> byName = new LinkedHashMap<>();
        sections.forEach((name, own) -> byName.put(name, Layer.of(ini, own, List.of(), warnings)));
        return new Profiles(common, byName);
    }

    Axis axis() {
        List<Axis.Point> points = new ArrayList<>();
        byName.forEach((name, layer) -> points.add(new Axis.Point("_" + name, Map.of("profile", name), layer)));
        return new Axis(points.isEmpty() ? List.of(new Axis.Point("", Map.of(), Layer.EMPTY)) : points);
    }
}
