package haizea.tools.client.http;

import haizea.config.Console;
import haizea.formats.io.Json;
import haizea.formats.text.Values;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.cli.CommandLine;
import org.jspecify.annotations.Nullable;

/** A JSON object from the server. What is missing or null reads as empty. */
public record Answer(Map<String, ?> fields) {
    public String text(String name) {
        return Objects.toString(fields.get(name), "");
    }

    public long number(String name) {
        return fields.get(name) instanceof Number number ? number.longValue() : 0;
    }

    /** Without an exponent, and without decimals if it is whole. */
    public String decimal(String name) {
        return fields.get(name) instanceof Number number ? Values.plain(number.doubleValue()) : "";
    }

    /** Its own fields, such as {@code CPU:100 Memory:1024}. */
    public String amounts() {
        return fields.keySet().stream().map(name -> name + ":" + decimal(name)).collect(Collectors.joining(" "));
    }

    public boolean flag(String name) {
        return Objects.equals(fields.get(name), true);
    }

    public List<String> texts(String name) {
        return items(name).map(String::valueOf).toList();
    }

    public List<Answer> objects(String name) {
        return items(name).map(Answer::of).toList();
    }

    public Answer object(String name) {
        return of(fields.get(name));
    }

    private Stream<?> items(String name) {
        return fields.get(name) instanceof List<?> list ? list.stream() : Stream.empty();
    }

    @SuppressWarnings("unchecked") // A JSON object's names are text.
    private static Answer of(@Nullable Object value) {
        return new Answer(value instanceof Map ? (Map<String, ?>) value : Map.of());
    }

    /** Prints it as one line of JSON if the flag asks for that, and otherwise lets the command speak. */
    public int print(CommandLine line, Console console, Runnable inWords) {
        if (line.hasOption("json")) {
            console.out().println(Json.write(fields));
        } else {
            inWords.run();
        }
        return 0;
    }
}
