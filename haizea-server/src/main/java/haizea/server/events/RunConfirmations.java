package haizea.server.events;

import haizea.core.lease.Lease;
import haizea.core.lease.Slot;
import haizea.core.lease.Stage;
import haizea.server.store.Snapshot;
import java.util.Map;
import java.util.Optional;

/**
 * On real hosts a plan's start or move is only an intention. It reaches the history and the events once the VMs are
 * seen there, and a run that never began is never said to have been interrupted. A note holds what is yet to be told.
 */
public final class RunConfirmations {
    private static final String PREFIX = "unconfirmed/";
    private static final String START = "start";

    /** Followed by the hosts that users last heard of. */
    private static final String MOVE = "move ";

    private final Snapshot stored;
    private final Map<String, String> notes;

    /** {@code notes} are those of the record that is being made. */
    public RunConfirmations(Snapshot stored, Map<String, String> notes) {
        this.stored = stored;
        this.notes = notes;
    }

    public static boolean isAwaited(Snapshot stored, int lease) {
        return stored.notes().containsKey(PREFIX + lease);
    }

    private String note(Lease lease) {
        return notes.getOrDefault(PREFIX + lease.id(), stored.notes().getOrDefault(PREFIX + lease.id(), ""));
    }

    public boolean hasYetToStart(Lease lease) {
        return note(lease).equals(START);
    }

    /** Tells whether to tell it now. */
    public boolean admit(HistoryEntries.Happening happening, Lease before) {
        String was = note(before);
        String next = switch (happening.run()) {
            case BEGINS -> START;
            case MOVES -> was.isEmpty() ? MOVE + HistoryEntries.hosts(before) : was;
            case IS_INTERRUPTED -> was.equals(START) ? was : "";
            case ENDS -> "";
            case GOES_ON -> was;
        };
        if (!next.equals(was)) {
            notes.put(PREFIX + before.id(), next);
        }
        return next.isEmpty() || happening.run() == HistoryEntries.Run.GOES_ON;
    }

    /** What is to be told, now that the VMs were seen as the earlier value of the lease has them. */
    public Optional<HistoryEntries.Happening> confirm(Lease seen, Lease lease) {
        String was = note(lease);
        boolean isInThatRun = (lease.stage() == Stage.RUNNING
                        || (lease.stage() == Stage.STOPPING && lease.slot().ending() == Slot.Ending.FINISH))
                && lease.slot().start() == seen.slot().start()
                && lease.slot().placement().equals(seen.slot().placement());
        if (was.isEmpty() || !isInThatRun) {
            return Optional.empty();
        }
        notes.put(PREFIX + lease.id(), "");
        return was.equals(START)
                ? Optional.of(HistoryEntries.started(seen))
                : Optional.of(HistoryEntries.moved(lease))
                        .filter(any -> !was.equals(MOVE + HistoryEntries.hosts(lease)));
    }
}
