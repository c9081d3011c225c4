package haizea.server.api;

import haizea.formats.text.Values;
import haizea.formats.text.Words;
import haizea.server.access.Caller;
import haizea.server.engine.Refusal;
import io.netty.handler.codec.http.HttpHeaders;
import java.util.regex.MatchResult;

/** A request that has found its handler. A mistake in it is an {@link InputException}. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record ApiRequest(Caller caller, MatchResult path, Fields fields, HttpHeaders headers, byte[] body) {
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

    int limit() {
        return (int) fields.whole("limit", 100, 1, 1000);
    }

    int after() {
        return (int) fields.whole("after", 0, 0, Integer.MAX_VALUE - 1);
    }
}
