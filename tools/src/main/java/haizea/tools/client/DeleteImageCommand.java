package haizea.tools.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import haizea.config.Console;
import haizea.tools.cli.Command;
import haizea.tools.cli.Flags;
import haizea.tools.client.http.ClientFlags;
import haizea.tools.client.http.Connection;
import java.net.URLEncoder;
import org.apache.commons.cli.CommandLine;

/** {@code haizea-delete-image}. */
public final class DeleteImageCommand implements Command {
    @Override
    public String synopsis() {
        return "-i NAME [OPTION...]";
    }

    @Override
    public String purpose() {
        return "Deletes one of your private images.";
    }

    @Override
    public Flags flags() {
        return ClientFlags.common().value("i", "vmimage", "NAME", "The image.");
    }

    @Override
    public int run(CommandLine line, Console console) {
        Flags.refuseArguments(line);
        return new Connection(line, console)
                .ask(
                        "DELETE",
                        "images/" + Flags.read(line, "vmimage", null, name -> URLEncoder.encode(name, UTF_8)),
                        null)
                .print(line, console, () -> console.out().println("The image is deleted."));
    }
}
