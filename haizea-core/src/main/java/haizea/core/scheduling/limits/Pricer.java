package haizea.core.scheduling.limits;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.LeaseState;
import haizea.core.lease.LeaseType;
import haizea.core.lease.Outcome;
import haizea.core.lease.Price;
import haizea.core.lease.Slot;
import haizea.core.lease.Stage;
import haizea.core.policy.PricingPolicy;
import haizea.core.reason.ReasonCode;
import haizea.core.scheduling.hosts.Overheads;
import haizea.core.scheduling.state.Draft;
import haizea.slottable.Placement;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.OptionalDouble;

/** Prices a lease that would be accepted, and lets a simulated user turn the price down. */
public final class Pricer {

    private static final Outcome REFUSED = Outcome.of(
            LeaseState.REJECTED_BY_USER, ReasonCode.PRICE_REFUSED.because("its user would not pay the price"));

    private final PricingPolicy policy;
    private final Overheads overheads;

    public Pricer(PricingPolicy policy, Overheads overheads) {
        this.policy = policy;
        this.overheads = overheads;
    }

    /**
     * The lease with its price, or else rejected by its user. It has no effect on the policy.
     *
     * @param mark since which the draft holds the leases that give way to it
     */
    public Lease priced(Lease before, Lease accepted, Draft draft, int mark) {
        if (before.stage() != Stage.SUBMITTED) {
            return repriced(before, accepted, draft, mark);
        }
        LeaseRequest request = accepted.request();
        double quoted = policy.rate(request);
        if (quoted == 0) {
            return accepted;
        }
        BigDecimal rate = BigDecimal.valueOf(quoted);
        BigDecimal lost = vmSecondsLostTo(accepted, draft, mark);
        OptionalDouble userRate = Price.userRate(request);
        BigDecimal own = Price.vmSeconds(request);
        // Before rounding, so that the answer for a tiny lease still tells the user's rate.
        boolean isRefused = userRate.isPresent()
                && own.add(lost).multiply(rate).compareTo(own.multiply(BigDecimal.valueOf(userRate.getAsDouble()))) > 0;
        return (isRefused ? before.finished(REFUSED) : accepted).with(Price.of(request, rate, Price.cost(lost, rate)));
    }

    /** A lease that asks for more pays today's rate if that is higher, so that a change is no way round the policy. */
    private Lease repriced(Lease before, Lease changed, Draft draft, int mark) {
        Price had = before.price();
        LeaseRequest request = changed.request();
        BigDecimal rate = request.isWithin(before.request())
                ? had.rate()
                : had.rate().max(BigDecimal.valueOf(policy.rate(request)));
        Price plain =
                Price.of(request, rate, had.surcharge().add(Price.cost(vmSecondsLostTo(changed, draft, mark), rate)));
        return changed.with(
                new Price(rate, plain.total().add(forEarlierSizes(before, changed, rate)), plain.surcharge()));
    }

    /** The time that a lease has run is paid for by the VMs that it had then. This is the difference that makes. */
    private static BigDecimal forEarlierSizes(Lease before, Lease changed, BigDecimal rate) {
        Price had = before.price();
        BigDecimal earlier = had.total()
                .subtract(
                        Price.of(before.request(), had.rate(), had.surcharge()).total());
        long dropped = (long) before.request().nodes().count()
                - changed.request().nodes().count();
        return Price.cost(BigDecimal.valueOf(dropped * changed.progress().ranSeconds()), rate)
                .add(
                        had.rate().signum() == 0
                                ? earlier
                                : earlier.multiply(rate).divide(had.rate(), MathContext.DECIMAL64));
    }

    /** Tells the policy how a simulated user took an offer that was really made. */
    public void offered(Lease decided) {
        if (decided.price().rate().signum() > 0
                && Price.userRate(decided.request()).isPresent()) {
            policy.offered(
                    decided.request().user(),
                    decided.price().rate().doubleValue(),
                    decided.state() != LeaseState.REJECTED_BY_USER);
        }
    }

    private BigDecimal vmSecondsLostTo(Lease lease, Draft draft, int mark) {
        long lost = 0;
        for (Draft.Change change : policy.surcharges() ? draft.netChangesSince(mark) : List.<Draft.Change>of()) {
            if (change.after().id() != lease.id() && isSuspendedFor(change)) {
                Placement placement = change.after().slot().placement();
                lost += (overheads.suspend(placement) + overheads.resume(placement)) * placement.vms();
            }
        }
        return BigDecimal.valueOf(lost);
    }

    /** A best-effort lease plans one slot at a time, so a suspension that comes sooner is one more. */
    private static boolean isSuspendedFor(Draft.Change change) {
        long after = suspensions(change.after());
        long before = suspensions(change.before());
        return after > before
                || (after > 0
                        && change.after().type() == LeaseType.BEST_EFFORT
                        && change.after().slot().end() < change.before().slot().end());
    }

    private static long suspensions(Lease lease) {
        return lease.plan().stream()
                .filter(slot -> slot.ending() == Slot.Ending.SUSPEND)
                .count();
    }
}
