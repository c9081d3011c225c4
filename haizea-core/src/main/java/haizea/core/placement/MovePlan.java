package haizea.core.placement;

import haizea.core.lease.LoadLimit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;

/** Moves in the making, with the hosts as they will be after them. */
final class MovePlan {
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
        for (int host = 0; host < busy.length; host++) {
            List<SiteLoad.Vm> vms = new ArrayList<>(busy[host] > hotShare ? vmsByHost.get(host) : List.of());
            vms.sort(Comparator.comparingDouble(SiteLoad.Vm::load).reversed());
            for (int i = 0; i < vms.size() && busy[host] > hotShare; i++) {
                move(vms.get(i), hotShare, allowed, preference);
            }
        }
    }

    /** Moves the VM to the best host that has room and stays within the share. Tells whether there is one. */
    boolean move(
            SiteLoad.Vm vm,
            double hotShare,
            BiPredicate<SiteLoad.Vm, Integer> allowed,
            Comparator<Integer> preference) {
        Optional<Integer> target = IntStream.range(0, vm.movable() ? busy.length : 0)
                .filter(host -> host != vm.host()
                        && load.isUp(host)
                        && busy[host] + vm.load() / (double) load.cpuCapacity(host) <= hotShare)
                .filter(host -> cpu[host] + vm.cpu() <= load.cpuCapacity(host)
                        && memory[host] + vm.memory() <= load.memoryCapacity(host))
                .boxed()
                .filter(host -> allowed.test(vm, host))
                .min(preference);
        target.ifPresent(host -> {
            shift(vm, vm.host(), host);
            moved.add(vm);
            moves.add(new PlacementModule.Move(vm.lease(), vm.number(), host));
        });
        return target.isPresent();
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
