package haizea.tools.client;

import haizea.config.Console;
import haizea.core.lease.LeaseState;
import haizea.formats.io.Json;
import haizea.formats.text.InputException;
import haizea.formats.text.Words;
import haizea.tools.cli.Command;
import haizea.tools.cli.Flags;
import haizea.tools.client.http.Answer;
import haizea.tools.client.http.ClientFlags;
import haizea.tools.client.http.Connection;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.cli.CommandLine;

/** {@code haizea-cancel-lease}. */
public final class CancelLeaseCommand implements Command {
    @Override
    public String synopsis() {
        return "(-l ID | --series ID) [OPTION...]";
    }

    @Override
    public String purpose() {
        return "Cancels a lease, in whatever state it is.";
    }

    @Override
    public Flags flags() {
        return ClientFlags.forLease()
                .value(null, "series", "ID", "All occurrences of a series that have not begun, instead.");
    }

    @Override
    public int run(CommandLine line, Console console) {
        Flags.refuseArguments(line);
        if (line.hasOption("series") && line.hasOption("lease")) {
            throw new InputException("give --lease or --series, not both");
        }
        if (line.hasOption("series")) {
            Connection server = new Connection(line, console);
            Answer answer =
                    server.ask("DELETE", "series/" + Flags.whole(line, "series", null, 1, Integer.MAX_VALUE), null);
            return answer.print(
                    line,
                    console,
                    () -> console.out()
                            .println("Cancelled "
                                    + Words.count(answer.texts("cancelled").size(), "occurrence") + "."));
        }
        long id = ClientFlags.leaseId(line);
        new Connection(line, console).call("cancel_lease", id);
        if (line.hasOption("json")) {
            console.out().println(Json.write(new TreeMap<>(Map.of("id", id, "state", LeaseState.CANCELLED.label()))));
        } else {
            console.out().println("Lease " + id + " is cancelled.");
        }
        return 0;
    }
}
