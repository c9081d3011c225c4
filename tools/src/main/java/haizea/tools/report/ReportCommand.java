package haizea.tools.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import haizea.config.Console;
import haizea.formats.data.DataFileReader;
import haizea.formats.io.InputFiles;
import haizea.formats.io.WholeFile;
import haizea.formats.text.EnvironmentException;
import haizea.formats.text.InputException;
import haizea.formats.text.Place;
import haizea.formats.text.Values;
import haizea.tools.cli.Command;
import haizea.tools.cli.Flags;
import haizea.tools.cli.Workers;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.cli.CommandLine;

/** {@code haizea-report}. */
public final class ReportCommand implements Command {
    /** Up to here, the report of a sweep also shows each run by itself. */
    private static final long MOST_DETAILED_BYTES = 64_000_000;

    private static final int MOST_DETAILED_RUNS = 1000;
    private static final int MOST_PRINTED_SETTINGS = 50;

    @Override
    public String synopsis() {
        return "[OPTION...] FILE...";
    }

    @Override
    public String purpose() {
        return "Makes one web page of data files, or folders of them: the course of a run, or a comparison of several.";
    }

    @Override
    public Flags flags() {
        return new Flags()
                .value("o", "out", "FILE", "The page. Default: report.html.")
                .value(
                        "w",
                        "warm-up",
                        "TIME",
                        "Leave out each run's start: a time such as 2d, or a share of the leases such as 5%.")
                .values(
                        "b",
                        "baseline",
                        "NAME=VALUE",
                        "Also give each figure as a change from the runs with this attribute. May be repeated.")
                .value(null, "over", "NAME", "The attribute that means and intervals are taken over. Default: seed.")
                .value(null, "csv", "FILE", "Also write the table of all measures as CSV.");
    }

    @Override
    public int run(CommandLine line, Console console) {
        WarmUp warmUp = Flags.read(line, "warm-up", "0", WarmUp::parse);
        Path page = Flags.read(line, "out", "report.html", ReportCommand::pagePath);
        List<Path> files = dataFiles(line.getArgList());
        refuseToReplace(page, Page.MARK);
        if (line.hasOption("csv")) {
            Path table = Flags.read(line, "csv", null, Values::path);
            if (table.toAbsolutePath().normalize().equals(page.toAbsolutePath().normalize())) {
                throw new InputException("the page and --csv need a file each");
            }
            refuseToReplace(table, Tables.CSV_COLUMNS);
        }
        boolean withDetails = files.size() == 1
                || (files.size() <= MOST_DETAILED_RUNS
                        && files.stream()
                                        .mapToLong(file -> file.toFile().length())
                                        .sum()
                                <= MOST_DETAILED_BYTES);
        Comparison comparison = new Comparison(
                Workers.onAllCores().map(files, file -> RunReader.read(file, warmUp, withDetails)),
                line.getOptionValue("over"),
                line.hasOption("baseline") ? List.of(line.getOptionValues("baseline")) : List.of());
        if (line.hasOption("csv")) {
            write(Flags.read(line, "csv", null, Values::path), Tables.csv(comparison));
        }
        write(page, Page.html(comparison, warmUp));
        comparison.cautions().forEach(console::warn);
        if (comparison.settings.size() <= MOST_PRINTED_SETTINGS) {
            Tables.print(comparison, console.out());
        }
        console.out().println("The report is in " + page + ".");
        return 0;
    }

    private static Path pagePath(String text) {
        if (text.matches("(?is).*\\.(svg|png|pdf|csv)")) {
            throw new IllegalArgumentException(
                    "the report is an HTML page; its charts have a button that saves SVG, and --csv writes its table");
        }
        return Values.path(text);
    }

    /** A file that is named twice counts once, or it would pass for a second run. */
    private static List<Path> dataFiles(List<String> arguments) {
        if (arguments.isEmpty()) {
            throw new InputException("give data files, or the folder of a sweep's results; see --help");
        }
        Map<Path, Path> files = new LinkedHashMap<>();
        for (String argument : arguments) {
            Path given = Values.path(argument);
            if (InputFiles.lowerCaseName(given).endsWith(".log")) {
                throw new InputException(new Place(given, 0), "this is a log; give .dat files, or their folder");
            }
            List<Path> found = Files.isDirectory(given) ? DataFileReader.filesIn(given) : List.of(given);
            if (found.isEmpty()) {
                throw new InputException(new Place(given, 0), "the folder has no .dat file");
            }
            found.forEach(file -> files.putIfAbsent(file.toAbsolutePath().normalize(), file));
        }
        return List.copyOf(files.values());
    }

    /** In {@code -o results/*.dat}, the first data file would be taken for the page. */
    private static void refuseToReplace(Path file, String mark) {
        if (!Files.exists(file) || file.toFile().length() == 0) {
            return;
        }
        try (InputStream in = Files.newInputStream(file)) {
            if (!new String(in.readNBytes(1 << 12), UTF_8).contains(mark)) {
                throw new InputException(
                        new Place(file, 0), "this file is not from an earlier report; give another name");
            }
        } catch (IOException e) {
            throw EnvironmentException.cannot("write it", file, e);
        }
    }

    private static void write(Path file, String text) {
        try (WholeFile whole = new WholeFile(file)) {
            whole.stream().write(text.getBytes(UTF_8));
            whole.commit();
        } catch (IOException e) {
            throw EnvironmentException.cannot("write it", file, e);
        }
    }
}
