package haizea.server.api;

import haizea.formats.io.Json;
import haizea.formats.json.JsonField;
import haizea.formats.json.JsonFields;
import haizea.formats.text.InputException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * One call of the API, declared once for dispatch, for checking requests and for the OpenAPI document.
 *
 * @param id what generated clients call it, so it never changes
 * @param path in which a part in braces stands for any one part
 * @param answer a record, or {@code InputStream} for a download
 * @param fields in the body of a POST, and otherwise in the query
 */
public record Operation<T>(
        String id,
        String method,
        String path,
        String summary,
        Class<T> answer,
        List<JsonField<?>> fields,
        List<JsonField<?>> headers) {
    /** The route is such as {@code GET leases/{id}}. */
    public static <T> Operation<T> of(
            String id, String route, String summary, Class<T> answer, JsonField<?>... fields) {
        String[] words = route.split(" ", 2);
        return new Operation<>(id, words[0], words[1], summary, answer, List.of(fields), List.of());
    }

    /** With these fields before its own. */
    public Operation<T> including(Stream<JsonField<?>> shared) {
        return new Operation<>(
                id,
                method,
                path,
                summary,
                answer,
                Stream.concat(shared, fields.stream()).toList(),
                headers);
    }

    public Operation<T> withHeader(JsonField<String> header) {
        return new Operation<>(id, method, path, summary, answer, fields, List.of(header));
    }

    boolean hasBody() {
        return method.equals("POST");
    }

    JsonFields read(Map<String, List<String>> query, byte[] body) {
        Map<String, Object> parameters = new HashMap<>();
        query.forEach((name, all) -> parameters.put(name, String.join(",", all)));
        if (hasBody() && !parameters.isEmpty()) {
            throw new InputException("a POST has its fields in its body, and no query");
        }
        return new JsonFields(hasBody() && body.length > 0 ? Json.object(body) : parameters, fields);
    }
}
