package haizea.config.workload;

import haizea.config.ini.Option;
import haizea.config.options.Configuration;
import haizea.config.options.Options;
import haizea.config.options.SiteSource;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The files that a configuration's workload is read from. */
public record WorkloadFiles(
        Path trace,
        @Nullable Path injection,
        @Nullable Path annotations,
        @Nullable Path site) {
    public static WorkloadFiles of(Configuration config) {
        return new WorkloadFiles(
                config.inputFile(Options.TRACEFILE, config.get(Options.TRACEFILE)),
                optional(config, Options.INJECTIONFILE),
                optional(config, Options.ANNOTATIONFILE),
                config.get(Options.RESOURCES) instanceof SiteSource.InFile source
                        ? config.inputFile(Options.RESOURCES, source.file())
                        : null);
    }

    /** By the name of the option that gave each. */
    public Map<String, Path> byOption() {
        Map<String, Path> files = new LinkedHashMap<>();
        files.put(Options.TRACEFILE.name(), trace);
        if (injection != null) {
            files.put(Options.INJECTIONFILE.name(), injection);
        }
        if (annotations != null) {
            files.put(Options.ANNOTATIONFILE.name(), annotations);
        }
        if (site != null) {
            files.put(Options.RESOURCES.name(), site);
        }
        return files;
    }

    private static @Nullable Path optional(Configuration config, Option<Path> option) {
        return config.find(option).isPresent() ? config.inputFile(option, config.get(option)) : null;
    }
}
