package haizea.core.scheduling.search;

import static haizea.slottable.Interval.NEVER;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseListener;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.LeaseType;
import haizea.core.lease.Site;
import haizea.core.lease.Stage;
import haizea.core.placement.SiteLoad;
import haizea.core.placement.TaskMapper;
import haizea.core.placement.Tasks;
import haizea.core.placement.Workloads;
import haizea.core.scheduling.settings.PlacementSettings;
import haizea.slottable.Group;
import haizea.slottable.Placement;
import haizea.slottable.SlotTable;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Which host each waiting task waits for, as a {@link TaskMapper} decided. A task is a best-effort lease of one VM. */
public final class TaskBindings implements LeaseListener {
    private static final int LARGEST_BATCH = 500;

    private static final class Binding {
        final Placement placement;
        final double burden;
        final boolean hasWork;
        long startedAt = NEVER;

        Binding(Placement placement, double burden, boolean hasWork) {
            this.hasWork = hasWork;
            this.placement = placement;
            this.burden = burden;
        }

        int host() {
            return placement.runs().get(0).firstHost();
        }
    }

    private final @Nullable TaskMapper mapper;
    private final SlotTable table;
    private final Site site;
    private final Gangs gangs;
    private final SiteLoad load;
    private final Map<Integer, Binding> bindings = new LinkedHashMap<>();
    private final NavigableMap<Long, Lease> waiting = new TreeMap<>();
    private boolean changed;

    public TaskBindings(PlacementSettings settings, SlotTable table, Site site, Gangs gangs, SiteLoad load) {
        this.mapper = settings.mapper() != null
                ? settings.mapper()
                : settings.module().taskMapper();
        this.table = table;
        this.site = site;
        this.gangs = gangs;
        this.load = load;
    }

    public boolean isInUse() {
        return mapper != null;
    }

    @Nullable
    Placement hostOf(Lease lease) {
        boolean isTask = mapper != null
                && !lease.isSuspended()
                && lease.request().nodes().count() == 1;
        Binding binding = isTask ? bindings.get(lease.id()) : null;
        return binding == null ? null : binding.placement;
    }

    @Override
    public void leaseChanged(Lease before, Lease after, long now) {
        LeaseRequest request = after.request();
        if (before.stage() == Stage.RUNNING
                && after.stage() == Stage.STOPPING
                && now < before.slot().runEnd()
                && Workloads.work(request) == 0) {
            // The mapping rested on that lease's duration. A task whose time is the same anywhere need not wait for it.
            bindings.values().removeIf(binding -> !binding.hasWork);
        }
        if (mapper == null || after.type() != LeaseType.BEST_EFFORT) {
            return;
        }
        boolean isAmended = !before.request().equals(request);
        if (isAmended && request.nodes().count() > 1) {
            waiting.remove(after.arrival());
            bindings.remove(after.id());
        }
        if (request.nodes().count() == 1 && (isAmended || before.stage() != after.stage())) {
            taskChanged(after, mapper.mapsBatches(), now);
        }
    }

    private void taskChanged(Lease after, boolean takesAll, long now) {
        waiting.remove(after.arrival());
        Binding binding = bindings.get(after.id());
        if (after.stage() == Stage.RUNNING && binding != null) {
            binding.startedAt = now;
        } else if (after.stage() != Stage.PLANNED) {
            bindings.remove(after.id());
        }
        if (after.stage() == Stage.QUEUED
                && !after.isSuspended()
                && (takesAll || Workloads.work(after.request()) > 0)) {
            waiting.put(after.arrival(), after);
            changed = true;
        }
    }

    @Override
    public void hostChanged(int host, boolean isUp, long now) {
        bindings.values().removeIf(binding -> binding.host() == host);
        changed = true;
    }

    /** Maps the tasks that have no host; a batch mapper maps the others again with them. */
    public void map(long now) {
        if (mapper == null || !changed) {
            return;
        }
        changed = false;
        boolean anew = mapper.mapsBatches();
        List<Lease> leases = waiting.values().stream()
                .filter(lease -> anew || !bindings.containsKey(lease.id()))
                .limit(anew ? LARGEST_BATCH : Long.MAX_VALUE)
                .filter(lease ->
                        IntStream.range(0, load.hosts()).anyMatch(host -> load.isUp(host) && slots(lease, host) > 0))
                .toList();
        leases.forEach(lease -> bindings.remove(lease.id()));
        if (!leases.isEmpty()) {
            Tasks tasks = new Batch(leases, now);
            int[] hostOf = mapper.map(tasks);
            for (int task = 0; task < hostOf.length; task++) {
                Placement placement =
                        Placement.of(gangs.of(leases.get(task).request()).groups(), new int[] {hostOf[task]});
                bindings.put(
                        leases.get(task).id(),
                        new Binding(
                                placement,
                                tasks.burden(task, hostOf[task]),
                                Workloads.work(leases.get(task).request()) > 0));
            }
        }
    }

    private int slots(Lease lease, int host) {
        return gangs.roomOnEmptyHost(lease.request(), host);
    }

    private final class Batch implements Tasks {
        private final double[] backlog = new double[load.hosts()];
        private final int[] length = new int[load.hosts()];
        private final int[] setOf =
                IntStream.range(0, load.hosts()).map(site::setOf).toArray();
        private final double[][] secondsOnSet;
        private final int[][] slotsOnSet;

        Batch(List<Lease> leases, long now) {
            for (Binding binding : bindings.values()) {
                backlog[binding.host()] += Math.max(0, binding.burden - (double) Math.max(0, now - binding.startedAt));
                length[binding.host()]++;
            }
            List<Group> vm = gangs.of(leases.get(0).request()).groups();
            for (int host = 0; host < backlog.length; host++) {
                // Leases of other kinds may keep a host from taking any task for a while.
                long free = length[host] > 0
                        ? now
                        : table.hosts().earliestFit(Placement.of(vm, new int[] {host}), now, NEVER, 1);
                backlog[host] += free == NEVER ? 0 : (double) (free - now);
            }
            secondsOnSet = new double[leases.size()][site.hosts().sets().size()];
            slotsOnSet = new int[leases.size()][site.hosts().sets().size()];
            for (int host = 0;
                    host < setOf.length;
                    host += site.hosts().sets().get(setOf[host]).count()) {
                for (int task = 0; task < leases.size(); task++) {
                    LeaseRequest request = leases.get(task).request();
                    double forWork = Math.ceil(Workloads.work(request)
                            / Workloads.mips(request.nodes().totalCpu(), site.traits(host)));
                    secondsOnSet[task][setOf[host]] =
                            forWork > 0 ? forWork : (double) request.timing().duration();
                    slotsOnSet[task][setOf[host]] = TaskBindings.this.slots(leases.get(task), host);
                }
            }
        }

        @Override
        public int count() {
            return secondsOnSet.length;
        }

        @Override
        public int hosts() {
            return backlog.length;
        }

        @Override
        public double seconds(int task, int host) {
            return load.isUp(host) && slots(task, host) > 0
                    ? secondsOnSet[task][setOf[host]]
                    : Double.POSITIVE_INFINITY;
        }

        @Override
        public int slots(int task, int host) {
            return slotsOnSet[task][setOf[host]];
        }

        @Override
        public double backlogSeconds(int host) {
            return backlog[host];
        }

        @Override
        public int queueLength(int host) {
            return length[host];
        }
    }
}
