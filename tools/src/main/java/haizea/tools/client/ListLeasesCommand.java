package haizea.tools.client;

import haizea.config.Console;
import haizea.config.Json;
import haizea.config.Times;
import haizea.config.xml.ReportedLease;
import haizea.tools.Command;
import haizea.tools.Flags;
import haizea.tools.Table;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.cli.CommandLine;

/** {@code haizea-list-leases} and {@code haizea-show-queue}. */
public final class ListLeasesCommand implements Command {
    private final boolean queueOnly;

    public ListLeasesCommand(boolean queueOnly) {
        this.queueOnly = queueOnly;
    }

    @Override
    public String purpose() {
        return queueOnly
                ? "Lists the leases that wait without a reservation, in order."
                : "Lists the unfinished leases.";
    }

    @Override
    public Flags flags() {
        return Connection.flags();
    }

    @Override
    public int run(CommandLine line, Console console) {
        Flags.refuseArguments(line);
        Connection server = new Connection(line, console);
        List<ReportedLease> leases = new ArrayList<>();
        for (Object xml : server.call(List.class, queueOnly ? "get_queue" : "get_leases")) {
            leases.add(ReportedLease.parse(server.expect(String.class, xml)));
        }
        if (line.hasOption("json")) {
            console.out()
                    .println(Json.write(
                            leases.stream().map(ReportedLease::fields).toList()));
        } else if (queueOnly && leases.isEmpty()) {
            console.out().println("Queue is empty.");
        } else {
            Table table = new Table("ID", "Type", "State", "Starting time", "Duration", "Nodes");
            for (ReportedLease lease : leases) {
                table.add(
                        lease.id(),
                        lease.type().label(),
                        lease.state().label(),
                        startingTime(lease),
                        Times.formatSpan(lease.seconds()) + ".00",
                        lease.vms());
            }
            table.print(console.out());
        }
        return 0;
    }

    private static String startingTime(ReportedLease lease) {
        return switch (lease.type()) {
            case BEST_EFFORT -> "Unspecified";
            case IMMEDIATE -> "Now";
            case ADVANCE_RESERVATION, DEADLINE -> lease.requestedStart();
        };
    }
}
