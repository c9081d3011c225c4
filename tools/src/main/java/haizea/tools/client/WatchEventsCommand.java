package haizea.tools.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import haizea.config.Console;
import haizea.formats.io.Json;
import haizea.formats.text.Words;
import haizea.tools.cli.Command;
import haizea.tools.cli.Flags;
import haizea.tools.client.http.Answer;
import haizea.tools.client.http.ClientFlags;
import haizea.tools.client.http.Connection;
import haizea.tools.client.http.Form;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Map;
import org.apache.commons.cli.CommandLine;

/** {@code haizea-watch-events}. */
public final class WatchEventsCommand implements Command {
    @Override
    public String purpose() {
        return "Prints what happens to leases, a line each, until it is interrupted or the server stops.";
    }

    @Override
    public Flags flags() {
        return ClientFlags.common()
                .value(null, "after", "ID", "Begin after this event, as far as the server still has them.");
    }

    @Override
    public int run(CommandLine line, Console console) {
        Flags.refuseArguments(line);
        Connection server = new Connection(line, console);
        Form form = new Form(line).copy("after");
        // The server ends a stream now and then, to see the token again.
        while (!console.out().checkError()) {
            try (BufferedReader stream = new BufferedReader(new InputStreamReader(
                    server.open("events" + form.query(), Map.of("Accept", "text/event-stream")), UTF_8))) {
                for (String text = stream.readLine();
                        text != null && !console.out().checkError();
                        text = stream.readLine()) {
                    if (text.startsWith("id: ")) {
                        form.put("after", text.substring("id: ".length()));
                    } else if (text.startsWith("data: ")) {
                        Answer event = new Answer(
                                Json.object(text.substring("data: ".length()).getBytes(UTF_8)));
                        event.print(
                                line,
                                console,
                                () -> console.out()
                                        .println(Words.oneLine(event.text("time") + "  " + event.text("type")
                                                + "  lease " + event.text("lease") + "  " + event.text("text"))));
                    }
                }
            } catch (IOException e) {
                throw server.failure(e, false);
            }
        }
        return 0;
    }
}
