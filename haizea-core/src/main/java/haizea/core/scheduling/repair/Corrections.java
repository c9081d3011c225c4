package haizea.core.scheduling.repair;

import static java.util.Objects.requireNonNull;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseType;
import haizea.core.lease.LiveMove;
import haizea.core.lease.Progress;
import haizea.core.lease.Slot;
import haizea.core.lease.Stage;
import haizea.core.reason.ReasonCode;
import haizea.core.scheduling.besteffort.BestEffortScheduler;
import haizea.core.scheduling.hosts.HostStates;
import haizea.core.scheduling.lifecycle.Lifecycle;
import haizea.core.scheduling.state.Draft;
import haizea.core.scheduling.state.LeaseBook;
import haizea.slottable.Placement;
import haizea.slottable.Run;
import haizea.slottable.SlotTable;
import java.util.BitSet;
import java.util.List;

/** Brings plans in line with what real hosts did. Each call tells whether it changed the lease. */
public final class Corrections {
    private final SlotTable table;
    private final LeaseBook book;
    private final HostStates hosts;
    private final Relocator relocator;
    private final BestEffortScheduler bestEffort;

    public Corrections(
            SlotTable table, LeaseBook book, HostStates hosts, Relocator relocator, BestEffortScheduler bestEffort) {
        this.table = table;
        this.book = book;
        this.hosts = hosts;
        this.relocator = relocator;
        this.bestEffort = bestEffort;
    }

    /**
     * The lease's VMs did not come up, or lost their memory. It is planned again, on other hosts than these if it can
     * be. A promise with no room left fails with the reason.
     *
     * @param keepsMemory whether what it had saved before this slot still holds
     */
    public boolean planAgain(int id, BitSet avoided, boolean keepsMemory, String reason) {
        Lease lease = book.find(id);
        if (lease == null || lease.outcome() != null || Lifecycle.isEnding(lease)) {
            return false;
        }
        if (lease.stage().occupiesHosts()) {
            Lease stopped = offItsHosts(lease, keepsMemory);
            book.commit(lease, stopped);
            book.step(stopped, Lifecycle.step(stopped));
        } else if (lease.isSuspended() && !keepsMemory) {
            book.commit(
                    lease, lease.with(Stage.QUEUED, List.of(), Progress.NONE).withoutDelivery());
        } else {
            return false;
        }
        Lease queued = requireNonNull(book.find(id));
        if (lease.type() == LeaseType.BEST_EFFORT) {
            return hosts.without(avoided, () -> {
                bestEffort.planQueue();
                return true;
            });
        }
        if (!hosts.without(avoided, () -> relocator.tryToRescue(queued, lease.slot()))) {
            relocator.rescue(
                    queued,
                    lease.slot(),
                    ReasonCode.VM_FAILED.because(reason + ", and there was no room to try again in time"));
        }
        return true;
    }

    /** As {@link #planAgain}, for a promise whose VMs still wait for these hosts, but only if others have room. */
    public boolean tryElsewhere(int id, BitSet avoided, boolean keepsMemory) {
        Lease lease = book.find(id);
        if (lease == null || lease.stage() != Stage.RUNNING) {
            return false;
        }
        Lease lifted = Lifecycle.step(offItsHosts(lease, keepsMemory));
        boolean fits;
        try (Draft trial = book.draft()) {
            trial.replace(lease, lifted);
            fits = hosts.without(avoided, () -> relocator.planRest(trial, lifted, lease.slot()) != null);
        }
        return fits && planAgain(id, avoided, keepsMemory, "its hosts were not ready");
    }

    /** A running VM is on this host, whatever was planned. The plan follows it if there is room. */
    public boolean leaveOn(int id, int vm, int host) {
        Lease lease = book.find(id);
        // The lease may have shrunk since the VM was seen.
        if (lease == null
                || lease.stage() != Stage.RUNNING
                || vm >= lease.slot().placement().vms()) {
            return false;
        }
        Slot slot = lease.slot();
        Run planned = slot.placement().runOf(vm);
        if (planned.firstHost() == host) {
            return lease.move() != null && lease.move().vm() == vm && book.tryToCommit(lease, lease.moving(null));
        }
        Placement there = new Placement(List.of(new Run(host, 1, 1, planned.shape())));
        return lease.move() == null
                && lease.plan().size() == 1
                && book.tryToCommit(lease, lease.moving(new LiveMove(vm, there, table.now(), table.now(), slot.end())));
    }

    /** The VMs have only now come up. A lease without fixed times gets the lost time back, if its hosts allow. */
    public boolean startedLate(int id) {
        Lease lease = book.find(id);
        if (lease == null
                || lease.stage() != Stage.RUNNING
                || lease.slot().runEnd() <= table.now()
                || (lease.type() != LeaseType.BEST_EFFORT && lease.type() != LeaseType.IMMEDIATE)) {
            return false;
        }
        Slot slot = lease.slot();
        long more = slot.ending() == Slot.Ending.FINISH ? table.now() - slot.runStart() : 0;
        Slot later = new Slot(
                slot.placement(),
                slot.migrationStart(),
                slot.start(),
                table.now(),
                slot.runEnd() + more,
                slot.end() + more,
                slot.ending());
        return book.tryToCommit(lease, lease.with(Stage.RUNNING, List.of(later)));
    }

    private Lease offItsHosts(Lease lease, boolean keepsMemory) {
        long now = table.now();
        if (keepsMemory && lease.isSuspended()) {
            return lease.with(Stage.STOPPING, List.of(lease.slot().endingWith(Slot.Ending.RETREAT, now, now)));
        }
        return Lifecycle.stopped(lease.withoutDelivery(), Slot.Ending.RESTART, now, now);
    }
}
