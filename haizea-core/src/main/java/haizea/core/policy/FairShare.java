package haizea.core.policy;

import haizea.core.lease.Lease;
import haizea.core.lease.Site;
import haizea.core.lease.Stage;
import java.util.HashMap;
import java.util.Map;

/**
 * Queues a lease as if it had come later, by the time that the whole site would need for what its user has lately used
 * and has still to come. A place is never taken away, so nobody waits for ever.
 */
public final class FairShare implements QueueOrder {
    private static final class Share {
        /** In percent of a core times seconds, as of {@code at}. */
        double used;

        long at;
        double booked;
    }

    private final double siteCpu;
    private final double halfLifeSeconds;
    private final Map<String, Share> shares = new HashMap<>();
    private final Map<Integer, Long> ranks = new HashMap<>();

    public FairShare(Site site, long halfLifeSeconds) {
        siteCpu = (double) Math.max(1, site.hosts().totalCpu());
        this.halfLifeSeconds = (double) halfLifeSeconds;
    }

    @Override
    public long rank(Lease lease) {
        return ranks.computeIfAbsent(lease.id(), id -> {
            long submit = lease.request().timing().submit();
            Share share = shareAt(lease.request().user(), submit);
            return QueueOrder.at((double) submit + (share.used + Math.max(0, share.booked)) / siteCpu, lease);
        });
    }

    @Override
    public void leaseChanged(Lease before, Lease after, long now) {
        Share share = shareAt(after.request().user(), now);
        share.booked += stillToCome(after) - stillToCome(before);
        if (before.stage() == Stage.RUNNING
                && (after.stage() != Stage.RUNNING || !after.progress().equals(before.progress()))) {
            share.used += (double) before.request().nodes().totalCpu()
                    * (double) (now - before.slot().runStart());
        }
        if (after.stage() == Stage.FINISHED) {
            ranks.remove(after.id());
        }
    }

    /** A VM is taken to have had one core. */
    @Override
    public void recall(String user, double vmSeconds, long time) {
        shareAt(user, time).used += 100 * vmSeconds;
    }

    /** A lease without an end counts for no more than a half-life. */
    private double stillToCome(Lease lease) {
        return lease.stage() == Stage.SUBMITTED || lease.stage() == Stage.FINISHED
                ? 0
                : (double) lease.request().nodes().totalCpu()
                        * Math.min(halfLifeSeconds, (double) lease.remainingSeconds());
    }

    private Share shareAt(String user, long time) {
        Share share = shares.computeIfAbsent(user, unknown -> new Share());
        if (time > share.at) {
            share.used *= Math.pow(0.5, (double) (time - share.at) / halfLifeSeconds);
            share.at = time;
        }
        return share;
    }
}
