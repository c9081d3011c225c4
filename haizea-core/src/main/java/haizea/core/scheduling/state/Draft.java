package haizea.core.scheduling.state;

import static java.util.Objects.requireNonNullElse;

import haizea.core.lease.Lease;
import haizea.core.lease.LiveMove;
import haizea.core.lease.Slot;
import haizea.core.lease.Stage;
import haizea.core.reason.Reason;
import haizea.core.scheduling.images.TransferSchedule;
import haizea.slottable.Interval;
import haizea.slottable.SlotTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A plan in the making: changed leases whose slots are in the table already, where each was checked against capacity,
 * whose transfers are on the link, and which count toward their limits. Nobody else sees them until {@link
 * LeaseBook#commit}. Closing it undoes all that was not committed.
 */
public final class Draft implements AutoCloseable {
    public record Change(Lease before, Lease after) {}

    private record Undo(int tableMark, Runnable ofConstraint) {}

    private final SlotTable table;
    private final TransferSchedule transfers;
    private final Constraint constraint;
    private final int firstTableMark;
    private final List<Change> changes = new ArrayList<>(2);
    private final List<Undo> undoLog = new ArrayList<>(2);
    private boolean isOpen = true;

    Draft(SlotTable table, TransferSchedule transfers, Constraint constraint) {
        this.table = table;
        this.transfers = transfers;
        this.constraint = constraint;
        firstTableMark = table.mark();
    }

    /** Replaces a lease, as the draft has it so far, with what it holds. A search has found that this fits. */
    public void replace(Lease before, Lease after) {
        if (!tryToReplace(before, after)) {
            throw new IllegalStateException("The plan for lease " + after.id() + " does not fit: " + after);
        }
    }

    /** As {@link #replace}, but tells whether it fits, and has no effect if not. */
    public boolean tryToReplace(Lease before, Lease after) {
        requireOpen();
        int mark = table.mark();
        LiveMove oldMove = before.move();
        LiveMove newMove = after.move();
        if (oldMove != null) {
            table.release(oldMove.arriving(), oldMove.held());
        }
        if (swapSlots(before.plan(), after.plan())
                && (newMove == null || table.tryToReserve(newMove.arriving(), newMove.held()))
                && transfers.replace(before, after)) {
            changes.add(new Change(before, after));
            undoLog.add(new Undo(mark, constraint.count(after)));
            return true;
        }
        table.rollBackTo(mark);
        return false;
    }

    /** The lease as the draft has it. */
    public Lease latest(Lease lease) {
        return requireNonNullElse(changed(lease.id()), lease);
    }

    /** Null unless the draft has changed it. */
    @Nullable
    public Lease changed(int id) {
        for (int i = changes.size() - 1; i >= 0; i--) {
            if (changes.get(i).after.id() == id) {
                return changes.get(i).after;
            }
        }
        return null;
    }

    /** Leases with slots, as the draft has them, less those that it has left without any. */
    public Stream<Lease> latest(Stream<Lease> leases) {
        if (changes.isEmpty()) {
            return leases;
        }
        Map<Integer, Lease> changed = new HashMap<>();
        changes.forEach(change -> changed.put(change.after.id(), change.after));
        return leases.map(lease -> changed.getOrDefault(lease.id(), lease))
                .filter(lease -> !lease.plan().isEmpty());
    }

    /** What a commit would say to this change, beside those that the draft has; null if nothing. It is not made. */
    public @Nullable Reason violationBy(Lease before, Lease after) {
        Runnable undo = constraint.count(after);
        try {
            return constraint.violation(before, after);
        } finally {
            undo.run();
        }
    }

    /** Takes out a lease that was not in the book, and keeps the other changes. Only a commit may follow. */
    public void withdraw(Lease newcomer) {
        replace(newcomer, Lease.submitted(newcomer.request(), newcomer.arrival()));
        changes.removeIf(change -> change.after.id() == newcomer.id());
    }

    public int mark() {
        return changes.size();
    }

    public void rollBackTo(int mark) {
        while (changes.size() > mark) {
            Change change = changes.remove(changes.size() - 1);
            Undo undo = undoLog.remove(undoLog.size() - 1);
            table.rollBackTo(undo.tableMark);
            undo.ofConstraint.run();
            transfers.replace(change.after, change.before);
        }
    }

    @Override
    public void close() {
        if (isOpen) {
            rollBackTo(0);
            table.rollBackTo(firstTableMark);
            isOpen = false;
        }
    }

    boolean isOpen() {
        return isOpen;
    }

    /** Makes it final and ends it, or else tells why it may not be. */
    @Nullable
    Reason tryToSeal(List<Change> netChanges) {
        requireOpen();
        for (Change change : netChanges) {
            Reason violation = constraint.violation(change.before, change.after);
            if (violation != null) {
                return violation;
            }
        }
        table.commit();
        isOpen = false;
        return null;
    }

    private void requireOpen() {
        if (!isOpen) {
            throw new IllegalStateException("The draft has ended");
        }
    }

    /** Each lease once, from how it was to how it ended up, unless that is the same. Newcomers are first. */
    public List<Change> netChanges() {
        return changes.size() == 1 ? changes : netChangesSince(0);
    }

    public List<Change> netChangesSince(int mark) {
        Map<Integer, Change> net = new LinkedHashMap<>();
        for (Change change : changes.subList(mark, changes.size())) {
            Change first = net.get(change.after.id());
            net.put(change.after.id(), first == null ? change : new Change(first.before, change.after));
        }
        List<Change> real = new ArrayList<>();
        int newcomers = 0;
        for (Change change : net.values()) {
            if (!change.before.standsAs(change.after)) {
                real.add(change.before.stage() == Stage.SUBMITTED ? newcomers++ : real.size(), change);
            }
        }
        return real;
    }

    private boolean swapSlots(List<Slot> before, List<Slot> after) {
        int kept = !before.isEmpty() && !after.isEmpty() && beginAlike(before.get(0), after.get(0)) ? 1 : 0;
        for (int i = kept; i < before.size(); i++) {
            table.release(before.get(i).placement(), before.get(i).held());
        }
        boolean fits = kept == 0 || moveEnd(before.get(0), after.get(0).end());
        for (int i = kept; fits && i < after.size(); i++) {
            fits = table.tryToReserve(after.get(i).placement(), after.get(i).held());
        }
        return fits;
    }

    private boolean moveEnd(Slot slot, long end) {
        if (end < slot.end()) {
            table.release(slot.placement(), new Interval(end, slot.end()));
        }
        return end <= slot.end() || table.tryToReserve(slot.placement(), new Interval(slot.end(), end));
    }

    @SuppressWarnings("ReferenceEquality") // Only a shortcut: equal copies are released and reserved again.
    private static boolean beginAlike(Slot a, Slot b) {
        return a.placement() == b.placement() && a.start() == b.start();
    }
}
