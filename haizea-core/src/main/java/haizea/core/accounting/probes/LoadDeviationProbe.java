package haizea.core.accounting.probes;

import haizea.core.accounting.Books;
import haizea.core.lease.Site;

/** The standard deviation of the hosts' loads. */
final class LoadDeviationProbe extends HostLoadProbe {
    LoadDeviationProbe(Books books, Site site) {
        super(books, site, "Load deviation");
    }

    @Override
    double figure() {
        return load.deviation();
    }

    @Override
    public void runEnded(long now) {
        advanceTo(now);
        books.ledger().runFigure("Mean load deviation", area / (double) books.sinceStart(now));
        books.ledger().runFigure("Final load deviation", load.deviation());
    }
}
