package haizea.server.api;

import haizea.formats.io.Json;
import haizea.formats.text.InputException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * One call of the API.
 *
 * @param answer the name of its answer's schema
 * @param fields in the body of a POST, and otherwise in the query
 */
record Operation(String method, String path, String summary, String answer, List<Field> fields) {
    /** The type is JSON Schema's. */
    record Field(String name, String type, String help) {}

    /** The route is such as {@code GET leases/{id}}, and each field such as {@code limit integer How many.} */
    static Operation of(String route, String summary, String answer, String... fields) {
        String[] words = route.split(" ", 2);
        return new Operation(
                words[0],
                words[1],
                summary,
                answer,
                Stream.of(fields)
                        .map(field -> field.split(" ", 3))
                        .map(parts -> new Field(parts[0], parts[1], parts[2]))
                        .toList());
    }

    boolean hasBody() {
        return method.equals("POST");
    }

    Fields read(Map<String, List<String>> query, byte[] body) {
        Map<String, Object> parameters = new HashMap<>();
        query.forEach((name, all) -> parameters.put(name, String.join(",", all)));
        if (hasBody() && !parameters.isEmpty()) {
            throw new InputException("a POST has its fields in its body, and no query");
        }
        return new Fields(
                hasBody() && body.length > 0 ? Json.object(body) : parameters,
                fields.stream().map(Field::name).toList());
    }
}
