package lab;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.placement.PlacementModule;
import haizea.core.placement.SiteLoad;
import haizea.core.policy.AdmissionPolicy;
import haizea.core.policy.Preemption;
import haizea.core.policy.PreemptionPolicy;
import haizea.core.policy.PricingPolicy;
import haizea.core.policy.QueueOrder;
import haizea.slottable.Vacancy;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** A plug-in for every role in the seeded simulation. It decides plainly, and throws when it is told to. */
public final class Flaky implements AdmissionPolicy, PreemptionPolicy, PricingPolicy, QueueOrder, PlacementModule {
    /** The server makes its plug-ins itself, and a simulation runs on one thread. */
    public static final ThreadLocal<BooleanSupplier> FAILS = ThreadLocal.withInitial(() -> () -> false);

    private static <T> T unlessItFails(T answer) {
        if (FAILS.get().getAsBoolean()) {
            throw new ArithmeticException("planted");
        }
        return answer;
    }

    @Override
    public Optional<String> objection(LeaseRequest request) {
        return unlessItFails(Optional.empty());
    }

    @Override
    public boolean mayPreempt(LeaseRequest newcomer, Lease victim) {
        return unlessItFails(Preemption.DEADLINE.mayPreempt(newcomer, victim));
    }

    @Override
    public double rate(LeaseRequest request) {
        return unlessItFails(1.5);
    }

    @Override
    public long rank(Lease lease) {
        return unlessItFails(lease.arrival());
    }

    @Override
    public void rank(Placing placing, List<Vacancy> vacancies, SiteLoad load) {
        unlessItFails(vacancies);
    }

    @Override
    public void leaseChanged(Lease before, Lease after, long now) {
        unlessItFails(after);
    }
}
