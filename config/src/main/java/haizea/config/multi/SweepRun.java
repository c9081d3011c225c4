package haizea.config.multi;

import haizea.config.options.Configuration;
import haizea.config.options.Layer;
import java.nio.file.Path;

/** One run of a sweep. Its options have been checked, and their warnings given. */
public record SweepRun(String name, Path source, Layer options) {
    public Configuration configuration() {
        return Configuration.of(source, options, warning -> {});
    }

    /** Where its configuration goes in a folder of them. */
    public Path fileIn(Path folder) {
        return folder.resolve(name + ".conf");
    }
}
