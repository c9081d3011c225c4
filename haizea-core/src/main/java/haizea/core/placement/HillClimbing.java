package haizea.core.placement;

import haizea.core.lease.Lease;
import haizea.core.lease.Site;
import haizea.core.lease.Slot;
import haizea.core.lease.Stage;
import haizea.slottable.Run;
import haizea.slottable.Vacancy;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * Prefers hosts that are both quick and reliable (Alsini, Tawfeek and Keshk): the highest weight^r / finish^(1 - r). A
 * host's weight begins at its cores times its speed, and is kept here as a share of that.
 */
public final class HillClimbing implements PlacementModule {
    private static final double SUCCESS_GAIN = 0.15;
    private static final double FAILURE_LOSS = 0.25;
    private static final double LEAST_SHARE = 1e-12;

    /**
     * How it learns.
     *
     * @param reliance r, from 0 to 1
     * @param crashFactor what is left of a host's weight when the host itself fails
     * @param recoverySeconds the time in which a weight's logarithm gets half way back
     */
    public record Settings(double reliance, double crashFactor, long recoverySeconds) {}

    private final Site site;
    private final Settings settings;
    private final double[] share;
    private final long[] changedAt;

    /** The hosts whose share is below 1. */
    private final BitSet marked = new BitSet();

    private long now;

    public HillClimbing(Site site, Settings settings) {
        this.site = site;
        this.settings = settings;
        share = new double[site.hosts().count()];
        changedAt = new long[share.length];
        Arrays.fill(share, 1);
    }

    @Override
    public void rank(Placing placing, List<Vacancy> vacancies, SiteLoad load) {
        VmByVm.choose(placing.vms(), vacancies, (host, end) -> alikeUntil(host, end, load), (host, taken) -> {
            double free = Math.max(
                    0.01,
                    1 - (double) (load.bookedCpu(host) + taken * placing.cpu()) / (double) load.cpuCapacity(host));
            return score(host, free, 1 / site.traits(host).speed());
        });
    }

    private int alikeUntil(int host, int end, SiteLoad load) {
        int next = marked.nextSetBit(host);
        return next == host ? host + 1 : load.alikeUntil(host, next < 0 ? end : Math.min(end, next));
    }

    @Override
    public TaskMapper taskMapper() {
        return tasks -> TaskMapper.oneByOne(
                tasks,
                (task, host, backlog, length) ->
                        score(host, 1, (length < tasks.slots(task, host) ? 0 : backlog) + tasks.seconds(task, host)));
    }

    /** The logarithm of the paper's figure, negated, so that the lowest is best. */
    private double score(int host, double freeShare, double finish) {
        double weight = fullWeight(host) * share(host) * freeShare;
        return (1 - settings.reliance) * Math.log(finish) - settings.reliance * Math.log(weight);
    }

    private double fullWeight(int host) {
        return Workloads.mips(site.capacity(host).cpu(), site.traits(host));
    }

    private double share(int host) {
        return share[host] == 1
                ? 1
                : Math.pow(
                        share[host],
                        Math.pow(0.5, (double) Math.max(0, now - changedAt[host]) / (double) settings.recoverySeconds));
    }

    @Override
    public void leaseChanged(Lease before, Lease after, long time) {
        now = time;
        if (before.stage() == Stage.RUNNING && after.stage() == Stage.STOPPING) {
            for (Run run : after.slot().placement().runs()) {
                // A host at its full weight has nothing to gain, and has not just failed.
                for (int host = marked.nextSetBit(run.firstHost());
                        host >= 0 && host < run.endHost();
                        host = marked.nextSetBit(host + 1)) {
                    for (int vm = 0; vm < run.vmsPerHost(); vm++) {
                        learn(host, after);
                    }
                }
            }
        }
    }

    private void learn(int host, Lease stopped) {
        Slot.Ending ending = stopped.slot().ending();
        double work = Workloads.work(stopped.request());
        // The work is capped at the weight, which keeps that positive.
        double stake = work == 0 ? 1 : Math.min(1, work / (fullWeight(host) * share(host)));
        if (ending == Slot.Ending.FINISH) {
            scale(host, 1 + SUCCESS_GAIN * stake);
        } else if (ending == Slot.Ending.RESTART && changedAt[host] == now) {
            scale(host, 1 - FAILURE_LOSS * stake);
        }
    }

    @Override
    public void hostChanged(int host, boolean isUp, long time) {
        now = time;
        scale(host, isUp ? 1 : settings.crashFactor * (1 - LEAST_SHARE));
    }

    private void scale(int host, double factor) {
        if (factor != 1) {
            share[host] = Math.max(LEAST_SHARE, Math.min(1, share(host) * factor));
            changedAt[host] = now;
            marked.set(host, share[host] < 1);
        }
    }
}
