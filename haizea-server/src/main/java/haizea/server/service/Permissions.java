package haizea.server.service;

import haizea.server.access.Caller;
import haizea.server.engine.Refusal;
import org.jspecify.annotations.Nullable;

/** What only an admin may do. */
final class Permissions {
    private Permissions() {}

    static void requireAdmin(Caller caller, String action) {
        if (!caller.isAdmin()) {
            throw new Refusal(Refusal.Kind.ADMIN_ONLY, "only an admin may " + action);
        }
    }

    /** The name that goes on record for an override of the limits; null if none is wanted. */
    static @Nullable String overrider(Caller caller, boolean isWanted) {
        if (!isWanted) {
            return null;
        }
        requireAdmin(caller, "override limits");
        return caller.user();
    }
}
