package haizea.tools.client;

import haizea.config.Console;
import haizea.config.InputException;
import haizea.config.InputFiles;
import haizea.config.Json;
import haizea.config.Values;
import haizea.config.WallClockTimes;
import haizea.config.Words;
import haizea.config.xml.LeaseXml;
import haizea.config.xml.ReportedLease;
import haizea.config.xml.XmlBinder;
import haizea.core.lease.LeaseState;
import haizea.tools.Command;
import haizea.tools.Flags;
import java.nio.file.Path;
import java.time.ZoneOffset;
import org.apache.commons.cli.CommandLine;

/** {@code haizea-request-lease}. */
public final class RequestLeaseCommand implements Command {
    private static final int REJECTED = 2;
    private static final int MAX_FILE_CHARACTERS = 100_000;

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
        return LeaseFlags.addTo(Connection.flags()
                .value("f", "file", "FILE", "A <lease> in XML or an OpenNebula template, instead of the flags below."));
    }

    @Override
    public int run(CommandLine line, Console console) {
        Flags.refuseArguments(line);
        String xml = line.hasOption("file")
                ? fromFile(line, console)
                : LeaseFlags.read(line).toXml();
        Connection server = new Connection(line, console);
        long id = server.call(Long.class, "create_lease", xml);
        if (!line.hasOption("json")) {
            console.out().println("Lease submitted correctly.\nLease ID: " + id);
            console.out().flush();
        }
        ReportedLease lease;
        try {
            lease = ReportedLease.parse(server.call(String.class, "get_lease", id));
        } catch (InputException e) {
            throw new InputException(
                    "lease " + id + " was submitted, but what became of it is unknown: " + e.getMessage());
        }
        if (line.hasOption("json")) {
            console.out().println(Json.write(lease.fields()));
        } else {
            console.out()
                    .println(Words.oneLine(decision(lease)
                            + (lease.decision().price().isEmpty()
                                    ? ""
                                    : " The price is " + lease.decision().price() + ".")));
        }
        return lease.state() == LeaseState.REJECTED || lease.state() == LeaseState.REJECTED_BY_USER ? REJECTED : 0;
    }

    private static String decision(ReportedLease lease) {
        ReportedLease.Decision decision = lease.decision();
        String where =
                (decision.hosts().chars().allMatch(Character::isDigit) ? " on host " : " on hosts ") + decision.hosts();
        return switch (lease.state()) {
            case REJECTED, REJECTED_BY_USER -> "It was rejected: " + decision.reason() + ".";
            case QUEUED -> "It is queued, and will start when there is room.";
            case ACTIVE -> "It is running" + where + ", until " + decision.end() + ".";
            case READY, SCHEDULED, PREPARING ->
                switch (lease.type()) {
                    case BEST_EFFORT -> "It is expected to start at " + decision.start() + where + ".";
                    case DEADLINE ->
                        "It will end by its deadline; for now it is planned from " + decision.start() + " to "
                                + decision.end() + ".";
                    default -> "It starts at " + decision.start() + where + ".";
                };
            default -> "It is " + lease.state().label() + ".";
        };
    }

    /** Checked here too, so that a mistake is reported with the file's name. */
    private static String fromFile(CommandLine line, Console console) {
        for (String flag : LeaseFlags.NAMES) {
            if (line.hasOption(flag)) {
                throw new InputException("--file describes the whole lease, so --" + flag + " cannot be given with it");
            }
        }
        Path file = Values.path(line.getOptionValue("file"));
        String xml = InputFiles.wholeText(file, "lease", MAX_FILE_CHARACTERS);
        if (!xml.stripLeading().startsWith("<")) {
            return TemplateFile.read(file, xml).toXml();
        }
        xml = xml.stripLeading();
        new XmlBinder(file.toString(), console::warn)
                .read(xml, LeaseXml.class)
                .toRequest(0, 0, time -> WallClockTimes.instant(time, 0, ZoneOffset.UTC));
        return xml;
    }
}
