package haizea.core.accounting.probes;

import haizea.core.accounting.Books;
import haizea.core.accounting.Counter;
import haizea.core.accounting.Ledger;
import haizea.core.accounting.Probe;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseState;
import haizea.core.lease.Slot;
import haizea.core.lease.Stage;
import java.util.BitSet;
import java.util.stream.IntStream;

/** Counts the hosts that failed, the runs that were lost with them, and the leases that could not be saved. */
final class FailuresProbe implements Probe {
    private final Ledger ledger;
    private final Counter hosts;
    private final Counter runs;
    private final Counter leases;
    private final BitSet down = new BitSet();

    FailuresProbe(Books books) {
        ledger = books.ledger();
        hosts = books.counter("Host failures", false);
        runs = books.counter("Failed runs", false);
        leases = books.counter("Failed leases", false);
    }

    @Override
    public void hostChanged(int host, boolean isUp, long now) {
        down.set(host, !isUp);
        hosts.add(isUp ? 0 : 1, now);
    }

    @Override
    public void leaseChanged(Lease before, Lease after, long now) {
        if (before.stage() == Stage.RUNNING
                && after.stage() == Stage.STOPPING
                && after.slot().ending() == Slot.Ending.RESTART) {
            runs.add(IntStream.of(after.slot().placement().hostOfEachVm()).anyMatch(down::get) ? 1 : 0, now);
        }
        leases.add(after.state() == LeaseState.FAIL ? 1 : 0, now);
    }

    @Override
    public void runEnded(long now) {
        ledger.runFigure("Total host failures", hosts.value());
        ledger.runFigure("Total failed runs", runs.value());
        ledger.runFigure("Total failed leases", leases.value());
    }
}
