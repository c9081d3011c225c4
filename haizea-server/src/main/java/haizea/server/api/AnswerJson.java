package haizea.server.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.cfg.EnumFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.victools.jsonschema.generator.CustomDefinition;
import com.github.victools.jsonschema.generator.FieldScope;
import com.github.victools.jsonschema.generator.Option;
import com.github.victools.jsonschema.generator.OptionPreset;
import com.github.victools.jsonschema.generator.SchemaBuilder;
import com.github.victools.jsonschema.generator.SchemaGenerator;
import com.github.victools.jsonschema.generator.SchemaGeneratorConfigBuilder;
import com.github.victools.jsonschema.generator.SchemaVersion;
import com.github.victools.jsonschema.generator.impl.module.EnumModule;
import com.github.victools.jsonschema.module.jackson.JacksonModule;
import haizea.server.api.answers.Timestamp;
import haizea.server.events.Event;
import haizea.server.http.Reply;
import java.util.Locale;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/** How records become JSON, and the schemas that say so. Names are in snake case, and constants in lower case. */
final class AnswerJson {
    private static final PropertyNamingStrategies.SnakeCaseStrategy NAMES =
            new PropertyNamingStrategies.SnakeCaseStrategy();
    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .propertyNamingStrategy(NAMES)
            .enable(EnumFeature.WRITE_ENUMS_TO_LOWERCASE)
            .build();

    private AnswerJson() {}

    static Reply reply(int status, Object answer) {
        return Reply.of(
                status,
                "application/json",
                (Uncheck.get(() -> MAPPER.writeValueAsString(answer)) + "\n").getBytes(UTF_8));
    }

    /** A field is required unless it is left out when it is null. */
    static SchemaBuilder schemas() {
        SchemaGeneratorConfigBuilder config = new SchemaGeneratorConfigBuilder(
                        SchemaVersion.DRAFT_2020_12, OptionPreset.PLAIN_JSON)
                .with(new JacksonModule())
                .with(new EnumModule(constant -> constant.name().toLowerCase(Locale.ROOT)))
                .without(Option.FLATTENED_ENUMS, Option.SCHEMA_VERSION_INDICATOR)
                .with(
                        Option.DEFINITIONS_FOR_ALL_OBJECTS,
                        Option.PLAIN_DEFINITION_KEYS,
                        Option.MAP_VALUES_AS_ADDITIONAL_PROPERTIES,
                        Option.EXTRA_OPEN_API_FORMAT_VALUES);
        config.forFields()
                .withPropertyNameOverrideResolver(field -> NAMES.translate(field.getName()))
                .withRequiredCheck(field -> !isOptional(field))
                .withNullableCheck(field -> !isOptional(field)
                        && !field.isFakeContainerItemScope()
                        && field.getRawMember().getAnnotatedType().isAnnotationPresent(Nullable.class));
        config.forFields()
                .withStringFormatResolver(field -> field.getDeclaringType().isInstanceOf(Event.class)
                                && field.getName().equals("time")
                        ? "date-time"
                        : null);
        config.forTypesInGeneral()
                .withCustomDefinitionProvider((type, context) -> type.isInstanceOf(Timestamp.class)
                        ? new CustomDefinition(
                                dateTime(),
                                CustomDefinition.DefinitionType.INLINE,
                                CustomDefinition.AttributeInclusion.NO)
                        : null);
        return new SchemaGenerator(config.build()).buildMultipleSchemaDefinitions();
    }

    private static boolean isOptional(FieldScope field) {
        return field.getAnnotation(JsonInclude.class) != null;
    }

    private static ObjectNode dateTime() {
        return MAPPER.createObjectNode().put("type", "string").put("format", "date-time");
    }
}
