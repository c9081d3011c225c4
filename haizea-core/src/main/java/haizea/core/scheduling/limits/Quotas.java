package haizea.core.scheduling.limits;

import static haizea.slottable.Interval.NEVER;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseListener;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Slot;
import haizea.core.lease.Stage;
import haizea.core.lease.Timing;
import haizea.core.policy.Limits;
import haizea.core.reason.Reason;
import haizea.core.reason.ReasonCode;
import haizea.core.scheduling.lifecycle.Lifecycle;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Holds users and groups to their {@link Limits}. */
public final class Quotas implements LeaseListener {
    private record Booking(long start, long end, int vms) {}

    private static final class Ledger {
        final Map<Integer, Booking> bookings = new HashMap<>();
        double vmSeconds;
    }

    private final Limits limits;
    private final Map<String, Ledger> ledgers = new HashMap<>();
    private boolean hasEased;

    public Quotas(Limits limits) {
        this.limits = limits;
    }

    /**
     * Why the request is over a limit whatever its plan, or null.
     *
     * @param otherVmSeconds what is being booked along with it, less what it replaces
     */
    @Nullable
    public Reason objection(LeaseRequest request, double otherVmSeconds, long now) {
        Limits.Allowance allowance = limits.of(request.user());
        Timing timing = request.timing();
        if (timing.duration() > allowance.seconds()) {
            return ReasonCode.LIMIT_DURATION.because(
                    "a lease may last " + hours((double) allowance.seconds()) + " hours at most");
        }
        if (timing.start() - now > allowance.advanceSeconds()) {
            return ReasonCode.LIMIT_ADVANCE.because(
                    "a lease may start " + hours((double) allowance.advanceSeconds()) + " hours ahead at most");
        }
        for (Limits.Account account : allowance.accounts()) {
            double booked = ledger(account).vmSeconds + otherVmSeconds;
            if (request.nodes().count() > account.vms()) {
                return atOnce(account);
            }
            if (booked + vmSeconds(request) > (double) account.vmSeconds()) {
                return ReasonCode.LIMIT_VM_HOURS.because(account.name() + " may have "
                        + hours((double) account.vmSeconds()) + " VM-hours booked, and has " + hours(booked)
                        + " besides these " + hours(vmSeconds(request)));
            }
        }
        return null;
    }

    /** Why the lease, as planned, would give its user or a group too many VMs at once; or null. */
    @Nullable
    public Reason exceededLimit(Lease planned) {
        return limits == Limits.NONE ? null : exceededLimit(planned, booking(planned));
    }

    public boolean mayPreempt(Lease lease) {
        return limits.of(lease.request().user()).mayPreempt();
    }

    /** The same for a lease that would start now. */
    @Nullable
    public Reason crowdingAt(Lease lease, long now) {
        return limits == Limits.NONE
                ? null
                : exceededLimit(
                        lease, new Booking(now, now + 1, lease.request().nodes().count()));
    }

    private @Nullable Reason exceededLimit(Lease lease, @Nullable Booking wanted) {
        for (Limits.Account account : limits.of(lease.request().user()).accounts()) {
            long others = wanted == null || account.vms() == NEVER ? 0 : peak(ledger(account), lease.id(), wanted);
            // A lease that was accepted before its limit was lowered runs alone, rather than wait for ever.
            if (wanted != null && others > 0 && others + wanted.vms > account.vms()) {
                return atOnce(account);
            }
        }
        return null;
    }

    private static long peak(Ledger ledger, int self, Booking window) {
        SortedMap<Long, Integer> steps = new TreeMap<>();
        ledger.bookings.forEach((id, other) -> {
            if (id != self && other.start < window.end && window.start < other.end) {
                steps.merge(Math.max(other.start, window.start), other.vms, Integer::sum);
                steps.merge(other.end, -other.vms, Integer::sum);
            }
        });
        long peak = 0;
        long vms = 0;
        for (int step : steps.values()) {
            vms += step;
            peak = Math.max(peak, vms);
        }
        return peak;
    }

    /**
     * As long as the lease might come to run without another check: a deadline lease moves, and a cut run may go on.
     */
    private static @Nullable Booking booking(Lease lease) {
        if (lease.plan().isEmpty()) {
            return null;
        }
        Slot slot = lease.slot();
        Timing timing = lease.request().timing();
        int vms = lease.request().nodes().count();
        boolean isLeaving = lease.stage() == Stage.STOPPING || lease.stage() == Stage.SUSPENDING;
        return switch (lease.type()) {
            case DEADLINE -> Lifecycle.isEnding(lease) ? null : new Booking(timing.start(), timing.deadline(), vms);
            case BEST_EFFORT ->
                isLeaving ? null : new Booking(slot.start(), slot.runStart() + lease.remainingSeconds(), vms);
            default -> new Booking(slot.start(), slot.runEnd(), vms);
        };
    }

    @Override
    public void leaseChanged(Lease before, Lease after, long now) {
        for (Limits.Account account : limits.of(after.request().user()).accounts()) {
            Ledger ledger = ledger(account);
            ledger.vmSeconds += counted(after) - counted(before);
            Booking is = booking(after);
            Booking was = is == null ? ledger.bookings.remove(after.id()) : ledger.bookings.put(after.id(), is);
            hasEased |= was != null && !was.equals(is);
        }
    }

    /** The limits may now put the leases in other accounts. */
    public void recount(Stream<Lease> leases, long now) {
        ledgers.clear();
        leases.forEach(lease -> leaseChanged(Lease.submitted(lease.request(), lease.arrival()), lease, now));
        hasEased = true;
    }
    /** Whether any booking has gone or changed since the last call. */
    public boolean takeEasing() {
        boolean eased = hasEased;
        hasEased = false;
        return eased;
    }

    private static double counted(Lease lease) {
        return lease.stage() == Stage.SUBMITTED || lease.stage() == Stage.FINISHED ? 0 : vmSeconds(lease.request());
    }

    public static double vmSeconds(LeaseRequest request) {
        return (double) request.nodes().count() * (double) request.timing().duration();
    }

    private Ledger ledger(Limits.Account account) {
        return ledgers.computeIfAbsent(account.name(), name -> new Ledger());
    }

    private static Reason atOnce(Limits.Account account) {
        return ReasonCode.LIMIT_VMS.because(
                account.name() + " may have " + account.vms() + (account.vms() == 1 ? " VM" : " VMs") + " at once");
    }

    private static String hours(double seconds) {
        return BigDecimal.valueOf(Math.round(seconds / 36), 2)
                .stripTrailingZeros()
                .toPlainString();
    }
}
