package haizea.tools.export;

import haizea.config.Console;
import haizea.formats.text.InputException;
import haizea.formats.text.Values;
import haizea.formats.text.Words;
import haizea.tools.cli.Command;
import haizea.tools.cli.Flags;
import java.util.List;
import java.util.Locale;
import org.apache.commons.cli.CommandLine;

/** {@code haizea-convert-data}: data files to CSV. */
public final class ConvertDataCommand implements Command {
    private static final List<String> TYPES =
            List.of("per-run", "per-lease", "counter", "leases", "schedule", "options");

    @Override
    public String synopsis() {
        return "-t TYPE FILE...";
    }

    @Override
    public String purpose() {
        return "Writes what is in data files to standard output, as CSV.";
    }

    @Override
    public Flags flags() {
        return new Flags()
                .value("t", "type", "TYPE", "One of " + String.join(", ", TYPES) + ".")
                .value("c", "counter", "NAME", "The counter, for the type counter.")
                .toggle("l", "list-counters", "List the counters in the files.")
                .value("f", "format", "FORMAT", "Only csv.");
    }

    @Override
    public int run(CommandLine line, Console console) {
        if (!line.getOptionValue("format", "csv").equalsIgnoreCase("csv")) {
            throw new InputException("--format is " + Words.quote(line.getOptionValue("format")) + ": expected csv");
        }
        if (line.getArgList().isEmpty()) {
            throw new InputException("give at least one data file; see --help");
        }
        List<DataFile> files =
                line.getArgList().stream().map(Values::path).map(DataFile::new).toList();
        if (line.hasOption("list-counters")) {
            files.stream()
                    .flatMap(file -> file.counters().keySet().stream())
                    .distinct()
                    .forEach(console.out()::println);
            return 0;
        }
        Csv csv = new Csv(console.out());
        String type = line.getOptionValue("type", line.hasOption("counter") ? "counter" : "")
                .toLowerCase(Locale.ROOT);
        switch (type) {
            case "per-run" -> new RunTables(files, csv).perRun();
            case "per-lease" -> new RunTables(files, csv).perLease();
            case "counter" -> new RunTables(files, csv).counter(line.getOptionValue("counter", ""));
            case "leases" -> Exports.leases(only(files, type), csv);
            case "schedule" -> Exports.schedule(only(files, type), csv);
            case "options" -> Exports.options(only(files, type), csv);
            default ->
                throw new InputException(
                        "give --type as one of " + String.join(", ", TYPES) + Words.suggestion(type, TYPES));
        }
        csv.flush();
        return 0;
    }

    private static DataFile only(List<DataFile> files, String type) {
        if (files.size() > 1) {
            throw new InputException("the type " + type + " takes one data file, not " + files.size());
        }
        return files.get(0);
    }
}
