package haizea.core.accounting.probes;

import haizea.core.accounting.Books;
import haizea.core.accounting.Counter;
import haizea.core.accounting.Ledger;
import haizea.core.accounting.Probe;
import haizea.core.lease.Lease;
import haizea.core.lease.Price;
import java.math.BigDecimal;
import java.util.List;
import java.util.OptionalDouble;

/** What completed leases paid, and what more their users, and those who were turned away, would have paid. */
final class PriceProbe implements Probe {
    private static final List<String> NAMES = List.of(
            "Revenue",
            "Surcharge",
            "Missed revenue (undercharging)",
            "Missed revenue (reject)",
            "Missed revenue (reject by user)");

    private final Ledger ledger;
    private final int priceColumn;
    private final List<Counter> counters;
    private final Counter revenue;
    private final Counter surcharge;
    private final Counter undercharged;
    private final Counter rejected;
    private final Counter rejectedByUser;

    PriceProbe(Books books) {
        ledger = books.ledger();
        priceColumn = ledger.column("Price");
        counters = NAMES.stream().map(name -> books.counter(name, false)).toList();
        revenue = counters.get(0);
        surcharge = counters.get(1);
        undercharged = counters.get(2);
        rejected = counters.get(3);
        rejectedByUser = counters.get(4);
    }

    @Override
    public void leaseClosed(Lease lease, long now) {
        double total = lease.price().total().doubleValue();
        OptionalDouble userRate = Price.userRate(lease.request());
        double limit = Price.cost(Price.vmSeconds(lease.request()), BigDecimal.valueOf(userRate.orElse(0)))
                .doubleValue();
        switch (lease.state()) {
            case DONE -> {
                ledger.leaseFigure(lease.id(), priceColumn, total);
                revenue.add(total, now);
                surcharge.add(lease.price().surcharge().doubleValue(), now);
                undercharged.add(Math.max(0, limit - total), now);
            }
            case REJECTED -> rejected.add(limit, now);
            case REJECTED_BY_USER -> rejectedByUser.add(limit, now);
            default -> {}
        }
    }

    @Override
    public void runEnded(long now) {
        for (int i = 0; i < NAMES.size(); i++) {
            ledger.runFigure(NAMES.get(i), counters.get(i).value());
        }
        ledger.runFigure("Missed revenue (total)", undercharged.value() + rejected.value() + rejectedByUser.value());
    }
}
