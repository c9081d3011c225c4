package haizea.server.access;

import haizea.core.lease.Lease;

/** Who is asking. */
public record Caller(String user, boolean isAdmin) {
    /** Anyone at all, on a server that has no tokens. */
    public static final Caller ANONYMOUS = new Caller("", true);

    public boolean mayChange(Lease lease) {
        return isAdmin || user.equals(lease.request().user());
    }
}
