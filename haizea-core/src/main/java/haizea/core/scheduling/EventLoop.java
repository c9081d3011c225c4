package haizea.core.scheduling;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseState;
import haizea.core.lease.Stage;
import haizea.core.scheduling.besteffort.BestEffortScheduler;
import haizea.core.scheduling.hosts.HostStates;
import haizea.core.scheduling.lifecycle.Lifecycle;
import haizea.core.scheduling.repair.Balancer;
import haizea.core.scheduling.repair.Relocator;
import haizea.core.scheduling.reservation.DeadlinePlanner;
import haizea.core.scheduling.search.SiteModel;
import haizea.core.scheduling.state.LeaseBook;
import haizea.slottable.SlotTable;

/** Moves time on: takes each lease through its plan, and then has the room that is free put to use. */
final class EventLoop {
    private final SlotTable table;
    private final HostStates hosts;
    private final LeaseBook book;
    private final BestEffortScheduler bestEffort;
    private final DeadlinePlanner deadlines;
    private final Relocator relocator;
    private final Balancer balancer;
    private boolean roomFreed;

    EventLoop(
            SiteModel model,
            LeaseBook book,
            BestEffortScheduler bestEffort,
            DeadlinePlanner deadlines,
            Relocator relocator,
            Balancer balancer) {
        table = model.table();
        hosts = model.hosts();
        this.book = book;
        this.bestEffort = bestEffort;
        this.deadlines = deadlines;
        this.relocator = relocator;
        this.balancer = balancer;
    }

    long now() {
        return table.now();
    }

    long nextEvent() {
        return Math.min(Math.min(book.events().nextTime(), hosts.nextReopening()), balancer.nextDecision());
    }

    void advanceTo(long time) {
        while (nextEvent() < time) {
            tick(nextEvent());
            settle();
        }
        tick(time);
    }

    /** Time would make an open draft final. */
    private void tick(long time) {
        book.requireNoDraft();
        table.advanceTo(time);
    }

    /** Plans may be improved at the next {@link #settle}. */
    void roomMayBeFree() {
        roomFreed = true;
    }

    void settle() {
        do {
            runDueEvents();
            if (roomFreed) {
                roomFreed = false;
                hosts.holdForeignUse();
                deadlines.moveUp();
                bestEffort.useFreedRoom();
            }
            bestEffort.serve();
            balancer.balance();
        } while (nextEvent() <= now());
    }

    void runDueEvents() {
        while (book.events().nextTime() <= now()) {
            Lease lease = book.events().next();
            boolean begins = lease.stage() == Stage.PLANNED
                    && lease.nextStageAt() == now()
                    && lease.state() != LeaseState.PREPARING
                    && lease.state() != LeaseState.SCHEDULED;
            roomFreed |= lease.move() != null;
            if (!begins || relocator.clearToStart(lease)) {
                book.step(lease, Lifecycle.step(lease));
            }
        }
    }
}
