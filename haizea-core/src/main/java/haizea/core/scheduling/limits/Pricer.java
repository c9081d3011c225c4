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
import java.util.OptionalDouble;

/** Prices a lease that would be accepted, and lets a simulated user turn the price down. */
public final class Pricer {

    private final PricingPolicy policy;
    private final Overheads overheads;

    public Pricer(PricingPolicy policy, Overheads overheads) {
        this.policy = policy;
        this.overheads = overheads;
    }

    /** The lease with its price, or else rejected by its user. The draft holds the leases that give way to it. */
    public Lease offer(Lease submitted, Lease accepted, Draft draft) {
        LeaseRequest request = accepted.request();
        double rate = policy.rate(request);
        if (rate == 0) {
            return accepted;
        }
        BigDecimal exactRate = BigDecimal.valueOf(rate);
        BigDecimal lost = BigDecimal.valueOf(policy.surcharges() ? vmSecondsLost(draft) : 0);
        Price price = Price.of(request, exactRate, Price.cost(lost, exactRate));
        OptionalDouble userRate = Price.userRate(request);
        BigDecimal own = Price.vmSeconds(request);
        boolean paid = userRate.isEmpty()
                || own.add(lost).multiply(exactRate).compareTo(own.multiply(BigDecimal.valueOf(userRate.getAsDouble())))
                        <= 0;
        if (userRate.isPresent()) {
            policy.offered(request.user(), rate, paid);
        }
        Outcome refusal = Outcome.of(
                LeaseState.REJECTED_BY_USER, ReasonCode.PRICE_REFUSED.because("its user would not pay the price"));
        return (paid ? accepted : submitted.finished(refusal)).with(price);
    }

    private long vmSecondsLost(Draft draft) {
        long lost = 0;
        for (Draft.Change change : draft.netChanges()) {
            if (change.before().stage() != Stage.SUBMITTED && isSuspendedFor(change)) {
                Placement placement = change.after().slot().placement();
                lost += (overheads.suspend(placement) + overheads.resume(placement)) * placement.vms();
            }
        }
        return lost;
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
