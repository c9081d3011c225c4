package haizea.tools.client;

import haizea.config.Console;
import haizea.formats.io.Json;
import haizea.tools.cli.Command;
import haizea.tools.cli.Flags;
import haizea.tools.cli.Table;
import haizea.tools.client.http.ClientFlags;
import haizea.tools.client.http.Connection;
import java.util.List;
import java.util.Map;
import org.apache.commons.cli.CommandLine;

/** {@code haizea-list-hosts}. */
public final class ListHostsCommand implements Command {
    @Override
    public String purpose() {
        return "Lists the hosts. CPUs is in percent of a core, and Mem in MB.";
    }

    @Override
    public Flags flags() {
        return ClientFlags.common();
    }

    @Override
    public int run(CommandLine line, Console console) {
        Flags.refuseArguments(line);
        Connection server = new Connection(line, console);
        List<?> hosts = server.call(List.class, "get_hosts");
        if (line.hasOption("json")) {
            console.out().println(Json.write(hosts));
            return 0;
        }
        Table table = new Table("ID", "Hostname", "CPUs", "Mem");
        for (Object item : hosts) {
            Map<?, ?> host = server.expect(Map.class, item);
            table.add(host.get("id"), host.get("hostname"), host.get("cpu"), host.get("mem"));
        }
        table.print(console.out());
        for (Object item : hosts) {
            Map<?, ?> host = server.expect(Map.class, item);
            if (host.get("problem") instanceof String problem && !problem.isEmpty()) {
                console.warn(host.get("hostname") + ": " + problem);
            }
        }
        return 0;
    }
}
