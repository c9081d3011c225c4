package haizea.tools.client;

import haizea.config.Console;
import haizea.formats.text.Times;
import haizea.formats.text.Words;
import haizea.tools.cli.Command;
import haizea.tools.cli.Flags;
import haizea.tools.cli.Table;
import haizea.tools.client.http.Answer;
import haizea.tools.client.http.ClientFlags;
import haizea.tools.client.http.Connection;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.cli.CommandLine;

/** {@code haizea-show-lease}. */
public final class ShowLeaseCommand implements Command {
    @Override
    public String synopsis() {
        return "-l ID [OPTION...]";
    }

    @Override
    public String purpose() {
        return "Shows a lease: why it waits and until when, its VMs with their addresses, and its history.";
    }

    @Override
    public Flags flags() {
        return ClientFlags.forLease();
    }

    @Override
    public int run(CommandLine line, Console console) {
        Flags.refuseArguments(line);
        Answer lease = new Connection(line, console).get(ClientFlags.leasePath(line));
        return lease.print(line, console, () -> print(lease, console.out()));
    }

    private static void print(Answer lease, PrintWriter out) {
        Map<String, String> rows = new LinkedHashMap<>();
        rows.put(
                "Lease",
                lease.text("id") + ", " + lease.text("type") + (lease.flag("preemptible") ? ", preemptible" : ""));
        rows.put("Name", lease.text("name"));
        rows.put("Series", lease.text("series"));
        rows.put("State", lease.text("state"));
        rows.put("Reason", lease.text("reason"));
        rows.put("Waits for", lease.text("waits_for"));
        rows.put("User", lease.text("user"));
        rows.put(
                "VMs",
                lease.objects("node_sets").stream()
                        .map(ShowLeaseCommand::nodeSet)
                        .collect(Collectors.joining(" + ")));
        rows.put("Image", lease.text("image"));
        rows.put("Duration", Times.formatSpan(lease.number("seconds")));
        rows.put("Submitted", lease.text("submitted"));
        rows.put(
                "Start",
                lease.text("start")
                        + (lease.text("start_is").isEmpty()
                                ? ""
                                : lease.text("start_is").equals("promise") ? " (a promise)" : " (an estimate)"));
        rows.put("End", lease.text("end"));
        rows.put("Deadline", lease.text("deadline"));
        rows.put("Hosts", lease.text("hosts"));
        rows.put("Disks kept until", lease.text("disks_kept_until"));

        rows.forEach((name, value) -> {
            if (!value.isEmpty()) {
                out.println(String.format("%-18s", name + ":") + Words.oneLine(value));
            }
        });
        printMachines(lease, out);
        out.println();
        lease.objects("history")
                .forEach(entry -> out.println(Words.oneLine(" " + entry.text("time") + "  " + entry.text("text"))));
    }

    private static String nodeSet(Answer set) {
        return set.text("vms") + " of " + set.object("resources").amounts();
    }

    static void printMachines(Answer lease, PrintWriter out) {
        if (lease.objects("machines").isEmpty()) {
            return;
        }
        Table table = new Table("VM", "State", "Host", "Addresses", "Console", "Console password");
        for (Answer vm : lease.objects("machines")) {
            table.add(
                    vm.text("number"),
                    vm.text("state"),
                    vm.text("host"),
                    String.join(" ", vm.texts("addresses")),
                    vm.text("console"),
                    vm.text("console_password"));
        }
        out.println();
        table.print(out);
    }
}
