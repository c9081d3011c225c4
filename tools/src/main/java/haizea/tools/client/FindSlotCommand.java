package haizea.tools.client;

import haizea.config.Console;
import haizea.formats.text.Times;
import haizea.tools.cli.Command;
import haizea.tools.cli.Flags;
import haizea.tools.cli.Table;
import haizea.tools.client.http.Answer;
import haizea.tools.client.http.ClientFlags;
import haizea.tools.client.http.Connection;
import haizea.tools.client.http.Form;
import org.apache.commons.cli.CommandLine;

/** {@code haizea-find-slot}. */
public final class FindSlotCommand implements Command {
    @Override
    public String purpose() {
        return "Finds the earliest starts for a reservation, and the longest that it could last from a given time.";
    }

    @Override
    public Flags flags() {
        return ClientFlags.common()
                .value("n", "numnodes", "N", "How many VMs. Default: 1.")
                .value("c", "cpu", "CORES", "For each VM. Default: 1.")
                .value("m", "mem", "MB", "For each VM. Default: 1024.")
                .value(null, "res", "NAME:N,...", "More for each VM.")
                .value("d", "duration", "TIME", "At least this long. Default: any time.")
                .value("t", "start", "WHEN", "From when to look. Default: now.")
                .value(null, "count", "N", "How many starts. Default: 3.");
    }

    @Override
    public int run(CommandLine line, Console console) {
        Flags.refuseArguments(line);
        Form form = new Form(line)
                .copy("cpu", "duration", "count")
                .copyAs("numnodes", "vms")
                .copyAs("mem", "memory")
                .copyAs("res", "resources")
                .time("start", "from");
        Answer answer = new Connection(line, console).get("availability" + form.query());
        return answer.print(line, console, () -> {
            console.out()
                    .println(
                            answer.text("longest_seconds").equals("0")
                                    ? "There is no room at " + answer.text("from") + "."
                                    : "From " + answer.text("from") + " the longest duration is " + longest(answer)
                                            + ".");
            Table table = new Table("Start", "Longest", "");
            answer.objects("starts")
                    .forEach(start -> table.add(
                            start.text("start"), longest(start), start.flag("preempts") ? "by preempting" : ""));
            if (answer.objects("starts").isEmpty()) {
                console.out().println("No later start has room either, as the hosts stand.");
            } else {
                table.print(console.out());
            }
        });
    }

    private static String longest(Answer answer) {
        return answer.text("longest_seconds").isEmpty()
                ? "unlimited"
                : Times.formatSpan(answer.number("longest_seconds"));
    }
}
