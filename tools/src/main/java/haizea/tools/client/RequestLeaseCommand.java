package haizea.tools.client;

import haizea.config.Console;
import haizea.core.lease.LeaseState;
import haizea.formats.io.InputFiles;
import haizea.formats.json.LeaseJsonWriter;
import haizea.formats.request.LeaseSpec;
import haizea.formats.request.When;
import haizea.formats.template.TemplateFile;
import haizea.formats.text.InputException;
import haizea.formats.text.SystemZone;
import haizea.formats.text.Values;
import haizea.formats.text.WallClockTimes;
import haizea.formats.xml.LeaseXml;
import haizea.formats.xml.XmlBinder;
import haizea.tools.cli.Command;
import haizea.tools.cli.Flags;
import haizea.tools.cli.Table;
import haizea.tools.client.http.Answer;
import haizea.tools.client.http.ClientFlags;
import haizea.tools.client.http.Connection;
import haizea.tools.client.http.Form;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.cli.CommandLine;

/** {@code haizea-request-lease}. */
public final class RequestLeaseCommand implements Command {
    private static final int REJECTED = 2;
    private static final int MAX_FILE_CHARACTERS = 100_000;
    private static final long LOOK_MILLIS = 500;

    /** A guest may never ask for an address. */
    private static final long LOOKS_FOR_ADDRESSES = 240;

    @Override
    public String synopsis() {
        return "(-d TIME | -f FILE) [OPTION...]";
    }

    @Override
    public String purpose() {
        return "Asks for a lease, and says what was decided. The exit status is " + REJECTED + " if it was rejected.";
    }

    @Override
    public Flags flags() {
        return LeaseFlags.addTo(ClientFlags.common()
                        .value(
                                "f",
                                "file",
                                "FILE",
                                "A <lease> in XML or an OpenNebula template, instead of the flags below."))
                .toggle(null, "dry-run", "Only say what would be decided.")
                .toggle(null, "wait", "Return when its VMs run, with their addresses, or when it has finished.")
                .value(null, "repeat", "RULE", "daily, weekly, weekdays, 'every 2 weeks', or such as mon,thu.")
                .value(null, "count", "N", "How many occurrences in all.")
                .value(null, "until", "DATE", "The last day that may have one.")
                .value(null, "zone", "ZONE", "Of --start and the series, such as Europe/Madrid. Default: yours.")
                .toggle(null, "skip-conflicts", "Book the other occurrences if some cannot be.")
                .toggle(null, "override-limits", "For admins: do not hold it to its owner's limits.");
    }

    @Override
    public int run(CommandLine line, Console console) {
        Flags.refuseArguments(line);
        if (line.hasOption("wait") && line.hasOption("dry-run")) {
            throw new InputException("give --wait or --dry-run, not both");
        }
        ZoneId zone = line.hasOption("zone") ? Flags.read(line, "zone", null, WallClockTimes::zone) : SystemZone.get();

        LeaseSpec asked = line.hasOption("file") ? fromFile(line, zone, console) : LeaseFlags.read(line, zone);
        Form form = new Form(line).copy("dry-run", "repeat", "count", "until", "skip-conflicts", "override-limits");
        form.body().putAll(LeaseJsonWriter.write(asked));
        if (line.hasOption("zone") || line.hasOption("repeat")) {
            form.put("zone", zone.getId());
        }
        Connection server = new Connection(line, console);
        Answer lease = server.submit(form.body());
        if (!line.hasOption("json")) {
            describe(lease, line.hasOption("dry-run"), console.out());
        }
        List<Answer> all = lease.objects("occurrences").isEmpty() ? List.of(lease) : lease.objects("occurrences");
        Answer accepted = all.stream()
                .filter(one -> !Decisions.isRejected(one))
                .findFirst()
                .orElse(null);
        if (accepted == null || !line.hasOption("wait")) {
            lease.print(line, console, () -> {});
            return accepted == null ? REJECTED : 0;
        }
        Answer started = await(server, accepted.text("id"));
        started.print(line, console, () -> {
            console.out().println(Decisions.of(started));
            ShowLeaseCommand.printMachines(started, console.out());
        });
        return List.of(LeaseState.FAIL.label(), LeaseState.CANCELLED.label()).contains(started.text("state")) ? 1 : 0;
    }

    private static void describe(Answer lease, boolean isDryRun, PrintWriter out) {
        Function<Answer, String> sentence = isDryRun ? Decisions::wouldBe : Decisions::of;
        out.println(
                isDryRun
                        ? "This is a dry run, so nothing was submitted."
                        : "Lease submitted correctly.\nLease ID: " + lease.text("id"));
        if (lease.objects("occurrences").isEmpty()) {
            out.println(sentence.apply(lease));
            List<String> addresses = lease.objects("machines").stream()
                    .flatMap(vm -> vm.texts("addresses").stream())
                    .toList();
            if (!addresses.isEmpty()) {
                out.println("Addresses: " + String.join(" ", addresses));
            }
        } else {
            Table table =
                    new Table("ID", "Start", isDryRun ? "Decision" : "Decision, in series " + lease.text("series"));
            lease.objects("occurrences")
                    .forEach(one -> table.add(one.text("id"), one.text("requested_start"), sentence.apply(one)));
            table.print(out);
        }
        out.flush();
    }

    private static Answer await(Connection server, String id) {
        for (long looksWhileUp = 0; ; LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(LOOK_MILLIS))) {
            Answer lease = server.get("leases/" + id);
            List<Answer> vms = lease.objects("machines");
            boolean isUp = lease.text("state").equals(LeaseState.ACTIVE.label())
                    && vms.stream().allMatch(vm -> vm.text("state").matches("running|powered off|gone"));
            boolean hasAddresses = !lease.flag("expects_addresses")
                    || vms.stream()
                            .noneMatch(vm -> vm.text("state").equals("running")
                                    && vm.texts("addresses").isEmpty());
            if (Stream.of(LeaseState.DONE, LeaseState.FAIL, LeaseState.CANCELLED)
                            .anyMatch(state -> state.label().equals(lease.text("state")))
                    || (isUp && (hasAddresses || ++looksWhileUp > LOOKS_FOR_ADDRESSES))) {
                return lease;
            }
        }
    }

    private static LeaseSpec fromFile(CommandLine line, ZoneId zone, Console console) {
        LeaseFlags.firstGiven(line).ifPresent(flag -> {
            throw new InputException("--file describes the whole lease, so --" + flag + " cannot be given with it");
        });
        Path file = Values.path(line.getOptionValue("file"));
        String text = InputFiles.wholeText(file, "lease", MAX_FILE_CHARACTERS);
        String xml = text.stripLeading();
        if (!xml.startsWith("<")) {
            return TemplateFile.read(file, text, zone);
        }
        // Its local times are left to the server's zone, as over XML-RPC.
        return new XmlBinder(file.toString(), console::warn)
                .read(xml, LeaseXml.class)
                .toSpec(When::time);
    }
}
