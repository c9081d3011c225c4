package haizea.core.accounting.probes;

import haizea.core.accounting.Books;
import haizea.core.accounting.Counter;
import haizea.core.accounting.Ledger;
import haizea.core.accounting.Probe;
import haizea.core.lease.Lease;
import haizea.core.lease.LiveMove;
import haizea.core.lease.Stage;
import haizea.slottable.Placement;
import java.util.stream.IntStream;

/** Counts the VMs that changed host. */
final class MigrationsProbe implements Probe {
    private final Ledger ledger;
    private final Counter live;
    private final Counter cold;

    MigrationsProbe(Books books) {
        ledger = books.ledger();
        live = books.counter("Live migrations", false);
        cold = books.counter("Cold migrations", false);
    }

    @Override
    public void leaseChanged(Lease before, Lease after, long now) {
        Placement savedOn = after.progress().savedOn();
        if (LiveMove.completes(before, after)) {
            live.add(1, now);
        } else if (after.stage() == Stage.RESUMING && before.stage() != Stage.RESUMING && savedOn != null) {
            int[] from = savedOn.hostOfEachVm();
            int[] to = after.slot().placement().hostOfEachVm();
            cold.add(
                    (double) IntStream.range(0, to.length)
                            .filter(vm -> from[vm] != to[vm])
                            .count(),
                    now);
        }
    }

    @Override
    public void runEnded(long now) {
        ledger.runFigure("Total live migrations", live.value());
        ledger.runFigure("Total cold migrations", cold.value());
    }
}
