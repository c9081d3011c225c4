package haizea.server.api;

import haizea.formats.json.JsonField;
import haizea.formats.json.JsonFields;
import haizea.formats.text.Values;
import haizea.formats.text.Words;
import haizea.server.access.Caller;
import haizea.server.engine.Refusal;
import io.netty.handler.codec.http.HttpHeaders;
import java.util.regex.MatchResult;

/** A request that has found its handler. A mistake in it is an {@link InputException}. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record ApiRequest(Caller caller, MatchResult path, JsonFields fields, HttpHeaders headers, byte[] body) {
    public static final JsonField<Integer> AFTER = JsonField.integer(
                    "after", "The last page's next.", 0, Integer.MAX_VALUE - 1)
            .orElse(0);
    public static final JsonField<Integer> LIMIT = JsonField.integer("limit", "The most that a page may have.", 1, 1000)
            .orElse(100);

    /** The first, second, ... of the path's variable parts. */
    public String part(int number) {
        return path.group(number);
    }

    public int number(int part) {
        try {
            return (int) Values.whole(part(part), 0, Integer.MAX_VALUE);
        } catch (IllegalArgumentException e) {
            throw new Refusal(Refusal.Kind.NOT_FOUND, Words.quote(part(part)) + " is not a number");
        }
    }

    public int limit() {
        return fields.get(LIMIT);
    }

    public int after() {
        return fields.get(AFTER);
    }
}
