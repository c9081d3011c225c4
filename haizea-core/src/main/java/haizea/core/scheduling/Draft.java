package haizea.core.scheduling;

import haizea.core.lease.Lease;
import haizea.core.lease.Slot;
import haizea.slottable.Interval;
import haizea.slottable.OverbookingException;
import haizea.slottable.SlotTable;
import java.util.ArrayList;
import java.util.List;

/**
 * A plan in the making: changed leases whose slots are in the table already, where each was checked against capacity.
 * Nobody else sees them until {@link LeaseBook#commit}; {@link #discard} leaves no trace.
 */
final class Draft {
    record Change(Lease before, Lease after, int tableMark) {}

    private final SlotTable table;
    private final List<Change> changes = new ArrayList<>(2);

    Draft(SlotTable table) {
        this.table = table;
    }

    /** Replaces a lease, as the draft has it so far, and its slots. Throws, with no effect, if they do not fit. */
    void replace(Lease before, Lease after) {
        int mark = table.mark();
        try {
            swapSlots(before.plan(), after.plan());
        } catch (OverbookingException e) {
            table.rollBackTo(mark);
            throw e;
        }
        changes.add(new Change(before, after, mark));
    }

    int mark() {
        return changes.size();
    }

    void rollBackTo(int mark) {
        if (mark < changes.size()) {
            table.rollBackTo(changes.get(mark).tableMark);
            changes.subList(mark, changes.size()).clear();
        }
    }

    void discard() {
        rollBackTo(0);
    }

    List<Change> changes() {
        return changes;
    }

    private void swapSlots(List<Slot> before, List<Slot> after) {
        int kept = !before.isEmpty() && !after.isEmpty() && beginAlike(before.get(0), after.get(0)) ? 1 : 0;
        for (int i = kept; i < before.size(); i++) {
            table.release(before.get(i).placement(), before.get(i).held());
        }
        if (kept == 1) {
            moveEnd(before.get(0), after.get(0).end());
        }
        for (int i = kept; i < after.size(); i++) {
            table.reserve(after.get(i).placement(), after.get(i).held());
        }
    }

    private void moveEnd(Slot slot, long end) {
        if (end < slot.end()) {
            table.release(slot.placement(), new Interval(end, slot.end()));
        } else if (end > slot.end()) {
            table.reserve(slot.placement(), new Interval(slot.end(), end));
        }
    }

    @SuppressWarnings("ReferenceEquality") // Only a shortcut: equal copies are released and reserved again.
    private static boolean beginAlike(Slot a, Slot b) {
        return a.placement() == b.placement() && a.start() == b.start();
    }
}
