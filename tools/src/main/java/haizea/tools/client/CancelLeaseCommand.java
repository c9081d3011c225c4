package haizea.tools.client;

import haizea.config.Console;
import haizea.config.Values;
import haizea.core.lease.LeaseState;
import haizea.tools.Command;
import haizea.tools.Flags;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.cli.CommandLine;

/** {@code haizea-cancel-lease}. */
public final class CancelLeaseCommand implements Command {
    @Override
    public String synopsis() {
        return "-l ID [OPTION...]";
    }

    @Override
    public String purpose() {
        return "Cancels a lease, in whatever state it is.";
    }

    @Override
    public Flags flags() {
        return Connection.flags().value("l", "lease", "ID", "The lease.");
    }

    @Override
    public int run(CommandLine line, Console console) {
        Flags.refuseArguments(line);
        long id = Flags.read(line, "lease", null, text -> Values.whole(text, 0, Integer.MAX_VALUE));
        new Connection(line, console).call("cancel_lease", id);
        if (line.hasOption("json")) {
            Json.print(new TreeMap<>(Map.of("id", id, "state", LeaseState.CANCELLED.label())), console.out());
        } else {
            console.out().println("Lease " + id + " is cancelled.");
        }
        return 0;
    }
}
