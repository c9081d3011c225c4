package haizea.tools.client;

import haizea.config.Console;
import haizea.tools.cli.Command;
import haizea.tools.cli.Flags;
import haizea.tools.cli.Table;
import haizea.tools.client.http.Answer;
import haizea.tools.client.http.ClientFlags;
import haizea.tools.client.http.Connection;
import haizea.tools.client.http.Form;
import org.apache.commons.cli.CommandLine;

/** {@code haizea-usage}. */
public final class UsageCommand implements Command {
    @Override
    public String purpose() {
        return "Shows the VM-hours and resource-hours that leases have used, by user and period."
                + " Days are those of the server's zone.";
    }

    @Override
    public Flags flags() {
        return ClientFlags.common()
                .value(null, "from", "DATE", "The first day.")
                .value(null, "to", "DATE", "The last day.")
                .value(null, "by", "PERIOD", "day, month (the default), year or total.")
                .value("u", "user", "NAME", "Only this user's.");
    }

    @Override
    public int run(CommandLine line, Console console) {
        Flags.refuseArguments(line);
        Answer answer = new Connection(line, console)
                .get("usage" + new Form(line).copy("from", "to", "by", "user").query());
        return answer.print(line, console, () -> {
            Table table = new Table("Period", "User", "VM-hours", "Resource-hours");
            answer.objects("usage")
                    .forEach(row -> table.add(
                            row.text("period"),
                            row.text("user").isEmpty() ? "-" : row.text("user"),
                            row.decimal("vm_hours"),
                            row.object("resource_hours").amounts()));
            table.print(console.out());
        });
    }
}
