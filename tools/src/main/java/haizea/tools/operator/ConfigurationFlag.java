package haizea.tools.operator;

import haizea.config.Console;
import haizea.config.options.Configuration;
import haizea.formats.text.ConfigurationException;
import haizea.formats.text.Values;
import haizea.tools.cli.Flags;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.cli.CommandLine;
import org.jspecify.annotations.Nullable;

/** {@code -c FILE}, and the places that stand in for it. */
final class ConfigurationFlag {
    private static final List<String> DEFAULT_FILES = List.of("/etc/haizea.conf", "~/.haizea/haizea.conf");

    private ConfigurationFlag() {}

    static Flags flags() {
        return new Flags()
                .value(
                        "c",
                        "conf",
                        "FILE",
                        "The configuration. Default: " + String.join(", then ", DEFAULT_FILES) + ".");
    }

    static Configuration required(CommandLine line, Console console) {
        Path file = file(line);
        if (file == null) {
            throw new ConfigurationException(
                    "give a configuration with -c FILE, such as config/samples/server.conf; there is none at "
                            + String.join(" or ", DEFAULT_FILES));
        }
        return Configuration.read(file, console::warn);
    }

    static Configuration orDefaults(CommandLine line, Console console) {
        return file(line) == null ? Configuration.defaults() : required(line, console);
    }

    private static @Nullable Path file(CommandLine line) {
        if (line.hasOption("conf")) {
            return Values.path(line.getOptionValue("conf"));
        }
        return DEFAULT_FILES.stream()
                .map(Values::path)
                .filter(Files::exists)
                .findFirst()
                .orElse(null);
    }
}
