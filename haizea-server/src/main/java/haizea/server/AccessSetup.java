package haizea.server;

import haizea.config.Console;
import haizea.config.options.Configuration;
import haizea.config.options.ServerOptions;
import haizea.formats.text.ConfigurationException;
import haizea.formats.text.Values;
import haizea.server.access.Authenticator;
import haizea.server.access.TokenFile;
import haizea.server.access.TokenRequirement;
import haizea.server.engine.CommandQueue;
import haizea.server.http.Endpoint;
import haizea.server.http.ForgeryGuard;
import haizea.server.store.LeaseStore;
import haizea.server.web.AccessGuard;
import java.io.IOException;
import java.nio.file.Files;

/** What a configuration says about who may use a server. */
public final class AccessSetup {
    private AccessSetup() {}

    public static TokenRequirement tokenRequirement(Configuration config) {
        return new TokenRequirement(
                new TokenFile(config.get(ServerOptions.TOKEN_FILE)),
                ServerSetup.storeFolder(config)
                        .filter(folder -> Files.exists(folder.resolve("manifest")))
                        .orElse(null));
    }

    /** For a server whose store is open. It makes the first token, if the server may not run without. */
    static AccessGuard guard(
            Configuration config, Endpoint endpoint, LeaseStore store, CommandQueue engine, Console console) {
        TokenRequirement requirement = tokenRequirement(config);
        TokenFile tokens = requirement.tokens();
        try {
            if (!requirement.applies() && (config.hasRealHosts() || !endpoint.isLoopback())) {
                console.err()
                        .println("Requests need tokens. An admin token is in "
                                + tokens.begin(Values.path(TokenFile.OWN_TOKEN)) + ".");
            }
            Authenticator authenticator =
                    new Authenticator(requirement, () -> store.snapshot().records(), engine::keep);
            if (authenticator.requiresTokens() && !tokens.exists()) {
                console.warn("the token file " + tokens.path() + " is gone, so every request is refused; "
                        + "put it back, or make new tokens with haizea-token create");
            }
            return new AccessGuard(new ForgeryGuard(endpoint::names, endpoint.isLoopback()), authenticator);
        } catch (IOException e) {
            throw ConfigurationException.cannot("use the token file", tokens.path(), e);
        }
    }
}
