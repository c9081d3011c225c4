package haizea.core.scheduling.repair;

import static haizea.slottable.Interval.NEVER;
import static java.util.Objects.requireNonNull;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseListener;
import haizea.core.lease.LiveMove;
import haizea.core.lease.Slot;
import haizea.core.lease.Stage;
import haizea.core.placement.PlacementModule;
import haizea.core.placement.SiteLoad;
import haizea.core.scheduling.hosts.HostStates;
import haizea.core.scheduling.hosts.Overheads;
import haizea.core.scheduling.settings.PlacementSettings;
import haizea.core.scheduling.settings.SchedulerSettings;
import haizea.core.scheduling.state.LeaseBook;
import haizea.slottable.Placement;
import haizea.slottable.Run;
import haizea.slottable.SlotTable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** Asks the placement module for live migrations, and carries out those that the slot table and the limits allow. */
public final class Balancer implements LeaseListener {
    private static final int RETURN_FACTOR = 4;

    private record LastMove(long time, int fromHost) {}

    private final PlacementSettings settings;
    private final SlotTable table;
    private final LeaseBook book;
    private final Overheads overheads;
    private final SiteLoad load;
    private final HostStates hosts;
    private final boolean enabled;
    private final List<PlacementModule.Move> wanted = new ArrayList<>();
    private final Map<Integer, Map<Integer, LastMove>> lastMoves = new HashMap<>();

    /** A host sends or receives one VM at a time. */
    private final BitSet busyHosts = new BitSet();

    private int underWay;
    private long nextDecision;

    /** Once nothing has changed for long enough, asking again would bring the same answer. */
    private long worthAskingUntil = Long.MIN_VALUE;

    public Balancer(
            SchedulerSettings all,
            SlotTable table,
            LeaseBook book,
            Overheads overheads,
            SiteLoad load,
            HostStates hosts) {
        this.hosts = hosts;
        this.settings = all.placement();
        this.table = table;
        this.book = book;
        this.overheads = overheads;
        this.load = load;
        enabled = settings.module().movesVms() && all.migration() != SchedulerSettings.Migration.NO;
        nextDecision = table.now();
    }

    public long nextDecision() {
        return enabled && underWay == 0 && !load.isIdle() && nextDecision <= worthAskingUntil
                ? Math.max(nextDecision, table.now())
                : NEVER;
    }

    public void balance() {
        if (wanted.isEmpty() && nextDecision() <= table.now()) {
            nextDecision = table.now() + settings.intervalSeconds();
            wanted.addAll(settings.module().rebalance(load.runningVms(this::isMovable), load));
        }
        for (Iterator<PlacementModule.Move> moves = wanted.iterator();
                moves.hasNext() && underWay < settings.mostMoves(); ) {
            if (begin(moves.next())) {
                moves.remove();
            }
        }
        // A move that waits for room gets it only from one that is under way.
        if (underWay == 0) {
            wanted.clear();
        }
    }

    private boolean isMovable(Lease lease, int vm) {
        LastMove last = lastMoves.getOrDefault(lease.id(), Map.of()).get(vm);
        return lease.stage() == Stage.RUNNING
                && hosts.mayMoveAtAll(lease)
                && lease.plan().size() == 1
                && lease.slot().ending() == Slot.Ending.FINISH
                && lease.slot().runStart() < table.now()
                && lease.slot().runEnd() > table.now() + settings.intervalSeconds()
                && (last == null || last.time + settings.cooldownSeconds() <= table.now());
    }

    private boolean begin(PlacementModule.Move move) {
        Lease lease = book.find(move.lease());
        if (lease == null || lease.move() != null || !isMovable(lease, move.vm())) {
            return false;
        }
        Slot slot = lease.slot();
        Run vm = slot.placement().runOf(move.vm());
        LastMove last = lastMoves.getOrDefault(lease.id(), Map.of()).get(move.vm());
        boolean returns = last != null
                && last.fromHost == move.host()
                && last.time + RETURN_FACTOR * settings.cooldownSeconds() > table.now();
        long end = table.now() + overheads.copySeconds(lease.request(), vm.shape());
        if (returns
                || vm.firstHost() == move.host()
                || busyHosts.get(vm.firstHost())
                || busyHosts.get(move.host())
                || !hosts.mayMove(lease, vm.firstHost(), move.host())
                || end >= slot.runEnd()) {
            return false;
        }
        LiveMove live = new LiveMove(
                move.vm(),
                new Placement(List.of(new Run(move.host(), 1, 1, vm.shape()))),
                table.now(),
                end,
                slot.end());
        boolean hasRoom = table.hosts().freeUntil(live.arriving(), live.held()) == slot.end();
        if (hasRoom) {
            book.commit(lease, lease.moving(live));
        }
        return hasRoom;
    }

    @Override
    public void leaseChanged(Lease before, Lease after, long now) {
        count(before, false);
        count(after, true);
        if (LiveMove.completes(before, after)) {
            int vm = requireNonNull(before.move()).vm();
            lastMoves
                    .computeIfAbsent(after.id(), id -> new HashMap<>())
                    .put(
                            vm,
                            new LastMove(
                                    now, before.slot().placement().runOf(vm).firstHost()));
        } else if (after.stage() == Stage.FINISHED) {
            lastMoves.remove(after.id());
        }
        if (after.request().nodes().count() < before.request().nodes().count()) {
            forgetVms(after.id(), after.request().nodes().count());
        }
        somethingChanged(now);
    }

    /** The lease has shrunk to this many VMs, so what is known or wanted of the others no longer holds. */
    private void forgetVms(int lease, int vms) {
        wanted.removeIf(move -> move.lease() == lease && move.vm() >= vms);
        Map<Integer, LastMove> moves = lastMoves.get(lease);
        if (moves != null) {
            moves.keySet().removeIf(vm -> vm >= vms);
        }
    }

    private void count(Lease lease, boolean begins) {
        LiveMove move = lease.move();
        if (move != null) {
            underWay += begins ? 1 : -1;
            busyHosts.set(move.host(), begins);
            busyHosts.set(lease.slot().placement().runOf(move.vm()).firstHost(), begins);
        }
    }

    @Override
    public void loadReported(int lease, double[] percent, long now) {
        somethingChanged(now);
    }

    @Override
    public void hostChanged(int host, boolean isUp, long now) {
        somethingChanged(now);
    }

    private void somethingChanged(long now) {
        worthAskingUntil = now + RETURN_FACTOR * settings.cooldownSeconds() + 2 * settings.intervalSeconds();
    }
}
