package haizea.core.placement;

import haizea.core.lease.LoadLimit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;

/** Moves in the making, with the hosts as they will be after them. */
final class MovePlan {
    /** Each move costs a look at every host, and few can be under way at once. The rest wait for the next plan. */
    private static final int MOST_MOVES = 256;

    private static final Comparator<SiteLoad.Vm> BUSIEST_FIRST =
            Comparator.comparingDouble(SiteLoad.Vm::load).reversed();

    private final SiteLoad load;
    private final double[] busy;
    private final long[] cpu;
    private final long[] memory;
    private final List<SiteLoad.Vm> moved = new ArrayList<>();
    private final List<PlacementModule.Move> moves = new ArrayList<>();

    MovePlan(SiteLoad load) {
        this.load = load;
        busy = IntStream.range(0, load.hosts()).mapToDouble(load::busyShare).toArray();
        cpu = IntStream.range(0, load.hosts()).mapToLong(load::bookedCpu).toArray();
        memory = IntStream.range(0, load.hosts()).mapToLong(load::bookedMemory).toArray();
    }

    List<PlacementModule.Move> moves() {
        return moves;
    }

    double busyShare(int host) {
        return busy[host];
    }

    /** The host's booked load, with so much more. */
    double booked(LoadLimit limit, int host, long moreCpu, long moreMemory) {
        return limit.share(
                (double) (cpu[host] + moreCpu),
                (double) (memory[host] + moreMemory),
                load.site().capacity(host));
    }

    /** Takes the busiest VMs off each host that is above the share, until it no longer is. */
    void coolDown(
            List<List<SiteLoad.Vm>> vmsByHost,
            double hotShare,
            BiPredicate<SiteLoad.Vm, Integer> allowed,
            Comparator<Integer> preference) {
        // Until a move frees some room, a VM that needs more than one that found no host finds none either.
        List<SiteLoad.Vm> homeless = new ArrayList<>();
        for (int host = 0; host < busy.length && moves.size() < MOST_MOVES; host++) {
            List<SiteLoad.Vm> vms = new ArrayList<>(busy[host] > hotShare ? vmsByHost.get(host) : List.of());
            vms.sort(BUSIEST_FIRST);
            for (int i = 0; i < vms.size() && busy[host] > hotShare; i++) {
                SiteLoad.Vm vm = vms.get(i);
                if (!vm.movable() || needsMoreThanAny(vm, homeless)) {
                    continue;
                }
                if (move(vm, hotShare, allowed, preference)) {
                    homeless.clear();
                } else {
                    homeless.add(vm);
                }
            }
        }
    }

    private static boolean needsMoreThanAny(SiteLoad.Vm vm, List<SiteLoad.Vm> others) {
        for (SiteLoad.Vm other : others) {
            if (vm.load() >= other.load() && vm.cpu() >= other.cpu() && vm.memory() >= other.memory()) {
                return true;
            }
        }
        return false;
    }

    /** Moves the VM to the best host that has room and stays within the share. Tells whether there is one. */
    boolean move(
            SiteLoad.Vm vm,
            double hotShare,
            BiPredicate<SiteLoad.Vm, Integer> allowed,
            Comparator<Integer> preference) {
        int target = -1;
        for (int host = 0; host < busy.length && vm.movable() && moves.size() < MOST_MOVES; host++) {
            if (cpu[host] + vm.cpu() <= load.cpuCapacity(host)
                    && memory[host] + vm.memory() <= load.memoryCapacity(host)
                    && busy[host] + vm.load() / (double) load.cpuCapacity(host) <= hotShare
                    && host != vm.host()
                    && load.isUp(host)
                    && (target < 0 || preference.compare(host, target) < 0)
                    && allowed.test(vm, host)) {
                target = host;
            }
        }
        if (target >= 0) {
            shift(vm, vm.host(), target);
            moved.add(vm);
            moves.add(new PlacementModule.Move(vm.lease(), vm.number(), target));
        }
        return target >= 0;
    }

    void keepOnlyFirst(int count) {
        while (moves.size() > count) {
            SiteLoad.Vm vm = moved.remove(moved.size() - 1);
            shift(vm, moves.remove(moves.size() - 1).host(), vm.host());
        }
    }

    private void shift(SiteLoad.Vm vm, int from, int to) {
        busy[from] -= vm.load() / (double) load.cpuCapacity(from);
        busy[to] += vm.load() / (double) load.cpuCapacity(to);
        cpu[from] -= vm.cpu();
        cpu[to] += vm.cpu();
        memory[from] -= vm.memory();
        memory[to] += vm.memory();
    }
}
