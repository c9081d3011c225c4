package haizea.slottable;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where each VM of a gang is. VMs count from 0 through the runs in order, host by host:
 *
 * <pre>
 * runs  (hosts 4-5, 2 a host)  (host 1, 1 a host)
 * VM     0 1 2 3                4
 * host   4 4 5 5                1
 * </pre>
 */
public final class Placement {
    private final List<Run> runs;
    private final List<Run> footprint;
    private final Resources total;
    private final int vms;
    private final boolean ascends;

    /** Takes the runs in VM order, and joins those that continue each other. */
    public Placement(List<Run> pieces) {
        runs = joined(pieces);
        ascends = ascendsWithoutOverlap(runs);
        footprint = ascends ? runs : sumByHost(runs);
        long[] sum = new long[runs.get(0).shape().kinds()];
        int count = 0;
        for (Run run : runs) {
            count += run.vms();
            for (int kind = 0; kind < sum.length; kind++) {
                sum[kind] += run.shape().amount(kind) * run.vms();
            }
        }
        total = Resources.of(sum);
        vms = count;
    }

    /** The inverse of {@link #hostOfEachVm}, for VMs numbered through these groups in order. */
    public static Placement of(List<Group> groups, int[] hostOfVm) {
        List<Run> pieces = new ArrayList<>();
        int vm = 0;
        for (Group group : groups) {
            int end = vm + group.count();
            while (vm < end) {
                int firstHost = hostOfVm[vm];
                int each = vmsOnItsHost(hostOfVm, vm, end);
                int hosts = 0;
                do {
                    vm += each;
                    hosts++;
                } while (vm < end && hostOfVm[vm] == firstHost + hosts && vmsOnItsHost(hostOfVm, vm, end) == each);
                pieces.add(new Run(firstHost, hosts, each, group.each()));
            }
        }
        return new Placement(pieces);
    }

    private static int vmsOnItsHost(int[] hostOfVm, int first, int end) {
        int vm = first + 1;
        while (vm < end && hostOfVm[vm] == hostOfVm[first]) {
            vm++;
        }
        return vm - first;
    }

    public List<Run> runs() {
        return Collections.unmodifiableList(runs);
    }

    public int vms() {
        return vms;
    }

    public Resources total() {
        return total;
    }

    public int[] hostOfEachVm() {
        int[] hostOfVm = new int[vms];
        int vm = 0;
        for (Run run : runs) {
            run.number(hostOfVm, vm, run.vmsPerHost());
            vm += run.vms();
        }
        return hostOfVm;
    }

    /** One VM alone. */
    public Run runOf(int vm) {
        int rest = vm;
        for (Run run : runs) {
            if (rest < run.vms()) {
                return new Run(run.firstHost() + rest / run.vmsPerHost(), 1, 1, run.shape());
            }
            rest -= run.vms();
        }
        throw new IndexOutOfBoundsException(vm);
    }

    /** The same, with one VM on another host. */
    public Placement with(int vm, int host) {
        int[] hostOfVm = hostOfEachVm();
        hostOfVm[vm] = host;
        return of(runs.stream().map(run -> new Group(run.vms(), run.shape())).toList(), hostOfVm);
    }

    /** True only if no host is in two runs. */
    public boolean ascends() {
        return ascends;
    }

    /** What is taken from each host, as runs in host order that share no host. */
    List<Run> footprint() {
        return footprint;
    }

    private static List<Run> joined(List<Run> pieces) {
        List<Run> joined = new ArrayList<>(pieces.size());
        for (Run piece : pieces) {
            append(joined, piece);
        }
        return joined;
    }

    private static void append(List<Run> runs, Run next) {
        int last = runs.size() - 1;
        if (last >= 0 && runs.get(last).continuesAs(next)) {
            int firstHost = runs.get(last).firstHost();
            runs.set(last, new Run(firstHost, next.endHost() - firstHost, next.vmsPerHost(), next.shape()));
        } else {
            runs.add(next);
        }
    }

    private static boolean ascendsWithoutOverlap(List<Run> runs) {
        for (int i = 1; i < runs.size(); i++) {
            if (runs.get(i).firstHost() < runs.get(i - 1).endHost()) {
                return false;
            }
        }
        return true;
    }

    private static List<Run> sumByHost(List<Run> runs) {
        record Edge(int host, int sign, Run run) {}
        List<Edge> edges = new ArrayList<>();
        for (Run run : runs) {
            edges.add(new Edge(run.firstHost(), 1, run));
            edges.add(new Edge(run.endHost(), -1, run));
        }
        edges.sort(Comparator.comparingInt(Edge::host));
        List<Run> sums = new ArrayList<>();
        Resources taken = Resources.none(runs.get(0).shape().kinds());
        int covering = 0;
        int from = 0;
        for (Edge edge : edges) {
            if (covering > 0 && edge.host > from) {
                append(sums, new Run(from, edge.host - from, 1, taken));
            }
            from = edge.host;
            covering += edge.sign;
            taken = taken.plus(edge.run.shape(), (long) edge.sign * edge.run.vmsPerHost());
        }
        return sums;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Placement placement && runs.equals(placement.runs);
    }

    @Override
    public int hashCode() {
        return runs.hashCode();
    }

    @Override
    public String toString() {
        return runs.toString();
    }
}
