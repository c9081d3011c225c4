package haizea.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

import haizea.config.Console;
import haizea.config.InputException;
import haizea.config.Version;
import haizea.tools.benchmark.BenchmarkCommand;
import haizea.tools.client.CancelLeaseCommand;
import haizea.tools.client.DeleteImageCommand;
import haizea.tools.client.FindSlotCommand;
import haizea.tools.client.LeaseDisksCommand;
import haizea.tools.client.ListHostsCommand;
import haizea.tools.client.ListImagesCommand;
import haizea.tools.client.ListLeasesCommand;
import haizea.tools.client.MaintenanceCommand;
import haizea.tools.client.RebootLeaseCommand;
import haizea.tools.client.RequestLeaseCommand;
import haizea.tools.client.ShowLeaseCommand;
import haizea.tools.client.UpdateLeaseCommand;
import haizea.tools.client.UsageCommand;
import haizea.tools.client.WatchEventsCommand;
import haizea.tools.experiment.ExperimentCommand;
import haizea.tools.export.ConvertDataCommand;
import haizea.tools.operator.BackupCommand;
import haizea.tools.operator.HaizeaCommand;
import haizea.tools.operator.TokenCommand;
import haizea.tools.report.ReportCommand;
import haizea.tools.sweep.GenerateConfigsCommand;
import haizea.tools.sweep.GenerateScriptsCommand;
import haizea.tools.sweep.SweepCommand;
import haizea.tools.workload.AnnotateCommand;
import haizea.tools.workload.GenerateCommand;
import haizea.tools.workload.StatsCommand;
import haizea.tools.workload.SwfToLwfCommand;
import haizea.tools.workload.TextToLwfCommand;
import java.io.BufferedWriter;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.lang.management.ManagementFactory;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.cli.CommandLine;

/** The entry point of every launcher. The first argument is the command's name. */
public final class Main {
    private static final int BUFFER_BYTES = 1 << 16;
    private static final int FAILED = 1;

    private Main() {}

    public static void main(String[] arguments) {
        Console console = new Console(
                writer(FileDescriptor.out), writer(FileDescriptor.err), Boolean.getBoolean("haizea.terminal"));
        System.exit(run(console, arguments));
    }

    static int run(Console console, String... arguments) {
        String name = arguments.length == 0 ? "haizea" : arguments[0];
        int status = FAILED;
        try {
            status = run(
                    name,
                    command(name),
                    Arrays.copyOfRange(arguments, Math.min(1, arguments.length), arguments.length),
                    console);
            if (console.out().checkError()) {
                throw new InputException("cannot write the output");
            }
        } catch (InputException | InvalidPathException e) {
            // A message may quote an argument, and an argument may hold a token.
            console.err()
                    .println(name + ": " + String.valueOf(e.getMessage()).replaceAll("hz_\\p{XDigit}{4,}", "hz_..."));
            status = FAILED;
        } catch (OutOfMemoryError e) {
            console.err().println(name + ": out of memory; allow more with, for example, HAIZEA_JAVA_OPTS=-Xmx8g");
        } finally {
            console.out().flush();
            console.err().flush();
        }
        return status;
    }

    private static int run(String name, Command command, String[] arguments, Console console) {
        Flags flags = command.flags();
        CommandLine line = flags.parse(arguments);
        if (line.hasOption("help")) {
            console.out().println("Usage: " + name + " " + command.synopsis() + "\n\n" + command.purpose() + "\n");
            flags.printHelp(console.out());
            return 0;
        }
        if (line.hasOption("version")) {
            console.out().println(name + " " + Version.current());
            return 0;
        }
        return command.run(line, console);
    }

    /** What starts one of the commands in another JVM that is like this one. */
    public static List<String> commandLine(List<String> moreJvmOptions, String... arguments) {
        List<String> words = new ArrayList<>(List.of(java()));
        words.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        words.addAll(moreJvmOptions);
        String classPath = System.getProperty("java.class.path");
        // Only under -jar does the manifest's leave to use native code count.
        words.addAll(
                classPath.contains(File.pathSeparator)
                        ? List.of("-cp", classPath, Main.class.getName())
                        : List.of("-jar", classPath));
        words.addAll(List.of(arguments));
        return words;
    }

    static String java() {
        return Path.of(System.getProperty("java.home"), "bin", "java").toString();
    }

    static Command command(String name) {
        return switch (name) {
            case "haizea" -> new HaizeaCommand();
            case "haizea-convert-data" -> new ConvertDataCommand();
            case "haizea-swf2lwf" -> new SwfToLwfCommand();
            case "haizea-lwf2xml" -> new TextToLwfCommand();
            case "haizea-lwf-stats" -> new StatsCommand();
            case "haizea-lwf-generate" -> new GenerateCommand();
            case "haizea-lwf-annotate" -> new AnnotateCommand();
            case "haizea-generate-configs" -> new GenerateConfigsCommand();
            case "haizea-generate-scripts" -> new GenerateScriptsCommand();
            case "haizea-sweep" -> new SweepCommand();
            case "haizea-report" -> new ReportCommand();
            case "haizea-request-lease" -> new RequestLeaseCommand();
            case "haizea-cancel-lease" -> new CancelLeaseCommand();
            case "haizea-list-leases" -> new ListLeasesCommand(false);
            case "haizea-show-queue" -> new ListLeasesCommand(true);
            case "haizea-list-hosts" -> new ListHostsCommand();
            case "haizea-show-lease" -> new ShowLeaseCommand();
            case "haizea-reboot-lease" -> new RebootLeaseCommand();
            case "haizea-lease-disks" -> new LeaseDisksCommand();
            case "haizea-list-images" -> new ListImagesCommand();
            case "haizea-delete-image" -> new DeleteImageCommand();
            case "haizea-update-lease" -> new UpdateLeaseCommand();
            case "haizea-find-slot" -> new FindSlotCommand();
            case "haizea-usage" -> new UsageCommand();
            case "haizea-maintenance" -> new MaintenanceCommand();
            case "haizea-watch-events" -> new WatchEventsCommand();
            case "haizea-token" -> new TokenCommand();
            case "haizea-backup" -> new BackupCommand();
            case "haizea-benchmark" -> new BenchmarkCommand();
            case "haizea-experiment" -> new ExperimentCommand();
            default -> throw new InputException("there is no such command");
        };
    }

    private static PrintWriter writer(FileDescriptor descriptor) {
        return new PrintWriter(
                new BufferedWriter(new OutputStreamWriter(new FileOutputStream(descriptor), UTF_8), BUFFER_BYTES));
    }
}
