package haizea.core.scheduling.search;

import haizea.core.lease.LeaseRequest;
import haizea.core.scheduling.hosts.HostRules;
import haizea.core.scheduling.hosts.HostStates;
import haizea.slottable.Group;
import haizea.slottable.Interval;
import haizea.slottable.Placement;
import haizea.slottable.Resources;
import haizea.slottable.Run;
import haizea.slottable.SlotTable;
import haizea.slottable.Vacancy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Decides where: finds hosts for a gang in a given window. It leaves the table as it found it. */
public final class HostPicker {
    /** Packing unlike VMs is a hard problem; this bounds the orders tried. */
    private static final int MOST_ORDERS = 4;

    private static final int MOST_VMS_SEARCHED = 16;
    private static final int MOVING = -1;

    private final SlotTable table;
    private final HostRanking ranking;
    private final @Nullable BitSet allowed;

    public HostPicker(SlotTable table, HostRanking ranking) {
        this(table, ranking, null);
    }

    private HostPicker(SlotTable table, HostRanking ranking, @Nullable BitSet allowed) {
        this.table = table;
        this.ranking = ranking;
        this.allowed = allowed;
    }

    /** The same, but only among these hosts; null stands for all. */
    HostPicker among(@Nullable BitSet hosts) {
        return hosts == null ? this : new HostPicker(table, ranking, HostStates.both(allowed, hosts));
    }

    private List<Vacancy> vacancies(Resources shape, Interval window) {
        return allowedOf(table.hosts().vacancies(shape, window));
    }

    private List<Vacancy> allowedOf(List<Vacancy> vacancies) {
        return allowed == null ? vacancies : Vacancy.within(allowed, true, vacancies);
    }

    public static long room(List<Vacancy> vacancies) {
        long room = 0;
        for (Vacancy vacancy : vacancies) {
            room += vacancy.vms();
        }
        return room;
    }

    @Nullable
    Placement pick(LeaseRequest request, List<Group> groups, Interval window) {
        if (groups.size() == 1) {
            List<Run> runs = fill(request, groups.get(0), window, false);
            return runs.isEmpty() ? null : new Placement(runs);
        }
        if (!eachFitsAlone(groups, window)) {
            return null;
        }
        Placement placement = pack(request, groups, window, false);
        if (placement == null) {
            placement = pack(request, groups, window, true);
        }
        if (placement == null && request.nodes().count() <= MOST_VMS_SEARCHED) {
            placement = new PackingSearch(table, groups, window, shape -> vacancies(shape, window)).find();
        }
        // Admission proved a packing in host order, so with these tries an accepted lease cannot wait for ever.
        if (placement == null && !ranking.isHostOrder()) {
            placement = new HostPicker(table, ranking.inHostOrder(), allowed).pick(request, groups, window);
        }
        return placement;
    }

    /** As {@link #pick}, but each VM whose own host has room stays there. */
    @Nullable
    Placement pickNear(Placement home, LeaseRequest request, List<Group> groups, Interval window, HostRules rules) {
        if (!eachFitsAlone(groups, window)) {
            return null;
        }
        if (allowed == null && table.hosts().freeUntil(home, window) == window.end()) {
            return home;
        }
        int mark = table.mark();
        int[] hostOfVm = keepThoseWithRoom(home, window);
        List<Group> movers = movers(groups, hostOfVm);
        Placement moved = movers.isEmpty()
                ? home
                : reachableFrom(home, vm -> hostOfVm[vm] == MOVING, request, rules)
                        .pick(request, movers, window);
        table.rollBackTo(mark);
        if (moved == null) {
            return reachableFrom(home, vm -> true, request, rules).pick(request, groups, window);
        }
        int[] newHosts = moved.hostOfEachVm();
        int next = 0;
        for (int vm = 0; vm < hostOfVm.length; vm++) {
            if (hostOfVm[vm] == MOVING) {
                hostOfVm[vm] = newHosts[next++];
            }
        }
        return Placement.of(groups, hostOfVm);
    }

    /** Among the hosts that can take the memory of any of these VMs. */
    private HostPicker reachableFrom(Placement home, IntPredicate moves, LeaseRequest request, HostRules rules) {
        HostPicker picker = this;
        int[] sources = rules == HostRules.NONE ? new int[0] : home.hostOfEachVm();
        for (int vm = 0; vm < sources.length; vm++) {
            picker = moves.test(vm) ? picker.among(rules.destinations(request, sources[vm])) : picker;
        }
        return picker;
    }

