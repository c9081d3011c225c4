package haizea.server.events;

import haizea.core.lease.Lease;
import haizea.core.lease.Slot;
import haizea.core.lease.Stage;
import haizea.formats.records.RecordChanges;
import haizea.formats.records.RecordKey;
import haizea.formats.records.RecordType;
import haizea.server.store.Snapshot;
import java.util.Optional;

/**
 * On real hosts a plan's start or move is only an intention. It reaches the history and the events once the VMs are
 * seen there, and a run that never began is never said to have been interrupted. A record holds what is yet to be told.
 */
public final class RunConfirmations {
    /** By lease. */
    public static final RecordType<Integer, Unconfirmed> UNCONFIRMED =
            RecordType.byId("unconfirmed-run", Unconfirmed.class);

    private static final Unconfirmed START = new Unconfirmed(true, "");

    /** A start, or else a move from the hosts that users last heard of. */
    public record Unconfirmed(boolean isStart, String movedFrom) {}

    private final Snapshot stored;
    private final RecordChanges records;

    /** {@code records} are those of the batch that is being made. */
    public RunConfirmations(Snapshot stored, RecordChanges records) {
        this.stored = stored;
        this.records = records;
    }

    public static boolean isAwaited(Snapshot stored, int lease) {
        return stored.records().get(UNCONFIRMED.key(lease)).isPresent();
    }

    private Optional<Unconfirmed> unconfirmed(Lease lease) {
        return records.get(UNCONFIRMED.key(lease.id()), stored.records());
    }

    public boolean hasYetToStart(Lease lease) {
        return unconfirmed(lease).filter(Unconfirmed::isStart).isPresent();
    }

    /** Tells whether to tell it now. */
    public boolean admit(HistoryEntries.Happening happening, Lease before) {
        Optional<Unconfirmed> was = unconfirmed(before);
        Optional<Unconfirmed> next = switch (happening.run()) {
            case BEGINS -> Optional.of(START);
            case MOVES -> was.or(() -> Optional.of(new Unconfirmed(false, HistoryEntries.hosts(before))));
            case IS_INTERRUPTED -> was.filter(Unconfirmed::isStart);
            case ENDS -> Optional.empty();
            case GOES_ON -> was;
        };
        if (!next.equals(was)) {
            RecordKey<Unconfirmed> key = UNCONFIRMED.key(before.id());
            next.ifPresentOrElse(run -> records.put(key, run), () -> records.remove(key));
        }
        return next.isEmpty() || happening.run() == HistoryEntries.Run.GOES_ON;
    }

    /** What is to be told, now that the VMs were seen as the earlier value of the lease has them. */
    public Optional<HistoryEntries.Happening> confirm(Lease seen, Lease lease) {
        Optional<Unconfirmed> was = unconfirmed(lease);
        boolean isInThatRun = (lease.stage() == Stage.RUNNING
                        || (lease.stage() == Stage.STOPPING && lease.slot().ending() == Slot.Ending.FINISH))
                && lease.slot().start() == seen.slot().start()
                && lease.slot().placement().equals(seen.slot().placement());
        if (was.isEmpty() || !isInThatRun) {
            return Optional.empty();
        }
        records.remove(UNCONFIRMED.key(lease.id()));
        return was.get().isStart
                ? Optional.of(HistoryEntries.started(seen, lease.history()))
                : Optional.of(HistoryEntries.moved(lease))
                        .filter(any -> !was.get().movedFrom.equals(HistoryEntries.hosts(lease)));
    }
}
