package haizea.tools.client;

import static java.nio.charset.StandardCharsets.UTF_8;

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
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.cli.CommandLine;

/** {@code haizea-unclaimed-disks}. */
public final class UnclaimedDisksCommand implements Command {
    @Override
    public String synopsis() {
        return "[--disk NAME (--download FILE | --save-as NAME --user USER | --delete)] [OPTION...]";
    }

    @Override
    public String purpose() {
        return "For admins: lists the disks that no lease has, or downloads one, gives it to a user, or deletes it.";
    }

    @Override
    public Flags flags() {
        return ClientFlags.common()
                .value(null, "disk", "NAME", "One disk, as the list names it.")
                .value(null, "host", "HOST", "Its host, if several have a disk of that name.")
                .value(null, "download", "FILE", "Write it to a new file, as qcow2.")
                .value(null, "save-as", "NAME", "Copy it to a private image of the user.")
                .value(null, "user", "USER", "Who gets the image.")
                .toggle(null, "delete", "Delete it now.");
    }

    @Override
    public int run(CommandLine line, Console console) {
        Flags.refuseArguments(line);
        long actions = Stream.of("download", "save-as", "delete")
                .filter(line::hasOption)
                .count();
        if (actions != (line.hasOption("disk") ? 1 : 0)) {
            throw new InputException("give --disk with one of --download, --save-as and --delete");
        }
        if (line.hasOption("save-as") != line.hasOption("user")) {
            throw new InputException("--save-as and --user go together");
        }
        Connection server = new Connection(line, console);
        if (actions == 0) {
            Answer answer = server.get("unclaimed-disks");
            return answer.print(line, console, () -> list(answer.objects("disks"), console.out()));
        }
        String disk = "unclaimed-disks/" + URLEncoder.encode(line.getOptionValue("disk"), UTF_8);
        if (line.hasOption("save-as")) {
            Map<String, Object> body =
                    new TreeMap<>(new Form(line).copy("user", "host").body());
            body.put("name", line.getOptionValue("save-as"));
            return server.ask("POST", disk + "/images", body)
                    .print(line, console, () -> console.out().println("Saved. The disk stays until it is deleted."));
        }
        String path =
                disk + (line.hasOption("host") ? "?host=" + URLEncoder.encode(line.getOptionValue("host"), UTF_8) : "");
        return line.hasOption("delete")
                ? server.ask("DELETE", path, null)
                        .print(line, console, () -> console.out().println("Deleted."))
                : LeaseDisksCommand.download(server, path, line, console);
    }

    private static void list(List<Answer> disks, PrintWriter out) {
        Table table = new Table("Disk", "Host", "Remark");
        disks.forEach(disk -> table.add(
                disk.text("name"),
                disk.text("host"),
                disk.flag("may_be_incomplete") ? "may be old or half copied" : ""));
        table.print(out);
    }
}
