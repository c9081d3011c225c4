package haizea.tools.client;

import haizea.config.Console;
import haizea.tools.cli.Command;
import haizea.tools.cli.Flags;
import haizea.tools.cli.Table;
import haizea.tools.client.http.Answer;
import haizea.tools.client.http.ClientFlags;
import haizea.tools.client.http.Connection;
import org.apache.commons.cli.CommandLine;

/** {@code haizea-list-images}. */
public final class ListImagesCommand implements Command {
    @Override
    public String purpose() {
        return "Lists the images that you may boot.";
    }

    @Override
    public Flags flags() {
        return ClientFlags.common();
    }

    @Override
    public int run(CommandLine line, Console console) {
        Flags.refuseArguments(line);
        Answer answer = new Connection(line, console).get("images");
        return answer.print(line, console, () -> {
            Table table = new Table("Name", "MB", "Whose");
            answer.objects("images")
                    .forEach(image -> table.add(
                            image.text("name"),
                            image.text("megabytes"),
                            image.flag("private") ? "yours" : "the site's"));
            table.print(console.out());
        });
    }
}
