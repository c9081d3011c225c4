package haizea.tools.sweep;

import haizea.config.options.Configuration;
import haizea.core.scheduling.Scheduler;
import haizea.sim.Simulation;
import haizea.slottable.Interval;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Where this program's own files are. */
final class Installation {
    private Installation() {}

    /** A command's launcher, in the nearest {@code bin} above our code; or else its name, for the PATH to find. */
    static String launcher(String command) {
        for (Path folder = codeOf(Installation.class); folder != null; folder = folder.getParent()) {
            Path launcher = folder.resolve("bin").resolve(command);
            if (Files.isExecutable(launcher)) {
                return launcher.toString();
            }
        }
        return command;
    }

    /** The jars whose code decides what a replay gives. */
    static Map<String, Path> engineJars() {
        Map<String, Path> jars = new LinkedHashMap<>();
        for (Class<?> part : List.of(Interval.class, Scheduler.class, Configuration.class, Simulation.class)) {
            Path jar = codeOf(part);
            if (Files.isRegularFile(jar)) {
                jars.put(String.valueOf(jar.getFileName()), jar);
            }
        }
        return jars;
    }

    private static Path codeOf(Class<?> type) {
        try {
            return Path.of(
                    type.getProtectionDomain().getCodeSource().getLocation().toURI());
        } catch (URISyntaxException e) {
            throw new IllegalStateException("The class path has no place for " + type, e);
        }
    }
}
