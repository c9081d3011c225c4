package haizea.server.api;

import com.github.victools.jsonschema.generator.SchemaBuilder;
import haizea.formats.json.JsonField;
import haizea.server.api.answers.ErrorAnswer;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** The OpenAPI document, made from the operations' fields and from the records that they answer with. */
final class OpenApi {
    private static final Pattern VARIABLE = Pattern.compile("\\{(\\w+)}");

    private final SchemaBuilder schemas = AnswerJson.schemas();

    private OpenApi() {}

    static Map<String, Object> of(List<Operation<?>> operations) {
        OpenApi document = new OpenApi();
        Map<String, Map<String, Object>> paths = new TreeMap<>();
        for (Operation<?> operation : operations) {
            paths.computeIfAbsent("/" + operation.path(), path -> new TreeMap<>())
                    .put(operation.method().toLowerCase(Locale.ROOT), document.describe(operation));
        }
        return new TreeMap<>(Map.of(
                "openapi", "3.1.0",
                "info", Map.of("title", "Haizea", "version", "1"),
                // Relative to this document, so that it holds under a proxy's sub-path.
                "servers", List.of(Map.of("url", "../v1")),
                "security", List.of(Map.of("token", List.of()), Map.of()),
                "paths", paths,
                "components",
                        Map.of(
                                "schemas", document.schemas.collectDefinitions("components/schemas"),
                                "securitySchemes", Map.of("token", Map.of("type", "http", "scheme", "bearer")))));
    }

    private Map<String, Object> describe(Operation<?> operation) {
        Object answer = operation.answer() == InputStream.class
                ? Map.of("application/octet-stream", Map.of("schema", Map.of("type", "string", "format", "binary")))
                : json(schemas.createSchemaReference(operation.answer()));
        Map<String, Object> described = new TreeMap<>(Map.of(
                "operationId", operation.id(),
                "summary", operation.summary(),
                "parameters", parameters(operation),
                "responses",
                        Map.of(
                                "200", Map.of("description", "Done.", "content", answer),
                                "default",
                                        Map.of(
                                                "description",
                                                "Refused, with nothing changed.",
                                                "content",
                                                json(schemas.createSchemaReference(ErrorAnswer.class))))));
        if (operation.hasBody()) {
            String title = StringUtils.capitalize(operation.id()) + "Body";
            described.put(
                    "requestBody",
                    Map.of("required", true, "content", json(JsonField.schemaOf(title, operation.fields()))));
        }
        return described;
    }

    private static List<Object> parameters(Operation<?> operation) {
        List<Object> parameters = new ArrayList<>();
        VARIABLE.matcher(operation.path())
                .results()
                .map(variable -> variable.group(1))
                .forEach(name -> parameters.add(
                        parameter(name, "path", true, Map.of("type", name.equals("name") ? "string" : "integer"))));
        if (!operation.hasBody()) {
            operation
                    .fields()
                    .forEach(field ->
                            parameters.add(parameter(field.name(), "query", field.isRequired(), field.querySchema())));
        }
        operation
                .headers()
                .forEach(header ->
                        parameters.add(parameter(header.name(), "header", header.isRequired(), header.schema())));
        return parameters;
    }

    private static Map<String, Object> parameter(
            String name, String place, boolean isRequired, Map<String, Object> schema) {
        return new TreeMap<>(Map.of("name", name, "in", place, "required", isRequired, "schema", schema));
    }

    private static Map<String, Object> json(Object schema) {
        return Map.of("application/json", Map.of("schema", schema));
    }
}
