package haizea.core.scheduling.hosts;

import static haizea.slottable.Interval.NEVER;

import haizea.core.lease.Capacity;
import haizea.core.lease.DiskImage;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Site;
import haizea.core.scheduling.settings.ImageSettings;
import haizea.core.scheduling.settings.OverheadRates;
import haizea.core.scheduling.settings.SchedulerSettings;
import haizea.slottable.Group;
import haizea.slottable.Placement;
import haizea.slottable.Resources;
import haizea.slottable.Run;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** Lays out, VM by VM, the work around a run. The planner reserves the total; the schedule export lists the parts. */
public final class Overheads {
    /** Told when each VM has its turn, in seconds from the start of the whole operation. */
    public interface Turns {
        void turn(int vm, int host, long start, long end);
    }

    private static final Turns UNWATCHED = (vm, host, start, end) -> {};

    private final OverheadRates rates;
    private final ImageSettings images;
    private final boolean migrationCopies;
    private final int memoryKind;

    /** Scratch space, all zero between calls: when each host's disk or link is next free. */
    private final long[] busyUntil;

    /** By host: the disk rates that were measured, which take the place of the configured ones. */
    private final Map<Integer, HostCondition> measured = new HashMap<>();

    public Overheads(Site site, SchedulerSettings settings) {
        rates = settings.rates();
        images = settings.images();
        migrationCopies = settings.migration() == SchedulerSettings.Migration.YES;
        memoryKind = site.kindOf(Capacity.MEMORY);
        busyUntil = new long[site.hosts().count()];
    }

    public void learn(int host, HostCondition condition) {
        measured.put(host, condition);
    }

    /** How long the hosts are held by a run to the lease's end, not counting a resumption. */
    public long secondsToFinish(Lease lease) {
        return lease.remainingSeconds() + shutdown(lease.request().nodes().count());
    }

    public long shutdown(int vms) {
        return rates.shutdownSeconds() + vms * rates.commandSeconds();
    }

    public long suspend(Placement placement) {
        return suspend(placement, UNWATCHED);
    }

    public long suspend(Placement placement, Turns turns) {
        return throughDisks(rates.suspend(), HostCondition::saveRate, placement, turns) + rates.marginSeconds();
    }

    public long resume(Placement placement) {
        return resume(placement, UNWATCHED);
    }

    public long resume(Placement placement, Turns turns) {
        return throughDisks(rates.resume(), HostCondition::restoreRate, placement, turns);
    }

    public long migrate(LeaseRequest request, Placement from, Placement to) {
        return migrationCopies && !from.equals(to) ? migrate(request, from, to, UNWATCHED) : 0;
    }

    /** Each host sends or receives one VM at a time. VMs that stay have no turn. */
    public long migrate(LeaseRequest request, Placement from, Placement to, Turns turns) {
        int[] sources = from.hostOfEachVm();
        int vm = 0;
        long total = 0;
        for (Run run : to.runs()) {
            long seconds = copySeconds(request, run.shape());
            for (int i = 0; i < run.vms(); i++, vm++) {
                int target = run.firstHost() + (run.vmsPerHost() == 1 ? i : i / run.vmsPerHost());
                if (sources[vm] != target) {
                    long end = Math.max(busyUntil[sources[vm]], busyUntil[target]) + seconds;
                    busyUntil[sources[vm]] = end;
                    busyUntil[target] = end;
                    turns.turn(vm, target, end - seconds, end);
                    total = Math.max(total, end);
                }
            }
        }
        clear(from);
        clear(to);
        return total;
    }

    /** No placement of these VMs is suspended faster at the configured rates. */
    public long leastSuspend(List<Group> vms) {
        return leastThroughDisks(rates.suspend(), vms) + rates.marginSeconds();
    }

    public long leastResume(List<Group> vms) {
        return leastThroughDisks(rates.resume(), vms);
    }

    /** The time to move the smallest of these VMs. */
    public long leastMigrate(LeaseRequest request, List<Group> vms) {
        long least = NEVER;
        for (Group group : vms) {
            least = Math.min(least, copySeconds(request, group.each()));
        }
        return least;
    }

    public long copySeconds(LeaseRequest request, Resources shape) {
        DiskImage image = images.imageOf(request);
        return migrationCopies
                ? rates.linkSeconds(shape.amount(memoryKind) + (image == null ? 0 : image.megabytes()))
                : 0;
    }

    /**
     * Commands go out one after another, and a disk serves one VM at a time.
     *
     * <pre>
     * host 1   c=====c=====
     * host 2          c=====c=====
     * </pre>
     */
    private long throughDisks(
            OverheadRates.DiskRate rate,
            ToDoubleFunction<HostCondition> measuredRate,
            Placement placement,
            Turns turns) {
        boolean hostsAreApart = !rates.oneDisk() && rates.commandSeconds() == 0 && placement.ascends();
        if (hostsAreApart && measured.isEmpty() && turns.equals(UNWATCHED)) {
            long longest = 0;
            for (Run run : placement.runs()) {
                longest = Math.max(
                        longest,
                        run.vmsPerHost() * rates.seconds(rate, run.shape().amount(memoryKind)));
            }
            return longest;
        }
        return turnByTurn(rate, measuredRate, placement, turns);
    }

    private long turnByTurn(
            OverheadRates.DiskRate rate,
            ToDoubleFunction<HostCondition> measuredRate,
            Placement placement,
            Turns turns) {
        int firstVm = 0;
        long nextCommand = 0;
        long total = 0;
        for (Run run : placement.runs()) {
            long megabytes = run.shape().amount(memoryKind);
            long usual = rates.seconds(rate, megabytes);
            // One VM of each host before the next of any, so that no command waits behind a busy disk.
            for (int layer = 0; layer < run.vmsPerHost(); layer++) {
                for (int host = run.firstHost(); host < run.endHost(); host++) {
                    double known = measured.isEmpty()
                            ? 0
                            : measuredRate.applyAsDouble(measured.getOrDefault(host, HostCondition.IDLE));
                    long seconds = known == 0
                            ? usual
                            : rates.seconds(new OverheadRates.DiskRate(known, rate.fixedSeconds()), megabytes);
                    long start = Math.max(nextCommand, rates.oneDisk() ? total : busyUntil[host]);
                    nextCommand = rates.commandSeconds() == 0 ? 0 : start + rates.commandSeconds();
                    busyUntil[host] = start + seconds;
                    total = Math.max(total, start + seconds);
                    int vm = firstVm + (host - run.firstHost()) * run.vmsPerHost() + layer;
                    turns.turn(vm, host, start, start + seconds);
                }
            }
            firstVm += run.vms();
        }
        clear(placement);
        return total;
    }

    private long leastThroughDisks(OverheadRates.DiskRate rate, List<Group> vms) {
        long sum = 0;
        long longest = 0;
        long shortest = NEVER;
        long count = 0;
        for (Group group : vms) {
            long seconds = rates.seconds(rate, group.each().amount(memoryKind));
            sum += seconds * group.count();
            longest = Math.max(longest, seconds);
            shortest = Math.min(shortest, seconds);
            count += group.count();
        }
        return rates.oneDisk() ? sum : Math.max(longest, (count - 1) * rates.commandSeconds() + shortest);
    }

    private void clear(Placement placement) {
        for (Run run : placement.runs()) {
            Arrays.fill(busyUntil, run.firstHost(), run.endHost(), 0);
        }
    }
}
