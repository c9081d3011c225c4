package haizea.core.policy;

import static haizea.slottable.Interval.NEVER;

import haizea.core.lease.Lease;
import haizea.core.lease.Nodes;
import haizea.core.lease.Site;
import haizea.core.lease.Stage;
import haizea.core.usage.Consumption;
import haizea.core.usage.RecentUse;
import haizea.slottable.Interval;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Queues a lease as if it had come later, by the time that the whole site would need for what its user has lately used
 * and has still to come. The resource for which that is longest counts. Only leases that come within that time can go
 * before it, so nobody waits for ever.
 */
public final class FairShare implements QueueOrder {
    private static final class Share {
        /** Amounts times seconds, in the order of the site's resources. */
        final double[] toCome;

        RecentUse past = RecentUse.NONE;
        int leases;

        Share(int resources) {
            toCome = new double[resources];
        }
    }

    private final Nodes hosts;
    private final List<String> resources;

    private final long halfLifeSeconds;
    private final Map<String, Share> shares = new HashMap<>();

    public FairShare(Site site, long halfLifeSeconds) {
        hosts = site.hosts();
        resources = site.resources().stream()
                .filter(resource -> site.hosts().total(resource) > 0)
                .toList();

        this.halfLifeSeconds = halfLifeSeconds;
    }

    @Override
    public long rank(Lease lease) {
        return QueueOrder.at(
                (double) (lease.queueTime() == NEVER ? lease.request().timing().submit() : lease.queueTime()), lease);
    }

    /**
     * The lease with the place that it would get if it came at this time, unless it has a later one.
     *
     * @param counted the same lease as this order last heard of it
     */
    public Lease place(Lease counted, Lease lease, double weight, long time) {
        Share share = shareOf(lease.request().user());
        double remembered = share.past.weightAt(time, halfLifeSeconds);
        double delay = 0;
        for (int kind = 0; kind < resources.size(); kind++) {
            String resource = resources.get(kind);
            double use = remembered * share.past.use().amount(resource)
                    + Math.max(0, share.toCome[kind] - toCome(counted, resource));
            delay = Math.max(delay, use / hosts.total(resource) / weight);
        }
        long place = time + (long) Math.min(delay, (double) Interval.HORIZON);
        return lease.queuedAsOf(lease.queueTime() == NEVER ? place : Math.max(lease.queueTime(), place));
    }

    @Override
    public void leaseChanged(Lease before, Lease after, long now) {
        countUse(before, after, now);
        long had = secondsToCome(before);
        long has = secondsToCome(after);
        if (had != has || !before.request().nodes().equals(after.request().nodes())) {
            Share share = shareOf(after.request().user());
            share.leases += Long.signum(has) - Long.signum(had);
            for (int kind = 0; kind < resources.size(); kind++) {
                double change = toCome(after, resources.get(kind)) - toCome(before, resources.get(kind));
                // Starting again from nothing keeps rounding from adding up.
                share.toCome[kind] = share.leases == 0 ? 0 : share.toCome[kind] + change;
            }
        }
    }

    /** Adds the run, if any, that this change has ended. */
    public void countUse(Lease before, Lease after, long now) {
        Consumption run = Consumption.endedBy(before, after, now);
        if (run != null) {
            Share share = shareOf(run.user());
            share.past = share.past.plus(run.resourceSeconds(), run.end(), halfLifeSeconds);
        }
    }

    /** A user's use from before this scheduler began. */
    public void restore(String user, RecentUse past) {
        shareOf(user).past = past;
    }

    private double toCome(Lease lease, String resource) {
        return lease.request().nodes().total(resource) * (double) secondsToCome(lease);
    }
    /** A lease without an end counts for no more than a half-life. */
    private long secondsToCome(Lease lease) {
        return lease.stage() == Stage.SUBMITTED || lease.stage() == Stage.FINISHED
                ? 0
                : Math.max(0, Math.min(halfLifeSeconds, lease.remainingSeconds()));
    }

    private Share shareOf(String user) {
        return shares.computeIfAbsent(Limits.keyOf(user), unknown -> new Share(resources.size()));
    }
}
