package haizea.server.api;

import static java.util.Objects.requireNonNull;

import haizea.formats.io.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Describes the operations. Their answers' schemas are in a resource beside this class. */
final class OpenApi {
    private static final Pattern VARIABLE = Pattern.compile("\\{(\\w+)}");

    private OpenApi() {}

    static Map<String, Object> describe(List<Operation> operations) {
        Map<String, Map<String, Object>> paths = new TreeMap<>();
        operations.forEach(operation -> paths.computeIfAbsent("/" + operation.path(), path -> new TreeMap<>())
                .put(operation.method().toLowerCase(Locale.ROOT), describe(operation)));
        try (InputStream in = requireNonNull(OpenApi.class.getResourceAsStream("schemas.json"))) {
            return new TreeMap<>(Map.of(
                    "openapi", "3.1.0",
                    "info", Map.of("title", "Haizea", "version", "1"),
                    // Relative to this document, so that it holds under a proxy's sub-path.
                    "servers", List.of(Map.of("url", "../v1")),
                    "security", List.of(Map.of("token", List.of()), Map.of()),
                    "paths", paths,
                    "components",
                            Map.of(
                                    "schemas",
                                    Json.object(in.readAllBytes()),
                                    "securitySchemes",
                                    Map.of("token", Map.of("type", "http", "scheme", "bearer")))));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Map<String, Object> describe(Operation operation) {
        List<Object> parameters = new ArrayList<>();
        VARIABLE.matcher(operation.path())
                .results()
                .forEach(variable -> parameters.add(Map.of(
                        "name",
                        variable.group(1),
                        "in",
                        "path",
                        "required",
                        true,
                        "schema",
                        Map.of("type", variable.group(1).equals("name") ? "string" : "integer"))));
        Map<String, Object> properties = new LinkedHashMap<>();
        operation.fields().forEach(field -> properties.put(field.name(), schema(field)));
        Map<String, Object> described = new TreeMap<>(Map.of("summary", operation.summary(), "parameters", parameters));
        if (operation.hasBody()) {
            described.put(
                    "requestBody",
                    Map.of(
                            "content",
                            json(Map.of("type", "object", "additionalProperties", false, "properties", properties))));
        } else {
            properties.forEach((name, schema) -> parameters.add(Map.of("name", name, "in", "query", "schema", schema)));
        }
        if (operation.hasBody() && operation.path().equals("leases")) {
            parameters.add(Map.of(
                    "name", "Idempotency-Key", "in", "header", "schema", Map.of("type", "string", "maxLength", 128)));
        }
        Object answer = operation.answer().isEmpty()
                ? Map.of("application/octet-stream", Map.of())
                : json(reference(operation.answer()));
        described.put(
                "responses",
                Map.of(
                        "200", Map.of("description", "Done.", "content", answer),
                        "default",
                                Map.of(
                                        "description",
                                        "Refused, with nothing changed.",
                                        "content",
                                        json(reference("Error")))));
        return described;
    }

    private static Map<String, Object> schema(Operation.Field field) {
        Map<String, Object> schema = new TreeMap<>(Map.of("type", field.type(), "description", field.help()));
        if (field.type().equals("array")) {
            schema.put("items", Map.of("type", "string"));
        }
        return schema;
    }

    private static Map<String, Object> reference(String schema) {
        return Map.of("$ref", "#/components/schemas/" + schema);
    }

    private static Map<String, Object> json(Object schema) {
        return Map.of("application/json", Map.of("schema", schema));
    }
}
