package haizea.tools.client;

import haizea.config.Console;
import haizea.core.lease.Nodes;
import haizea.tools.cli.Command;
import haizea.tools.cli.Flags;
import haizea.tools.client.http.ClientFlags;
import haizea.tools.client.http.Connection;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.cli.CommandLine;

/** {@code haizea-reboot-lease}. */
public final class RebootLeaseCommand implements Command {
    @Override
    public String synopsis() {
        return "-l ID [OPTION...]";
    }

    @Override
    public String purpose() {
        return "Reboots a running lease's VMs, and boots those that have powered off.";
    }

    @Override
    public Flags flags() {
        return ClientFlags.forLease()
                .value(null, "vm", "N", "Only this VM, counted from 1.")
                .toggle(null, "hard", "Reset it without asking the guest.");
    }

    @Override
    public int run(CommandLine line, Console console) {
        Flags.refuseArguments(line);
        Map<String, Object> body = new TreeMap<>(Map.of("hard", line.hasOption("hard")));
        if (line.hasOption("vm")) {
            body.put("vm", Flags.whole(line, "vm", null, 1, Nodes.MAX_COUNT));
        }
        return new Connection(line, console)
                .ask("POST", ClientFlags.leasePath(line) + "/reboot", body)
                .print(line, console, () -> console.out().println("The reboot has been asked for."));
    }
}
