package haizea.tools.workload;

import haizea.config.ini.IniFile;
import haizea.config.options.Options;
import haizea.formats.text.InputException;
import haizea.formats.text.Place;
import haizea.formats.text.Values;
import haizea.formats.text.Words;
import haizea.tools.cli.Flags;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.cli.CommandLine;

/** The file that tells the two generators what to draw. A name that they do not know is refused. */
final class Recipe {
    static final String GENERAL = "general";

    /** The options of each section, besides those of its distribution. */
    static final Map<String, List<String>> SECTIONS = Map.of(
            GENERAL,
            List.of("attributes", "site", "preemptible", "seed"),
            "numleases",
            List.of("type", "numleases", "utilization", "last-request"),
            "nodes",
            List.of("resources"),
            "duration",
            List.of(),
            "software",
            List.of(),
            "user-rate",
            List.of(),
            "start-delay",
            List.of("type"),
            "deadline-stretch",
            List.of("type"));

    /** One section's options, with those of {@code [DEFAULT]}. */
    final class Section {
        private final String name;

        private Section(String name) {
            this.name = name;
        }

        String name() {
            return name;
        }

        private Optional<IniFile.Entry> entry(String option) {
            return Optional.ofNullable(ini.entries(name)
                            .getOrDefault(option, ini.entries(IniFile.DEFAULTS).get(option)))
                    .filter(entry -> !entry.value().isEmpty());
        }

        boolean has(String option) {
            return entry(option).isPresent();
        }

        <T> Optional<T> find(String option, Function<String, T> parser) {
            return entry(option).map(entry -> {
                read.add(entry);
                String text = ini.expandOne(entry, name);
                try {
                    return parser.apply(text);
                } catch (IllegalArgumentException e) {
                    throw problem(
                            option, option + " is " + Words.quote(text) + ": " + e.getMessage() + IniFile.hint(text));
                }
            });
        }

        <T> T get(String option, Function<String, T> parser) {
            return find(option, parser).orElseThrow(() -> problem(option, "[" + name + "] needs " + option));
        }

        /** One of the words, in any letter case. */
        String choice(String option, String... words) {
            String expected = "one of " + String.join(", ", words);
            return find(option, text -> {
                        String word = text.toLowerCase(Locale.ROOT);
                        if (!List.of(words).contains(word)) {
                            throw new IllegalArgumentException(
                                    "expected " + expected + Words.suggestion(word, List.of(words)));
                        }
                        return word;
                    })
                    .orElseThrow(() -> problem(option, "[" + name + "] needs " + option + ": " + expected));
        }

        /** An error at the option's line, or else at the section's. */
        InputException problem(String option, String problem) {
            Place header = ini.sections().getOrDefault(name, new Place(file, 0));
            return new InputException(entry(option).map(IniFile.Entry::place).orElse(header), problem);
        }

        /** It takes in the section's name, so that two sections with one seed are still independent. */
        long seed() {
            Optional<Long> own = find("seed", Recipe::seed);
            commonSeedUsed |= own.isEmpty();
            return new SplittableRandom(new SplittableRandom(own.orElse(commonSeed)).nextLong() + name.hashCode())
                    .nextLong();
        }
    }

    private final Path file;
    private final IniFile ini;
    private final Set<IniFile.Entry> read = new HashSet<>();
    private final boolean seedIsFlag;
    private final long commonSeed;
    private boolean commonSeedUsed;

    Recipe(Path file, CommandLine line, Consumer<String> warnings) {
        this.file = file;
        ini = IniFile.read(file, warnings);
        ini.sections().forEach(this::refuseUnknownNames);
        long written = section(GENERAL)
                .find("seed", Recipe::seed)
                .orElseGet(() -> new SplittableRandom().nextLong(Integer.MAX_VALUE));
        seedIsFlag = line.hasOption("seed");
        commonSeed = Flags.read(line, "seed", Long.toString(written), Recipe::seed);
    }

    static Flags declare(Flags flags) {
        return flags.value("c", "conf", "FILE", "What to draw, and from which distributions.")
                .value(
                        null,
                        "seed",
                        "N",
                        "For the sections without a seed. Default: that of [general], or else a new one.");
    }

    private static long seed(String text) {
        return Values.whole(text, Long.MIN_VALUE, Long.MAX_VALUE);
    }

    private void refuseUnknownNames(String section, Place place) {
        boolean isDefaults = section.equals(IniFile.DEFAULTS);
        if (!isDefaults && !SECTIONS.containsKey(section)) {
            throw new InputException(
                    place, "unknown section " + Words.quote(section) + Words.suggestion(section, SECTIONS.keySet()));
        }
        List<String> known = Stream.concat(
                        isDefaults
                                ? SECTIONS.values().stream().flatMap(List::stream)
                                : SECTIONS.getOrDefault(section, List.of()).stream(),
                        section.equals(GENERAL) ? Stream.of() : Distribution.OPTIONS.stream())
                .toList();
        for (IniFile.Entry entry : ini.entries(section).values()) {
            if (!known.contains(entry.name()) && !ini.isSubstituted(entry.name())) {
                throw new InputException(
                        entry.place(),
                        "[" + section + "] has no option " + Words.quote(entry.name())
                                + Words.suggestion(entry.name(), known));
            }
        }
    }

    /** It is empty if the file lacks it. */
    Section section(String name) {
        return new Section(name);
    }

    Optional<Section> find(String name) {
        return ini.sections().containsKey(name) ? Optional.of(section(name)) : Optional.empty();
    }

    Map<String, String> attributes() {
        return section(GENERAL)
                .find("attributes", Options.ATTRIBUTES.type().parser())
                .orElse(Map.of());
    }

    /** Finds a file that the recipe names: from the working directory, or else beside the recipe. */
    Path inputFile(Path written) {
        return Files.exists(written) || !Files.exists(file.resolveSibling(written))
                ? written
                : file.resolveSibling(written);
    }

    /** Once all has been read: the flags that would give the same draws. */
    String toRepeat() {
        return "--conf " + file.getFileName() + (commonSeedUsed ? " --seed " + commonSeed : "");
    }

    /** Once all has been read. */
    void warnOfIdleOptions(Consumer<String> warnings) {
        for (String section : ini.sections().keySet()) {
            for (IniFile.Entry entry : ini.entries(section).values()) {
                if (!read.contains(entry) && !entry.value().isEmpty() && !ini.isSubstituted(entry.name())) {
                    warnings.accept(entry.place() + ": " + entry.name() + " has no effect here");
                }
            }
        }
        if (seedIsFlag && !commonSeedUsed) {
            warnings.accept("--seed has no effect, as every section has a seed of its own");
        }
    }
}