    private boolean eachFitsAlone(List<Group> groups, Interval window) {
        for (Group group : groups) {
            List<Vacancy> some =
                    allowed == null ? table.hosts().snugVacancies(group, window) : vacancies(group.each(), window);
            if (room(some) < group.count()) {
                return false;
            }
        }
        return true;
    }

    private int[] keepThoseWithRoom(Placement home, Interval window) {
        int[] hostOfVm = new int[home.vms()];
        Arrays.fill(hostOfVm, MOVING);
        int firstVm = 0;
        for (Run run : home.runs()) {
            for (Vacancy vacancy : allowedOf(table.hosts().vacanciesUnder(run, window))) {
                int staying = Math.min(vacancy.vmsPerHost(), run.vmsPerHost());
                Run kept = new Run(vacancy.firstHost(), vacancy.hosts(), staying, run.shape());
                table.reserve(new Placement(List.of(kept)), window);
                kept.number(
                        hostOfVm, firstVm + (kept.firstHost() - run.firstHost()) * run.vmsPerHost(), run.vmsPerHost());
            }
            firstVm += run.vms();
        }
        return hostOfVm;
    }

    private static List<Group> movers(List<Group> groups, int[] hostOfVm) {
        List<Group> movers = new ArrayList<>();
        int vm = 0;
        for (Group group : groups) {
            int moving = 0;
            for (int end = vm + group.count(); vm < end; vm++) {
                moving += hostOfVm[vm] == MOVING ? 1 : 0;
            }
            if (moving > 0) {
                movers.add(new Group(moving, group.each()));
            }
        }
        return movers;
    }

    /** Places one group after another, the shape with the least room first. One that fails goes first next time. */
    private @Nullable Placement pack(LeaseRequest request, List<Group> groups, Interval window, boolean spread) {
        long[] room = groups.stream()
                .mapToLong(group -> room(vacancies(group.each(), window)))
                .toArray();
        List<Integer> order =
                new ArrayList<>(IntStream.range(0, groups.size()).boxed().toList());
        order.sort(Comparator.comparingLong(group -> room[group]));
        for (int attempt = 0; attempt < MOST_ORDERS; attempt++) {
            SortedMap<Integer, List<Run>> placed = new TreeMap<>();
            int mark = table.mark();
            for (int group : order) {
                List<Run> runs = fill(request, groups.get(group), window, spread);
                if (runs.isEmpty()) {
                    break;
                }
                table.reserve(new Placement(runs), window);
                placed.put(group, runs);
            }
            table.rollBackTo(mark);
            if (placed.size() == groups.size()) {
                return new Placement(
                        placed.values().stream().flatMap(List::stream).toList());
            }
            if (placed.isEmpty()) {
                break;
            }
            order.add(0, order.remove(placed.size()));
        }
        return null;
    }

    /** The runs for one group in host order, or none if it does not fit. */
    private List<Run> fill(LeaseRequest request, Group group, Interval window, boolean spread) {
        List<Vacancy> vacancies = allowed == null && !spread && ranking.prefersSnugHosts(request)
                ? table.hosts().snugVacancies(group, window)
                : vacancies(group.each(), window);
        if (room(vacancies) < group.count()) {
            return List.of();
        }
        ranking.rank(request, group, window, vacancies);
        int mostPerHost = spread ? evenShare(group.count(), vacancies) : group.count();
        List<Run> runs = new ArrayList<>();
        int left = group.count();
        for (int i = 0; left > 0; i++) {
            Vacancy vacancy = vacancies.get(i);
            int perHost = Math.min(vacancy.vmsPerHost(), mostPerHost);
            int hosts = Math.min(vacancy.hosts(), left / perHost);
            if (hosts > 0) {
                runs.add(new Run(vacancy.firstHost(), hosts, perHost, group.each()));
                left -= hosts * perHost;
            }
            if (left > 0 && hosts < vacancy.hosts()) {
                runs.add(new Run(vacancy.firstHost() + hosts, 1, left, group.each()));
                left = 0;
            }
        }
        runs.sort((a, b) -> Integer.compare(a.firstHost(), b.firstHost()));
        return runs;
    }

    /** The fewest VMs a host with which all still fit. */
    private static int evenShare(int vms, List<Vacancy> vacancies) {
        int low = 1;
        int high = vms;
        while (low < high) {
            int share = (low + high) >>> 1;
            long room = 0;
            for (Vacancy vacancy : vacancies) {
                room += (long) vacancy.hosts() * Math.min(vacancy.vmsPerHost(), share);
            }
            if (room >= vms) {
                high = share;
            } else {
                low = share + 1;
            }
        }
        return low;
    }
}
