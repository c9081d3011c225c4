package haizea.core.accounting.probes;

import haizea.core.accounting.Books;
import haizea.core.accounting.Counter;
import haizea.core.accounting.Probe;
import haizea.core.lease.Lease;
import haizea.core.lease.Site;
import haizea.core.placement.SiteLoad;
import java.util.Collection;

/** Follows one figure of the hosts' latest loads over time, and its integral. */
abstract class HostLoadProbe implements Probe {
    final Books books;
    SiteLoad load;
    private final Counter counter;
    private long since;

    /** The figure times the seconds for which it held. */
    double area;

    HostLoadProbe(Books books, Site site, String name) {
        this.books = books;
        load = new SiteLoad(site, 0);
        counter = books.counter(name, true);
        since = -books.sinceStart(0);
    }

    abstract double figure();

    /** For the seconds just past, in which nothing changed. */
    void held(long seconds) {}

    /** Worked out once an instant is over, since it takes a look at every host. */
    final void advanceTo(long now) {
        if (now > since) {
            counter.set(figure(), since);
            area += counter.value() * (double) (now - since);
            held(now - since);
            since = now;
        }
    }

    @Override
    public final void leaseChanged(Lease before, Lease after, long now) {
        advanceTo(now);
        load.leaseChanged(before, after, now);
    }

    @Override
    public final void loadReported(int lease, double[] percent, long now) {
        advanceTo(now);
        load.loadReported(lease, percent, now);
    }

    @Override
    public final void siteChanged(Site site, Collection<Lease> leases, long now) {
        advanceTo(now);
        load = new SiteLoad(site, 0);
        leases.forEach(lease -> load.leaseChanged(Lease.submitted(lease.request(), lease.arrival()), lease, now));
    }

    @Override
    public final void hostChanged(int host, boolean isUp, long now) {
        advanceTo(now);
        load.hostChanged(host, isUp, now);
    }
}
