package haizea.tools.sweep;

import static java.util.Objects.requireNonNull;

import haizea.config.Console;
import haizea.config.multi.SweepRun;
import haizea.config.options.Configuration;
import haizea.config.workload.Provenance;
import haizea.config.workload.WorkloadFiles;
import haizea.formats.data.DataFileReader;
import haizea.formats.data.DataVisitor;
import haizea.formats.data.FileHashes;
import haizea.formats.text.EnvironmentException;
import haizea.formats.text.ExplainedException;
import haizea.formats.text.Words;
import haizea.sim.Simulation;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Carries out single runs, on whichever threads call it. */
final class Runner {
    private final FileHashes hashes = new FileHashes();
    private final Map<String, Path> engineJars = Installation.engineJars();

    /** Whether its data file is whole, and came from the same options, input files and program. */
    boolean hasCurrentResult(SweepRun run) {
        Path data = RunFiles.of(run).data();
        try {
            return Files.exists(data)
                    && DataFileReader.read(data, new DataVisitor() {})
                            .hasSameInputs(provenance(run.configuration()).describe());
        } catch (ExplainedException damaged) {
            return false;
        }
    }

    private Provenance provenance(Configuration config) {
        Map<String, Path> inputs = new LinkedHashMap<>(WorkloadFiles.of(config).byOption());
        inputs.putAll(engineJars);
        return new Provenance(config, inputs, hashes);
    }

    /** Returns why it failed, if it did. */
    Optional<String> run(SweepRun run, Consumer<String> warnings) {
        RunFiles files = RunFiles.of(run);
        try {
            Files.createDirectories(requireNonNull(files.data().toAbsolutePath().getParent()));
            try (PrintWriter log = new PrintWriter(Files.newBufferedWriter(files.log())) {
                @Override
                public void println(String line) {
                    super.println(line);
                    if (line.startsWith(Console.WARNING)) {
                        warnings.accept(line.substring(Console.WARNING.length()));
                    }
                }
            }) {
                Optional<String> failure = simulate(run.configuration(), log);
                if (failure.isPresent()) {
                    log.println(RunFiles.FAILED + failure.get());
                    return failure;
                }
            }
            Files.deleteIfExists(files.outdated());
            return Optional.empty();
        } catch (IOException e) {
            return Optional.ofNullable(
                    EnvironmentException.cannot("write the log", files.log(), e).getMessage());
        }
    }

    private Optional<String> simulate(Configuration config, PrintWriter log) {
        try {
            new Simulation(config, new Console(log, log, false)).run(WorkloadFiles.of(config), provenance(config));
            return Optional.empty();
        } catch (ExplainedException e) {
            return Optional.ofNullable(e.getMessage());
        } catch (OutOfMemoryError e) {
            return Optional.of(
                    "out of memory; run fewer at once with --jobs, or allow more with HAIZEA_JAVA_OPTS=-Xmx8g");
        } catch (RuntimeException | LinkageError | StackOverflowError | AssertionError e) {
            // A fault of ours, or of a user's own policy.
            e.printStackTrace(log);
            return Optional.of(Words.oneLine(e.toString()) + " (the run's log has the stack trace)");
        }
    }
}
