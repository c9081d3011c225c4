package haizea.server.http;

import haizea.server.access.Caller;
import io.netty.handler.codec.http.HttpRequest;
import java.util.concurrent.CompletableFuture;

/** What answers the requests under {@link #ROOT}. */
public interface JsonApi {
    String ROOT = "/api/v1/";
    String DESCRIPTION = ROOT + "openapi.json";

    Reply description();

    CompletableFuture<Reply> answer(Caller caller, HttpRequest request, byte[] body);
}
