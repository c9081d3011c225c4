package haizea.core.accounting.probes;

import haizea.core.accounting.Books;
import haizea.core.lease.Site;

/** The site's power. A host without running VMs is off; with any, it draws 70% of its peak and the rest with use. */
final class EnergyProbe extends HostLoadProbe {
    private static final double IDLE_SHARE = 0.7;

    private long secondsOn;
    private long secondsOverloaded;

    EnergyProbe(Books books, Site site) {
        super(books, site, "Power");
    }

    @Override
    double figure() {
        double watts = 0;
        for (int host = 0; host < load.hosts(); host++) {
            if (load.vms(host) > 0) {
                watts += load.site().traits(host).peakWatts()
                        * (IDLE_SHARE + (1 - IDLE_SHARE) * Math.min(1, load.busyShare(host)));
            }
        }
        return watts;
    }

    @Override
    void held(long seconds) {
        for (int host = 0; host < load.hosts(); host++) {
            secondsOn += load.vms(host) > 0 ? seconds : 0;
            secondsOverloaded += load.busyShare(host) > 1 + 1e-9 ? seconds : 0;
        }
    }

    @Override
    public void runEnded(long now) {
        advanceTo(now);
        books.ledger().runFigure("Energy (kWh)", area / 3.6e6);
        books.ledger().runFigure("Overloaded share", (double) secondsOverloaded / (double) secondsOn);
    }
}
