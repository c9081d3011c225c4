package haizea.server.api;

import haizea.config.Json;
import haizea.config.Values;
import haizea.config.Words;
import haizea.server.access.Caller;
import haizea.server.engine.Refusal;
import io.netty.handler.codec.http.HttpHeaders;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;

/** A request that has found its handler. A mistake in it is an {@link InputException}. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record ApiRequest(Caller caller, MatchResult path, Map<String, List<String>> query, HttpHeaders headers, byte[] body) {
    /** The first, second, ... of the path's variable parts. */
    String part(int number) {
        return path.group(number);
    }

    int number(int part) {
        try {
            return (int) Values.whole(part(part), 0, Integer.MAX_VALUE);
        } catch (IllegalArgumentException e) {
            throw new Refusal(Refusal.Kind.NOT_FOUND, Words.quote(part(part)) + " is not a number");
        }
    }

    /** The body, which may be empty, with none but these fields. */
    Fields fields(String... known) {
        return new Fields(body.length == 0 ? Map.of() : Json.object(body), List.of(known));
    }

    /** The query, with none but these parameters. */
    Fields parameters(String... known) {
        Map<String, Object> values = new HashMap<>();
        query.forEach((name, all) -> values.put(name, String.join(",", all)));
        return new Fields(values, List.of(known));
    }
}
