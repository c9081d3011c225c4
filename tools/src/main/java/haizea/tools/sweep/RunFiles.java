package haizea.tools.sweep;

import haizea.config.multi.SweepRun;
import haizea.config.options.Options;
import haizea.formats.data.DataFileReader;
import haizea.formats.text.EnvironmentException;
import haizea.formats.text.InputException;
import haizea.formats.text.Place;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import java.util.stream.Stream;

/** What a run of a sweep leaves: its data file, its log, and until it succeeds the result that it outdates. */
record RunFiles(Path data) {
    static final String FAILED = "The run failed: ";

    static RunFiles of(SweepRun run) {
        return new RunFiles(run.configuration().get(Options.DATAFILE));
    }

    Path log() {
        return data.resolveSibling(String.valueOf(data.getFileName()).replaceFirst("\\.dat$", "") + ".log");
    }

    Path outdated() {
        return data.resolveSibling(data.getFileName() + ".old");
    }

    /** So that no report takes an outdated result for the new run's, should that fail or be interrupted. */
    void setAside() {
        try {
            if (Files.exists(data)) {
                if (!DataFileReader.isOursOrEmpty(data)) {
                    throw new InputException(
                            new Place(data, 0),
                            "this is not one of our data files; move it, or give another --datadir");
                }
                Files.move(data, outdated(), StandardCopyOption.REPLACE_EXISTING);
            }
            Files.deleteIfExists(log());
        } catch (IOException e) {
            throw EnvironmentException.cannot("set the outdated result aside", data, e);
        }
    }

    /** The reason in the log, for a run that failed in another process. */
    Optional<String> failure() {
        try (Stream<String> lines = Files.exists(log()) ? Files.lines(log()) : Stream.empty()) {
            return lines.filter(line -> line.startsWith(FAILED))
                    .findFirst()
                    .map(line -> line.substring(FAILED.length()));
        } catch (IOException e) {
            throw EnvironmentException.cannot("read the log", log(), e);
        }
    }
}
