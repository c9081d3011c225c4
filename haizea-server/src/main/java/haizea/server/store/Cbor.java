package haizea.server.store;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.dataformat.cbor.databind.CBORMapper;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Turns Java records into CBOR maps and back. A field that is 0, false or empty is left out, and reads as that. */
public final class Cbor {
    private static final CBORMapper MAPPER = mapper();

    private Cbor() {}

    private static CBORMapper mapper() {
        CBORMapper.Builder builder = CBORMapper.builder()
                .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .defaultPropertyInclusion(only(JsonInclude.Include.NON_NULL));
        for (Class<?> type : List.of(boolean.class, int.class, long.class, double.class)) {
            builder.withConfigOverride(
                    type, config -> config.setIncludeAsProperty(only(JsonInclude.Include.NON_DEFAULT)));
        }
        for (Class<?> type : List.of(String.class, List.class, Map.class)) {
            builder.withConfigOverride(
                    type,
                    config -> config.setIncludeAsProperty(only(JsonInclude.Include.NON_EMPTY))
                            .setSetterInfo(JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY)));
        }
        return builder.build();
    }

    private static JsonInclude.Value only(JsonInclude.Include fields) {
        return JsonInclude.Value.construct(fields, JsonInclude.Include.ALWAYS);
    }

    public static byte[] write(Object value) {
        try {
            return MAPPER.writeValueAsBytes(value);
        } catch (IOException e) {
            throw new IllegalArgumentException("A " + value.getClass() + " cannot be stored", e);
        }
    }

    public static <T> T read(Class<T> type, byte[] bytes) throws IOException {
        return MAPPER.readValue(bytes, type);
    }
}
