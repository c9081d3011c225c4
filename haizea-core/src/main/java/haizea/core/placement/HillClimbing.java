package haizea.core.placement;

import haizea.core.lease.Capacity;
import haizea.core.lease.Lease;
import haizea.core.lease.Site;
import haizea.core.lease.Slot;
import haizea.core.lease.Stage;
import haizea.core.lease.Workloads;
import haizea.slottable.Vacancy;
import java.util.Arrays;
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
        VmByVm.choose(placing.vms(), vacancies, (host, taken) -> {
            double free = Math.max(
                    0.01,
                    1 - (double) (load.bookedCpu(host) + taken * placing.cpu()) / (double) load.cpuCapacity(host));
            return score(host, free, 1 / site.traits(host).speed());
        });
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
        return Workloads.mips(site.capacity(host).amount(Capacity.CPU), site.traits(host));
    }

    private double share(int host) {
        return Math.pow(
                share[host],
                Math.pow(0.5, (double) Math.max(0, now - changedAt[host]) / (double) settings.recoverySeconds));
    }

    @Override
    public void leaseChanged(Lease before, Lease after, long time) {
        now = time;
        if (before.stage() == Stage.RUNNING && after.stage() == Stage.STOPPING) {
            Slot.Ending ending = after.slot().ending();
            double work = Workloads.work(after.request());
            for (int host : after.slot().placement().hostOfEachVm()) {
                // The work is capped at the weight, which keeps that positive.
                double stake = work == 0 ? 1 : Math.min(1, work / (fullWeight(host) * share(host)));
                boolean failed = ending == Slot.Ending.RESTART && changedAt[host] == time && share[host] < 1;
                scale(
                        host,
                        ending == Slot.Ending.FINISH
                                ? 1 + SUCCESS_GAIN * stake
                                : failed ? 1 - FAILURE_LOSS * stake : 1);
            }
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
        }
    }
}
