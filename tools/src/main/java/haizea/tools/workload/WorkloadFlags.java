package haizea.tools.workload;

import haizea.config.Console;
import haizea.config.options.SiteSource;
import haizea.core.lease.Site;
import haizea.formats.text.Values;
import haizea.formats.text.WallClockTimes;
import haizea.tools.cli.Flags;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.commons.cli.CommandLine;
import org.jspecify.annotations.Nullable;

/** The values that several of these commands take. */
final class WorkloadFlags {
    static final String SITE_HELP = "a <site> file, or such as '144 CPU:100 Memory:1024'";

    private WorkloadFlags() {}

    static Path path(CommandLine line, String flag) {
        return Flags.read(line, flag, null, Values::path);
    }

    static long span(String text) {
        return text.strip().equals("0") ? 0 : WallClockTimes.duration(text);
    }

    static long positiveSpan(String text) {
        long seconds = span(text);
        if (seconds == 0) {
            throw new IllegalArgumentException("expected at least a second");
        }
        return seconds;
    }

    static @Nullable Site site(CommandLine line, UnaryOperator<Path> finder, Console console) {
        return line.hasOption("site")
                ? Flags.read(line, "site", null, text -> site(text, finder, console::warn))
                : null;
    }

    /** Hosts as {@code [simulation] resources} gives them, or the name of their file. */
    static Site site(String text, UnaryOperator<Path> finder, Consumer<String> warnings) {
        boolean isSource = text.matches("(?is)file:.*|\\d+[\\s,].*:.*") && !Files.exists(Values.path(text));
        SiteSource source = isSource ? SiteSource.parse(text) : new SiteSource.InFile(Values.path(text));
        if (source instanceof SiteSource.Given given) {
            return given.site();
        }
        Path file = finder.apply(((SiteSource.InFile) source).file());
        if (!Files.exists(file)) {
            throw new IllegalArgumentException("no such file; expected " + SITE_HELP);
        }
        return SiteSource.read(file, warnings);
    }
}
