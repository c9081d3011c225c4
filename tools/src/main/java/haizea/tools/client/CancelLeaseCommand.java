package haizea.tools.client;

import haizea.config.Console;
import haizea.config.Json;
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
        return Connection.leaseFlags();
    }

    @Override
    public int run(CommandLine line, Console console) {
        Flags.refuseArguments(line);
        long id = Connection.leaseId(line);
        new Connection(line, console).call("cancel_lease", id);
        if (line.hasOption("json")) {
            console.out().println(Json.write(new TreeMap<>(Map.of("id", id, "state", LeaseState.CANCELLED.label()))));
        } else {
            console.out().println("Lease " + id + " is cancelled.");
        }
        return 0;
    }
}
