package haizea.config.workload;

import haizea.config.options.Configuration;
import haizea.config.options.Options;
import haizea.formats.data.FileHashes;
import haizea.formats.data.RunDescription;
import haizea.formats.text.EnvironmentException;
import haizea.formats.text.Version;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** Describes a run for its data file. The inputs are hashed on another thread while the run goes on. */
public final class Provenance {
    private final Configuration config;
    private final Map<String, Path> inputs;
    private final FutureTask<Map<String, String>> hashes;

    public Provenance(Configuration config, Map<String, Path> inputs) {
        this(config, inputs, new FileHashes());
    }

    public Provenance(Configuration config, Map<String, Path> inputs, FileHashes known) {
        this.config = config;
        this.inputs = new LinkedHashMap<>(inputs);
        int plugins = 0;
        for (Path jar : config.pluginJars()) {
            this.inputs.put("plug-in " + ++plugins + " " + jar.getFileName(), jar);
        }
        hashes = new FutureTask<>(() -> known.of(this.inputs));
        Thread hasher = new Thread(hashes, "input-hasher");
        hasher.setDaemon(true);
        hasher.start();
    }

    public void refuseToOverwrite(Path dataFile) {
        List<Path> precious = new ArrayList<>(inputs.values());
        precious.add(config.file());
        try {
            for (Path input : precious) {
                if (Files.exists(dataFile) && Files.isSameFile(dataFile, input)) {
                    throw config.problem(
                            Options.DATAFILE,
                            "datafile is '" + dataFile + "', which this run reads; choose another name");
                }
            }
        } catch (IOException e) {
            throw EnvironmentException.cannot("write the data file", dataFile, e);
        }
    }

    public RunDescription describe() {
        try {
            return new RunDescription(
                    Version.current(),
                    config.find(Options.ATTRIBUTES).orElse(Map.of()),
                    config.resolved(),
                    hashes.get());
        } catch (ExecutionException e) {
            throw new EnvironmentException("cannot read an input again, to record its hash: " + e.getCause());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while hashing the inputs", e);
        }
    }
}
