package haizea.tools.client;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import haizea.config.xml.ReportedLease;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Prints maps, lists and plain values as one line of JSON. */
final class Json {
    private Json() {}

    static void print(Object value, PrintWriter out) {
        try (JsonGenerator json =
                new JsonFactory().createGenerator(out).disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET)) {
            write(value, json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        out.println();
    }

    static Map<String, @Nullable Object> of(ReportedLease lease) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("id", lease.id());
        fields.put("type", lease.type().label());
        fields.put("state", lease.state().label());
        fields.put("user", orNull(lease.owner()));
        fields.put("vms", lease.vms());
        fields.put("preemptible", lease.preemptible());
        fields.put("seconds", lease.seconds());
        fields.put("start", orNull(lease.decision().start()));
        fields.put("end", orNull(lease.decision().end()));
        fields.put("hosts", orNull(lease.decision().hosts()));
        fields.put("reason", orNull(lease.decision().reason()));
        fields.put(
                "price",
                lease.decision().price().isEmpty()
                        ? 0
                        : Double.parseDouble(lease.decision().price()));
        return fields;
    }

    private static @Nullable String orNull(String text) {
        return text.isEmpty() ? null : text;
    }

    private static void write(@Nullable Object value, JsonGenerator json) throws IOException {
        if (value instanceof Map<?, ?> fields) {
            json.writeStartObject();
            for (Map.Entry<?, ?> field : fields.entrySet()) {
                json.writeFieldName(String.valueOf(field.getKey()));
                write(field.getValue(), json);
            }
            json.writeEndObject();
        } else if (value instanceof List<?> items) {
            json.writeStartArray();
            for (Object item : items) {
                write(item, json);
            }
            json.writeEndArray();
        } else {
            json.writeObject(value);
        }
    }
}
