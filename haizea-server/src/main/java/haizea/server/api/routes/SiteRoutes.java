package haizea.server.api.routes;

import haizea.config.options.Options;
import haizea.server.access.Caller;
import haizea.server.api.Api;
import haizea.server.api.ApiRequest;
import haizea.server.api.Operation;
import haizea.server.api.answers.HostPage;
import haizea.server.api.answers.Identity;
import haizea.server.api.answers.Timestamp;
import haizea.server.engine.Enactor;
import java.time.Clock;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** The server that a caller has reached, and its hosts. */
public final class SiteRoutes implements Api.Routes {

    private final Enactor enactor;
    private final Options.Mode mode;
    private final Clock clock;

    public SiteRoutes(Enactor enactor, Options.Mode mode, Clock clock) {
        this.enactor = enactor;
        this.mode = mode;
        this.clock = clock;
    }

    @Override
    public void addTo(Api api) {

        api.add(
                Operation.of("whoami", "GET whoami", "The caller, and the server's time.", Identity.class),
                request -> CompletableFuture.completedFuture(identity(request.caller())));
        api.add(
                Operation.of(
                        "listHosts", "GET hosts", "The hosts.", HostPage.class, ApiRequest.AFTER, ApiRequest.LIMIT),
                request -> CompletableFuture.completedFuture(hosts(request)));
    }

    private Identity identity(Caller caller) {
        return new Identity(
                caller.user(),
                caller.isAdmin(),
                clock.getZone().getId(),
                Timestamp.of(clock.instant().getEpochSecond(), clock.getZone()),
                mode.name().toLowerCase(Locale.ROOT));
    }

    private HostPage hosts(ApiRequest request) {
        List<Enactor.Host> hosts = enactor.hosts();
        int end = (int) Math.min(hosts.size(), (long) request.after() + request.limit());
        return new HostPage(
                IntStream.range(request.after(), end)
                        .mapToObj(host -> HostPage.Host.of(host + 1, hosts.get(host)))
                        .toList(),
                end < hosts.size() ? Integer.valueOf(end) : null);
    }
}
