package haizea.config.multi;

import haizea.config.ini.IniFile;
import haizea.config.options.Layer;
import haizea.formats.text.ConfigurationException;
import haizea.formats.text.Values;
import haizea.formats.text.Words;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;

/** The options of {@code [multi]}. */
final class MultiSection {
    static final String HEADER = "multi";
    static final List<String> NAMES = List.of(
            "tracedir",
            "tracefiles",
            "injectiondir",
            "injectionfiles",
            "skip-no-injection",
            "annotationdir",
            "annotationfiles",
            "skip-no-annotation",
            "datadir",
            "basedatadir");

    private final IniFile ini;

    MultiSection(IniFile ini) {
        this.ini = ini;
        for (IniFile.Entry entry : ini.entries(HEADER).values()) {
            if (!NAMES.contains(entry.name()) && !ini.isSubstituted(entry.name())) {
                throw new ConfigurationException(
                        entry.place(),
                        "[multi] has no option " + Words.quote(entry.name()) + Words.suggestion(entry.name(), NAMES));
            }
        }
    }

    /** With any quotes, as a list needs them. */
    Optional<Layer.Written> find(String name) {
        return find(name, ini::expand);
    }

    private Optional<Layer.Written> find(String name, BiFunction<IniFile.Entry, String, String> expansion) {
        return Optional.ofNullable(ini.entries(HEADER)
                        .getOrDefault(name, ini.entries(IniFile.DEFAULTS).get(name)))
                .map(entry -> new Layer.Written(expansion.apply(entry, HEADER), entry.place()))
                .filter(written -> !written.text().isEmpty());
    }

    boolean isYes(String name) {
        return read(name, Values::yesOrNo).orElse(false);
    }

    <T> Optional<T> read(String name, Function<String, T> parser) {
        return find(name, ini::expandOne).map(written -> {
            try {
                return parser.apply(written.text());
            } catch (IllegalArgumentException e) {
                throw new ConfigurationException(
                        written.place(), name + " is " + Words.quote(written.text()) + ": " + e.getMessage());
            }
        });
    }
}
