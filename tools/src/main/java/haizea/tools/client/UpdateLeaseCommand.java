package haizea.tools.client;

import haizea.config.Console;
import haizea.tools.cli.Command;
import haizea.tools.cli.Flags;
import haizea.tools.client.http.Answer;
import haizea.tools.client.http.ClientFlags;
import haizea.tools.client.http.Connection;
import haizea.tools.client.http.Form;
import org.apache.commons.cli.CommandLine;

/** {@code haizea-update-lease}. */
public final class UpdateLeaseCommand implements Command {
    @Override
    public String synopsis() {
        return "-l ID (-d TIME | -t WHEN | -n N | --deadline WHEN | --override-limits | --end) [OPTION...]";
    }

    @Override
    public String purpose() {
        return "Extends, shortens, moves, resizes or ends a lease. A change that is refused changes nothing.";
    }

    @Override
    public Flags flags() {
        return ClientFlags.forLease()
                .value("d", "duration", "TIME", "The new duration in all, or such as +30m or -30m.")
                .value("t", "start", "WHEN", "The new start, if it has not begun: now, +2h, or a date and time.")
                .value(null, "deadline", "WHEN", "The new deadline.")
                .value("n", "numnodes", "N", "The new number of VMs. If it runs, the last ones stop, or more start.")
                .toggle(null, "override-limits", "For admins: do not hold the change to its owner's limits.")
                .toggle(null, "end", "End it now, as done.");
    }

    @Override
    public int run(CommandLine line, Console console) {
        Flags.refuseArguments(line);
        Form form = new Form(line)
                .copy("duration", "end", "override-limits")
                .copyAs("numnodes", "vms")
                .time("start", "start")
                .time("deadline", "deadline");
        Answer lease = new Connection(line, console).ask("POST", ClientFlags.leasePath(line), form.body());
        return lease.print(
                line,
                console,
                () -> console.out()
                        .println("Lease " + lease.text("id")
                                + (line.hasOption("end") ? " has ended." : " is changed. " + Decisions.of(lease))));
    }
}
