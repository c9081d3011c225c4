package haizea.tools.client.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import haizea.formats.request.When;
import haizea.formats.text.SystemZone;
import haizea.tools.cli.Flags;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.cli.CommandLine;

/** The API's fields, from a command's flags. The server checks their values. */
public final class Form {
    private final CommandLine line;
    private final Map<String, Object> fields = new LinkedHashMap<>();

    public Form(CommandLine line) {
        this.line = line;
    }

    /** Each flag that was given becomes the field of its name, with underscores. */
    public Form copy(String... flags) {
        Stream.of(flags).forEach(flag -> copyAs(flag, flag.replace('-', '_')));
        return this;
    }

    public Form copyAs(String flag, String field) {
        return line.hasOption(flag) ? put(field, requireNonNullElse(line.getOptionValue(flag), true)) : this;
    }

    /** A local time is in the user's zone. */
    public Form time(String flag, String field) {
        return line.hasOption(flag)
                ? put(
                        field,
                        Flags.read(
                                line,
                                flag,
                                null,
                                text -> When.nowOrTime(text)
                                        .in(SystemZone.get())
                                        .toString()))
                : this;
    }

    public Form put(String field, Object value) {
        fields.put(field, value);
        return this;
    }

    public Map<String, Object> body() {
        return fields;
    }

    /** With its question mark. */
    public String query() {
        return fields.entrySet().stream()
                .map(field -> field.getKey() + "="
                        + URLEncoder.encode(field.getValue().toString(), UTF_8))
                .collect(Collectors.joining("&", "?", ""));
    }
}
