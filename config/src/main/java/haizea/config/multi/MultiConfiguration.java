package haizea.config.multi;

import static java.nio.charset.StandardCharsets.UTF_8;

import haizea.config.ini.IniFile;
import haizea.config.ini.Option;
import haizea.config.options.Configuration;
import haizea.config.options.Layer;
import haizea.config.options.Options;
import haizea.config.workload.WorkloadFiles;
import haizea.formats.text.ConfigurationException;
import haizea.formats.text.Place;
import haizea.formats.text.Values;
import haizea.formats.text.Words;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Expands a multi-configuration into its runs. Their paths are absolute, so that they can be started anywhere. */
public final class MultiConfiguration {
    static final int MAX_RUNS = 100_000;
    static final String VARY = "vary";

    /** File systems allow 255, and a data file has a longer name while it is written. */
    private static final int MAX_NAME_BYTES = 220;

    private final Path file;
    private final Place wholeFile;
    private final Consumer<String> warnings;
    private final Path dataFolder;
    private final Recipes recipes;
    private final List<SweepRun> runs = new ArrayList<>();
    private final Set<String> takenNames = new HashSet<>();

    /**
     * @param more variations, which replace the file's own of the same name
     * @param dataFolder in place of the file's {@code datadir}
     */
    public MultiConfiguration(
            Path file,
            List<Variation> more,
            @Nullable Path dataFolder,
            Recipes.Generator generator,
            Consumer<String> warnings) {
        this.file = file;
        wholeFile = new Place(file, 0);
        Set<String> said = new HashSet<>();
        this.warnings = warning -> {
            if (said.add(warning)) {
                warnings.accept(warning);
            }
        };
        IniFile ini = IniFile.read(file, this.warnings);
        MultiSection multi = new MultiSection(ini);
        this.dataFolder = dataFolder == null ? dataFolder(multi) : dataFolder;
        recipes = new Recipes(this.dataFolder.resolve("workloads"), generator);
        Profiles profiles = Profiles.read(ini, this.warnings);
        List<Axis> axes = axes(profiles, variations(ini, multi, more));

        Layer base = Layer.EMPTY
                .with(Options.REAL_CLOCK, "simulated", wholeFile)
                .with(Options.LOGLEVEL, "status", wholeFile)
                .with(profiles.common());
        combine(axes, new Axis.Point("", Map.of(), base));
    }

    public List<SweepRun> runs() {
        return runs;
    }

    public Path dataFolder() {
        return dataFolder;
    }

    private void refuseTooMany(double count) {
        if (count > MAX_RUNS) {
            throw new ConfigurationException(
                    wholeFile, "it stands for " + Values.plain(count) + " runs; the limit is " + MAX_RUNS);
        }
    }

    private Path dataFolder(MultiSection multi) {
        multi.find("basedatadir")
                .ifPresent(old -> warnings.accept(old.place() + ": basedatadir is now called datadir"));
        return multi.read("datadir", Values::path)
                .or(() -> multi.read("basedatadir", Values::path))
                .orElse(Path.of("results"));
    }

    private static Map<String, Variation> variations(IniFile ini, MultiSection multi, List<Variation> more) {
        List<Variation> all = new ArrayList<>();
        FileAxis.ALL.forEach(kind -> kind.listed(multi).ifPresent(all::add));
        for (IniFile.Entry entry : ini.entries(VARY).values()) {
            all.add(Variation.parse(entry.name(), ini.expand(entry, VARY), entry.place()));
        }
        all.addAll(more);
        Map<String, Variation> byName = new LinkedHashMap<>();
        all.forEach(variation -> byName.put(variation.name(), variation));
        return byName;
    }

    private List<Axis> axes(Profiles profiles, Map<String, Variation> variations) {
        variations.values().forEach(variation -> warnOfOverruledProfiles(variation, profiles));
        List<Axis> axes = new ArrayList<>(List.of(profiles.axis()));
        for (FileAxis kind : FileAxis.ALL) {
            Variation listed = variations.remove(kind.option().name());
            Optional<Layer.Written> common = profiles.common().find(kind.option());
            if (listed != null) {
                axes.add(kind.of(listed.values(), listed.place(), file, warnings));
            } else if (profiles.byName().values().stream()
                    .allMatch(own -> own.find(kind.option()).isEmpty())) {
                if (common.isEmpty() && kind.option().equals(Options.TRACEFILE)) {
                    throw new ConfigurationException(wholeFile, "it names no trace; give tracefiles in [multi]");
                }
                Layer.Written only = common.orElse(new Layer.Written("none", wholeFile));
                axes.add(kind.of(List.of(only.text()), only.place(), file, warnings));
            }
        }
        // Before the axes are made, since each may be as long as the limit.
        refuseTooMany(variations.values().stream()
                .mapToDouble(variation -> variation.values().size())
                .reduce(
                        axes.stream().mapToDouble(axis -> axis.points().size()).reduce(1, (a, b) -> a * b),
                        (a, b) -> a * b));
        // The seed changes fastest, so that the runs of one setting stand together.
        Variation seed = variations.remove(Variation.SEED);
        variations.values().forEach(variation -> axes.add(variation.axis()));
        if (seed != null) {
            List<Option<?>> unvaried = new ArrayList<>(seed.options());
            variations.values().forEach(variation -> unvaried.removeAll(variation.options()));
            axes.add(new Variation(seed.name(), unvaried, seed.values(), seed.place()).axis());
        }
        return axes;
    }

