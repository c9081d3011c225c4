package haizea.core.placement;

import haizea.core.lease.Capacity;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseListener;
import haizea.core.lease.NodeSet;
import haizea.core.lease.Site;
import haizea.core.lease.Stage;
import haizea.slottable.Run;
import java.util.AbstractList;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What runs on each host, and how busy it is. A VM's load is its mean CPU use over a recent window, in percent of a
 * core, or its request until its use has been reported.
 */
public final class SiteLoad implements LeaseListener {
    /** A VM's usual load forgets its past over about this many reports. */
    private static final int USUAL_REPORTS = 24;

    /** One running VM, made only when a module asks for them. Its usual load is a mean over hours. */
    public record Vm(
            int lease, int number, int host, double load, double usualLoad, long cpu, long memory, boolean movable) {}

    /** Says whether a VM may be moved now. */
    public interface Mobility {
        boolean allows(Lease lease, int vm);
    }

    @SuppressWarnings("ArrayRecordComponent") // Private, and never compared.
    private record Report(long time, double[] percent) {}

    private static final class Running {
        final Lease lease;
        final Deque<Report> reports;
        double[] means;
        double[] usual;
        int reportCount;

        Running(Lease lease, @Nullable Running before) {
            this.lease = lease;
            reports = before == null ? new ArrayDeque<>(4) : before.reports;
            means = before == null ? new double[0] : before.means;
            usual = before == null ? means : before.usual;
            reportCount = before == null ? 0 : before.reportCount;
        }

        double load(int vm, long requested) {
            return of(means, vm, requested);
        }

        static double of(double[] figures, int vm, long requested) {
            return figures.length == 0 ? (double) requested : figures[Math.min(vm, figures.length - 1)];
        }
    }

    private final Site site;
    private final long windowSeconds;
    private final int cpuKind;
    private final int memoryKind;
    private final Map<Integer, Running> running = new LinkedHashMap<>();
    private final BitSet down = new BitSet();
    private final long[] cpuCapacity;
    private final long[] memoryCapacity;
    private final double meanCpuCapacity;
    private final double[] used;
    private final long[] cpu;
    private final long[] memory;
    private final int[] vms;

    /** The CPU of every host, if all are alike, or else the largest number. */
    private final long commonCpu;

    /** Running VMs that would leave room for their like on a host. */
    private long smallVms;

    /** With a window of 0, a VM's load is its latest report. */
    public SiteLoad(Site site, long windowSeconds) {
        this.site = site;
        this.windowSeconds = windowSeconds;
        cpuKind = site.kindOf(Capacity.CPU);
        memoryKind = site.kindOf(Capacity.MEMORY);
        int hosts = site.hosts().count();
        cpuCapacity = IntStream.range(0, hosts)
                .mapToLong(host -> Math.max(1, site.capacity(host).cpu()))
                .toArray();
        memoryCapacity = IntStream.range(0, hosts)
                .mapToLong(host -> site.capacity(host).memory())
                .toArray();
        meanCpuCapacity = LongStream.of(cpuCapacity).average().orElseThrow();
        used = new double[hosts];
        cpu = new long[hosts];
        memory = new long[hosts];
        vms = new int[hosts];
        commonCpu = site.hosts().sets().stream().map(NodeSet::each).distinct().count() == 1
                ? cpuCapacity[0]
                : Long.MAX_VALUE;
    }

    public Site site() {
        return site;
    }

    public int hosts() {
        return used.length;
    }

    public boolean isUp(int host) {
        return !down.get(host);
    }

    public int vms(int host) {
        return vms[host];
    }

    public long bookedCpu(int host) {
        return cpu[host];
    }

    public long bookedMemory(int host) {
        return memory[host];
    }

    public long cpuCapacity(int host) {
        return cpuCapacity[host];
    }

    public long memoryCapacity(int host) {
        return memoryCapacity[host];
    }

    /** The share of the host's CPU that its VMs use. It passes 1 if they use more than they asked for. */
    public double busyShare(int host) {
        return used[host] / (double) cpuCapacity[host];
    }

    /** What a percent of a core adds to the host's load: 1 on a host of average size, less on a larger one. */
    public double weight(int host) {
        return meanCpuCapacity / (double) cpuCapacity[host];
    }

    public double load(int host) {
        return used[host] * weight(host);
    }

    /** The standard deviation of the loads of the hosts that are up. */
    public double deviation() {
        double sum = 0;
        double squares = 0;
        for (int host = down.nextClearBit(0); host < used.length; host = down.nextClearBit(host + 1)) {
            sum += load(host);
            squares += load(host) * load(host);
        }
        int count = Math.max(1, used.length - down.cardinality());
        return Math.sqrt(Math.max(0, squares / count - sum / count * (sum / count)));
    }

