package haizea.core.scheduling.reservation;

import static haizea.slottable.Interval.NEVER;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseState;
import haizea.core.lease.Stage;
import haizea.core.scheduling.images.TransferSchedule;
import haizea.core.scheduling.state.Draft;
import haizea.core.scheduling.state.LeaseBook;
import haizea.slottable.SlotTable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Makes room on the link for a reservation's image, by moving the transfers that have not begun within their slack. */
public final class TransferCompactor {
    private record Pending(List<Lease> leases, long seconds, long due) {}

    private final SlotTable table;
    private final TransferSchedule transfers;
    private final LeaseBook book;

    public TransferCompactor(SlotTable table, TransferSchedule transfers, LeaseBook book) {
        this.table = table;
        this.transfers = transfers;
        this.book = book;
    }

    /** The one due last goes last, which finds room whenever any order would. Tells whether it did. */
    boolean makeRoom(Draft draft, long seconds, long due) {
        long free = table.now();
        long horizon = requireNonNullElse(transfers.all().ceilingKey(due + seconds), NEVER);
        List<Pending> pending = new ArrayList<>(List.of(new Pending(List.of(), seconds, due)));
        for (TransferSchedule.Transfer transfer :
                transfers.all().headMap(horizon, false).values()) {
            List<Lease> leases = transfer.leases().stream()
                    .map(id -> requireNonNullElse(draft.changed(id), book.find(id)))
                    .toList();
            if (leases.stream()
                    .allMatch(lease -> lease.stage() == Stage.PLANNED && lease.state() == LeaseState.SCHEDULED)) {
                long needed = leases.stream()
                        .mapToLong(lease -> lease.slot().start())
                        .min()
                        .orElseThrow();
                pending.add(new Pending(leases, transfer.end() - transfer.start(), needed));
            } else {
                free = Math.max(free, transfer.end());
            }
        }
        pending.sort(Comparator.comparingLong(Pending::due).reversed());
        Map<Integer, Lease> moved = new LinkedHashMap<>();
        long start = horizon;
        for (Pending transfer : pending) {
            start = Math.min(start, transfer.due) - transfer.seconds;
            for (Lease lease : transfer.leases) {
                moved.put(
                        lease.id(), lease.with(requireNonNull(lease.delivery()).movedTo(start)));
            }
        }
        if (start < free) {
            return false;
        }
        pending.forEach(transfer -> transfer.leases.forEach(lease -> draft.replace(lease, lease.withoutDelivery())));
        moved.values().forEach(lease -> draft.replace(lease.withoutDelivery(), lease));
        return true;
    }
}