    private void warnOfOverruledProfiles(Variation variation, Profiles profiles) {
        for (Layer profile : profiles.byName().values()) {
            for (Option<?> option : variation.options()) {
                profile.find(option)
                        .ifPresent(own -> warnings.accept(own.place() + ": the profile's " + option.name()
                                + " has no effect, because it is varied (" + variation.place() + ")"));
            }
        }
    }

    private void combine(List<Axis> axes, Axis.Point soFar) {
        if (axes.isEmpty()) {
            runs.add(run(soFar));
            return;
        }
        for (Axis.Point point : axes.get(0).points()) {
            Map<String, String> attributes = new LinkedHashMap<>(soFar.attributes());
            attributes.putAll(point.attributes());
            // A file's own label may not pass for the profile.
            Optional.ofNullable(soFar.attributes().get("profile")).ifPresent(name -> attributes.put("profile", name));
            combine(
                    axes.subList(1, axes.size()),
                    new Axis.Point(
                            soFar.namePart() + point.namePart(),
                            attributes,
                            soFar.options().with(point.options())));
        }
    }

    private SweepRun run(Axis.Point point) {
        String name = point.namePart().substring(Math.min(1, point.namePart().length()));
        if (name.isEmpty() || name.getBytes(UTF_8).length > MAX_NAME_BYTES) {
            throw new ConfigurationException(
                    wholeFile,
                    "a run would be named " + Words.quote(name) + "; a name has 1 to " + MAX_NAME_BYTES + " bytes");
        }
        if (!takenNames.add(name.toLowerCase(Locale.ROOT))) {
            throw new ConfigurationException(
                    wholeFile,
                    "two runs would be named " + Words.quote(name)
                            + "; list each value once, and give files different names");
        }
        Layer written = point.options().with(Options.DATAFILE, absolute(dataFolder.resolve(name + ".dat")), wholeFile);
        Configuration config = Configuration.of(file, written, warnings);
        Map<String, String> attributes = new LinkedHashMap<>(point.attributes());
        config.find(Options.ATTRIBUTES).orElse(Map.of()).forEach(attributes::putIfAbsent);
        Layer options =
                withFoundFiles(written, config, attributes).with(Options.ATTRIBUTES, pairs(attributes), wholeFile);
        if (config.isGiven(Options.PLUGIN_PATH)) {
            List<String> places = config.pluginPath().places().stream()
                    .map(place -> absolute(place).replace(",", "\\,"))
                    .toList();
            options = options.with(Options.PLUGIN_PATH, String.join(" , ", places), wholeFile);
        }
        return new SweepRun(name, file, options);
    }

    /** Adds the attributes of any trace that it draws. */
    private Layer withFoundFiles(Layer written, Configuration config, Map<String, String> attributes) {
        Map<String, Path> found = WorkloadFiles.of(config).byOption();
        Layer options = written;
        for (Option<?> option :
                List.of(Options.TRACEFILE, Options.INJECTIONFILE, Options.ANNOTATIONFILE, Options.RESOURCES)) {
            Path input = found.get(option.name());
            if (input != null && Recipes.isRecipe(input)) {
                Recipes.Drawn drawn =
                        recipes.draw(input, written.find(Options.ARRIVAL_SEED).map(Layer.Written::text));
                drawn.attributes().forEach(attributes::putIfAbsent);
                input = drawn.trace();
            }
            if (input != null) {
                String text = (option.equals(Options.RESOURCES) ? "file:" : "") + absolute(input);
                options = options.with(
                        option, text, written.find(option).orElseThrow().place());
            }
        }
        return options;
    }

    /** Drops {@code ./} but keeps {@code ../}, whose meaning depends on links. */
    private static String absolute(Path path) {
        return path.toAbsolutePath().toString().replaceAll("/\\.(?=/)", "");
    }

    private static String pairs(Map<String, String> attributes) {
        StringJoiner text = new StringJoiner(" , ");
        attributes.forEach((name, value) -> text.add(Words.oneLine(name.replace('=', '-') + "=" + value)
                .replace('\u00a0', ' ')
                .replace(",", "\\,")));
        return text.toString();
    }
}