    public boolean isIdle() {
        return running.isEmpty();
    }

    /** The first host after this one, or else {@code end}, that differs from it in kind or load. */
    int alikeUntil(int host, int end) {
        int last = Math.min(end, site.endOfSet(host));
        int next = host + 1;
        if (vms[host] == 0) {
            return next + idleAfter(host, last);
        }
        while (next < last
                && vms[next] == vms[host]
                && cpu[next] == cpu[host]
                && memory[next] == memory[host]
                && used[next] == used[host]) {
            next++;
        }
        return next;
    }

    private int idleAfter(int host, int end) {
        int idle = Arrays.mismatch(vms, host, end - 1, vms, host + 1, end);
        return idle < 0 ? end - host - 1 : idle;
    }

    /** Whether all hosts are alike and no two VMs could share one, so that no move changes any load. */
    boolean movesOnlySwapHosts() {
        return smallVms == 0;
    }

    /** By host. The lists are made when one is first asked for. */
    public List<List<Vm>> runningVms(Mobility mobility) {
        return new AbstractList<>() {
            private @Nullable List<List<Vm>> byHost;

            @Override
            public List<Vm> get(int host) {
                if (byHost == null) {
                    byHost = listVms(mobility);
                }
                return byHost.get(host);
            }

            @Override
            public int size() {
                return hosts();
            }
        };
    }

    private List<List<Vm>> listVms(Mobility mobility) {
        List<List<Vm>> byHost =
                Stream.<List<Vm>>generate(ArrayList::new).limit(used.length).toList();
        for (Running one : running.values()) {
            int vm = 0;
            for (Run run : one.lease.slot().placement().runs()) {
                long asked = run.shape().amount(cpuKind);
                for (int i = 0; i < run.vms(); i++, vm++) {
                    int host = run.firstHost() + i / run.vmsPerHost();
                    byHost.get(host)
                            .add(new Vm(
                                    one.lease.id(),
                                    vm,
                                    host,
                                    one.load(vm, asked),
                                    Running.of(one.usual, vm, asked),
                                    asked,
                                    run.shape().amount(memoryKind),
                                    mobility.allows(one.lease, vm)));
                }
            }
        }
        return byHost;
    }

    @Override
    public void leaseChanged(Lease before, Lease after, long now) {
        Running old = after.stage() == Stage.RUNNING ? running.get(after.id()) : running.remove(after.id());
        if (old != null) {
            count(old, -1);
        }
        if (after.stage() == Stage.RUNNING) {
            Running current = new Running(after, old);
            running.put(after.id(), current);
            count(current, 1);
        }
    }

    @Override
    public void loadReported(int lease, double[] percent, long now) {
        Running one = running.get(lease);
        if (one == null) {
            return;
        }
        count(one, -1);
        one.reports.addFirst(new Report(now, percent));
        // A report holds until the next one, and the latest is taken to hold for a usual period.
        long until = now + Math.min(Workloads.LOAD_PERIOD, Math.max(1, windowSeconds));
        long from = until - Math.max(1, windowSeconds);
        double[] sums = new double[percent.length];
        long seconds = 0;
        for (Iterator<Report> newestFirst = one.reports.iterator(); newestFirst.hasNext(); ) {
            Report report = newestFirst.next();
            long held = until - Math.max(from, report.time);
            if (until <= from) {
                newestFirst.remove();
                continue;
            }
            Arrays.setAll(
                    sums, vm -> sums[vm] + (double) held * report.percent[Math.min(vm, report.percent.length - 1)]);
            seconds += held;
            until = report.time;
        }
        double share = 1.0 / Math.min(++one.reportCount, USUAL_REPORTS);
        double[] usual = new double[percent.length];
        Arrays.setAll(usual, vm -> share * percent[vm] + (1 - share) * Running.of(one.usual, vm, 0));
        one.usual = usual;
        double total = (double) seconds;
        one.means = Arrays.stream(sums).map(sum -> sum / total).toArray();
        count(one, 1);
    }

    @Override
    public void hostChanged(int host, boolean isUp, long now) {
        down.set(host, !isUp);
    }

    private void count(Running one, int sign) {
        int vm = 0;
        for (Run run : one.lease.slot().placement().runs()) {
            long asked = run.shape().amount(cpuKind);
            long megabytes = run.shape().amount(memoryKind);
            smallVms += 2 * asked <= commonCpu ? (long) sign * run.vms() : 0;
            for (int host = run.firstHost(); host < run.endHost(); host++) {
                for (int i = 0; i < run.vmsPerHost(); i++) {
                    vms[host] += sign;
                    cpu[host] += sign * asked;
                    memory[host] += sign * megabytes;
                    double load = one.load(vm++, asked);
                    used[host] = vms[host] == 0 ? 0 : used[host] + sign * load;
                }
            }
        }
    }
}
