package haizea.core.policy;

import haizea.core.lease.Lease;
import haizea.core.lease.Site;
import haizea.core.lease.Timing;
import java.util.Optional;

/**
 * Queues a lease as if it had come later, the more so the more of the site it asks for. The delay is bounded,
 * so nobody waits for ever.
 */
public final class Responsive implements QueueOrder {
    /** The delay, in units of the time that the whole site would need for the lease. */
    private static final double WEIGHT = 4;

    private static final double MOST_DELAY_SECONDS = 12 * 3600;

    private final double siteCpu;
    private final Trials trials;

    public Responsive(Site site, Trials trials) {
        siteCpu = (double) Math.max(1, site.hosts().totalCpu());
        this.trials = trials;
    }

    @Override
    public long rank(Lease lease) {
        Timing timing = lease.request().timing();
        double share = (double) lease.request().nodes().totalCpu() / siteCpu;
        double delay = Math.min(MOST_DELAY_SECONDS, WEIGHT * share * (double) timing.duration());
        return QueueOrder.at((double) timing.submit() + delay, lease);
    }

    @Override
    public Optional<Trials> trials() {
        return trials.seconds() > 0 ? Optional.of(trials) : Optional.empty();
    }
}
