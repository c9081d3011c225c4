package haizea.config.options;

import static java.util.Objects.requireNonNull;

import haizea.config.ini.IniFile;
import haizea.config.ini.Option;
import haizea.config.plugin.PluginPath;
import haizea.formats.text.ConfigurationException;
import haizea.formats.text.Place;
import haizea.formats.text.Words;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** A configuration file whose every name and value has been checked. */
public final class Configuration {
    private record Setting(String text, Object value, Place place, boolean isGiven) {}

    private static final String REAL_SHUTDOWN_SECONDS = "30";

    private final Path file;
    private final Set<String> subsections;
    private final List<Option<?>> declared;
    private final Map<String, Setting> settings = new HashMap<>();

    private Configuration(Path file, Layer layer) {
        this.file = file;
        subsections = layer.subsections();
        declared = new ArrayList<>(Options.all());
        subsections.forEach(
                subsection -> LimitOptions.SECTION.options().forEach(option -> declared.add(option.in(subsection))));
        for (Option<?> option : declared) {
            Layer.Written written = layer.find(option).orElse(null);
            if (written != null) {
                set(option, written.text(), written.place(), true);
            } else if (option.byDefault() != null) {
                set(option, option.byDefault(), new Place(file, 0), false);
            }
        }
        if (!isGiven(Options.MIGRATION)
                && PlacementOptions.movesVms(get(Options.POLICY_HOST_SELECTION).builtIn())) {
            set(Options.MIGRATION, "yes", new Place(file, 0), false);
        }
        if (hasRealHosts() && !isGiven(Options.SHUTDOWN_TIME)) {
            set(Options.SHUTDOWN_TIME, REAL_SHUTDOWN_SECONDS, new Place(file, 0), false);
        }
    }

    private Configuration(Configuration original) {
        file = original.file;
        subsections = original.subsections;
        declared = original.declared;
        settings.putAll(original.settings);
    }

    public static Configuration read(Path file, Consumer<String> warnings) {
        return of(file, Layer.of(IniFile.read(file, warnings), warnings), warnings);
    }

    /** Input files are looked for beside {@code file}. */
    public static Configuration of(Path file, Layer layer, Consumer<String> warnings) {
        Configuration config = new Configuration(file, layer);
        new OptionWarnings(config, warnings).give();
        return config;
    }

    /** Every option at its default. */
    public static Configuration defaults() {
        return of("");
    }

    /** From text that a program made. */
    public static Configuration of(String text) {
        return of(Path.of("defaults"), Layer.of(new IniFile("", text, warning -> {}), warning -> {}), warning -> {});
    }

    /** A copy in which this option, which must have a default, was not given. */
    Configuration withDefault(Option<?> option) {
        Configuration copy = new Configuration(this);
        copy.set(option, requireNonNull(option.byDefault()), new Place(file, 0), false);
        return copy;
    }

    private void set(Option<?> option, String text, Place place, boolean isGiven) {
        try {
            settings.put(
                    option.fullName(), new Setting(text, option.type().parser().apply(text), place, isGiven));
        } catch (IllegalArgumentException e) {
            String value = Words.quote(text) + (isGiven ? "" : " by default");
            throw new ConfigurationException(
                    place, option.name() + " is " + value + ": " + e.getMessage() + IniFile.hint(text));
        }
    }

    public boolean isGiven(Option<?> option) {
        Setting setting = settings.get(option.fullName());
        return setting != null && setting.isGiven;
    }

    public boolean hasRealHosts() {
        return get(Options.MODE) != Options.Mode.SIMULATED;
    }

    /** Otherwise it is a server's. */
    public boolean isReplay() {
        return !hasRealHosts() && !get(Options.REAL_CLOCK);
    }

    /** Such as {@code user ann}, for each section of limits that is not everyone's. */
    Set<String> subsections() {
        return subsections;
    }

    public Path file() {
        return file;
    }

    @SuppressWarnings("unchecked") // The value came from this option's parser.
    public <T> Optional<T> find(Option<T> option) {
        Setting setting = settings.get(option.fullName());
        return setting == null ? Optional.empty() : Optional.of((T) setting.value);
    }

    /** The value or the default; an error if there is neither. */
    public <T> T get(Option<T> option) {
        Optional<T> value = find(option);
        if (value.isEmpty()) {
            throw problem(
                    option,
                    "[" + option.section() + "] needs " + option.name() + ". "
                            + option.help().replace("`", ""));
        }
        return value.get();
    }

    /** An error at the option's line. */
    public ConfigurationException problem(Option<?> option, String problem) {
        return new ConfigurationException(place(option), problem);
    }

    /** The value as it was written, or as the default is. */
    Optional<String> text(Option<?> option) {
        return Optional.ofNullable(settings.get(option.fullName())).map(Setting::text);
    }

    Place place(Option<?> option) {
        Setting setting = settings.get(option.fullName());
        return setting == null ? new Place(file, 0) : setting.place;
    }

    public PluginPath pluginPath() {
        return new PluginPath(
                get(Options.PLUGIN_PATH).stream().map(this::hereOrBeside).toList());
    }

    /** The jars that its own classes may come from; none if it names no class. */
    public List<Path> pluginJars() {
        for (Setting setting : settings.values()) {
            if (namesClass(setting.value)) {
                return pluginPath().jars();
            }
        }
        return List.of();
    }

    static boolean namesClass(Object value) {
        return value instanceof List<?> several
                ? several.stream().anyMatch(Configuration::namesClass)
                : value instanceof Pluggable<?> one && one.builtIn() == null;
    }

    /** From the working directory if it is there, or else beside the configuration. */
    public Path hereOrBeside(Path written) {
        return Files.exists(written) ? written : file.resolveSibling(written);
    }

    /** Finds a plain file that the option names, {@link #hereOrBeside}. */
    public Path inputFile(Option<?> option, Path written) {
        Path found = hereOrBeside(written);
        if (!Files.isRegularFile(found)) {
            String looked = written.isAbsolute() ? "" : ", here or beside the configuration";
            throw problem(
                    option,
                    option.name() + " is '" + written + "': "
                            + (Files.exists(found) ? "it is not a plain file" : "no such file" + looked));
        }
        return found;
    }

    /** Every option that has a value, defaults included, by its full name. */
    public Map<String, String> resolved() {
        Map<String, String> resolved = new LinkedHashMap<>();
        for (Option<?> option : declared) {
            Setting setting = settings.get(option.fullName());
            if (setting != null) {
                resolved.put(option.fullName(), setting.text);
            }
        }

        return resolved;
    }
}
