package haizea.tools.client;

import haizea.config.Console;
import haizea.core.lease.LeaseType;
import haizea.formats.io.Json;
import haizea.formats.text.Times;
import haizea.tools.cli.Command;
import haizea.tools.cli.Flags;
import haizea.tools.cli.Table;
import haizea.tools.client.http.Answer;
import haizea.tools.client.http.ClientFlags;
import haizea.tools.client.http.Connection;
import haizea.tools.client.http.Form;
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
                : "Lists the unfinished leases, or those that the flags choose.";
    }

    @Override
    public Flags flags() {
        return queueOnly
                ? ClientFlags.common()
                : ClientFlags.common()
                        .toggle("a", "all", "With the finished ones.")
                        .value("u", "user", "NAME", "Only this user's.")
                        .value(null, "state", "STATE,...", "Only in these states, such as Active,Queued or Done.")
                        .value(null, "type", "TYPE,...", "Only of these types: Best-effort, AR, Immediate, Deadline.")
                        .value(null, "host", "HOSTS", "Only those planned on these hosts.")
                        .value(null, "series", "ID", "Only of this series.")
                        .value(null, "finished-from", "TIME", "Only those that finished at this time or later.")
                        .value(null, "finished-to", "TIME", "Only those that finished at this time or earlier.");
    }

    @Override
    public int run(CommandLine line, Console console) {
        Flags.refuseArguments(line);
        Connection server = new Connection(line, console);
        Form form = new Form(line)
                .copy("user", "state", "type", "host", "series")
                .time("finished-from", "finished_from")
                .time("finished-to", "finished_to");
        if (line.hasOption("all")
                || line.getOptionValue("state", "").matches("(?i).*(done|cancelled|fail|rejected).*")) {
            form.put("finished", true);
        }
        List<Answer> leases = server.all(queueOnly ? "queue" : "leases", form);
        if (line.hasOption("json")) {
            console.out().println(Json.write(leases.stream().map(Answer::fields).toList()));
        } else if (queueOnly && leases.isEmpty()) {
            console.out().println("Queue is empty.");
        } else {
            Table table = new Table(
                    "ID",
                    "Type",
                    "State",
                    "Starting time",
                    "Duration",
                    "Nodes",
                    queueOnly ? "Expected start" : "",
                    queueOnly ? "Reason" : "");
            for (Answer lease : leases) {
                table.add(
                        lease.text("id"),
                        lease.text("type"),
                        lease.text("state"),
                        startingTime(lease),
                        Times.formatSpan(lease.number("seconds")) + ".00",
                        lease.text("vms"),
                        queueOnly ? lease.text("start") : "",
                        lease.text("waits_for"));
            }
            table.print(console.out());
        }
        return 0;
    }

    /** As Haizea prints it, in the server's zone. */
    private static String startingTime(Answer lease) {
        String start = lease.text("requested_start");
        if (start.isEmpty()) {
            return lease.text("type").equals(LeaseType.IMMEDIATE.label()) ? "Now" : "Unspecified";
        }
        return start.substring(0, "2000-01-01T00:00:00".length()).replace('T', ' ') + ".00";
    }
}
