package haizea.formats.io;

import com.fasterxml.jackson.jr.ob.JSON;
import haizea.formats.text.InputException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;

/** JSON for maps, lists, plain values and public records. */
public final class Json {
    private static final JSON CODEC = JSON.std.with(JSON.Feature.WRITE_NULL_PROPERTIES);

    private Json() {}

    public static String write(Object value) {
        try {
            return CODEC.asString(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** For text from elsewhere. */
    public static Map<String, Object> object(byte[] text) {
        try {
            Map<String, Object> object =
                    CODEC.with(JSON.Feature.FAIL_ON_DUPLICATE_MAP_KEYS).mapFrom(text);
            if (object == null) {
                throw new InputException("expected a JSON object, not null");
            }
            return object;
        } catch (IOException e) {
            throw new InputException("expected a JSON object: "
                    + String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
        }
    }
}
