package haizea.tools.client;

import haizea.config.Console;
import haizea.formats.text.InputException;
import haizea.tools.cli.Command;
import haizea.tools.cli.Flags;
import haizea.tools.cli.Table;
import haizea.tools.client.http.Answer;
import haizea.tools.client.http.ClientFlags;
import haizea.tools.client.http.Connection;
import haizea.tools.client.http.Form;
import java.io.PrintWriter;
import java.util.List;
import org.apache.commons.cli.CommandLine;

/** {@code haizea-maintenance}. */
public final class MaintenanceCommand implements Command {
    private static final int REFUSED = 2;

    @Override
    public String synopsis() {
        return "[--hosts HOSTS [-t WHEN] [-d TIME] | --end ID] [OPTION...]";
    }

    @Override
    public String purpose() {
        return "Lists maintenance, plans it, or ends it. With --hosts alone it drains them until further notice.\n"
                + "If a lease would be harmed, nothing is changed and the exit status is " + REFUSED + ".";
    }

    @Override
    public Flags flags() {
        return ClientFlags.common()
                .value(null, "hosts", "HOSTS", "Numbers, ranges or names, such as 1-4,node7.")
                .value("t", "start", "WHEN", "Default: as soon as their leases can leave.")
                .value("d", "duration", "TIME", "Default: until --end.")
                .value(null, "reason", "TEXT", "For users to see.")
                .toggle(null, "dry-run", "Only list what would happen.")
                .toggle(null, "force", "Even if leases fail, end early or lose work.")
                .value(null, "end", "ID", "Give the hosts back.");
    }

    @Override
    public int run(CommandLine line, Console console) {
        Flags.refuseArguments(line);
        Form form = new Form(line)
                .copy("hosts", "duration", "reason", "dry-run", "force")
                .time("start", "start");
        Connection server = new Connection(line, console);
        if (line.hasOption("end") && !form.body().isEmpty()) {
            throw new InputException("--end takes only the maintenance's id");
        }
        if (line.hasOption("end")) {
            long id = Flags.whole(line, "end", null, 1, Integer.MAX_VALUE);
            return server.ask("DELETE", "maintenance/" + id, null)
                    .print(line, console, () -> console.out().println("Maintenance " + id + " has ended."));
        }
        if (form.body().isEmpty()) {
            Answer answer = server.get("maintenance");
            return answer.print(line, console, () -> list(answer.objects("maintenance"), console.out()));
        }
        Answer result = server.ask("POST", "maintenance", form.body());
        result.print(line, console, () -> report(result, line.hasOption("dry-run"), console.out()));
        return result.objects("effects").stream().anyMatch(effect -> effect.flag("harmful")) && !result.flag("made")
                ? REFUSED
                : 0;
    }

    private static void list(List<Answer> windows, PrintWriter out) {
        Table table = new Table("ID", "Hosts", "Start", "End", "Still needed by", "Reason");
        windows.forEach(window -> table.add(
                window.text("id"),
                String.join(",", window.texts("hosts")),
                window.text("start"),
                window.text("end"),
                String.join(",", window.texts("still_needed_by")),
                window.text("reason")));
        table.print(out);
    }

    private static void report(Answer result, boolean isDryRun, PrintWriter out) {
        result.objects("effects")
                .forEach(effect -> out.println((effect.flag("harmful") ? "! " : "  ") + "Lease " + effect.text("lease")
                        + " " + effect.text("text") + "."));
        String when = " from " + result.text("start")
                + (result.text("end").isEmpty() ? ", until further notice." : " to " + result.text("end") + ".");
        if (result.flag("made")) {
            out.println("Maintenance " + result.text("id") + " is planned" + when);
            if (!result.texts("still_needed_by").isEmpty()) {
                out.println("VMs or disks that these leases need are still there: "
                        + String.join(", ", result.texts("still_needed_by"))
                        + ". Switch the hosts off only when haizea-maintenance lists none.");
            }
        } else {
            out.println(
                    isDryRun
                            ? "This is a dry run, so nothing was changed. It would last" + when
                            : "Nothing was changed, because of the leases marked with !. Choose another time, or add --force.");
        }
    }
}
