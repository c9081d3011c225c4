package haizea.core.accounting;

import java.util.ArrayList;
import java.util.List;

/** What probes write with: the ledger, the run's start, and counters that are closed with the run. */
public final class Books {
    private final Ledger ledger;
    private final long origin;
    private final List<Counter> counters = new ArrayList<>();

    Books(Ledger ledger, long origin) {
        this.ledger = ledger;
        this.origin = origin;
    }

    public Ledger ledger() {
        return ledger;
    }

    public long sinceStart(long time) {
        return time - origin;
    }

    public Counter counter(String name, boolean timeWeighted) {
        Counter counter = new Counter(ledger, ledger.counter(name, timeWeighted), origin);
        counters.add(counter);
        return counter;
    }

    void close(long now) {
        for (Counter counter : counters) {
            counter.close(now);
        }
    }
}
