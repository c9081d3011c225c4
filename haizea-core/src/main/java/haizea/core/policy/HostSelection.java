package haizea.core.policy;

import haizea.core.lease.LeaseRequest;
import haizea.slottable.Vacancy;
import java.util.List;

/** The built-in host selection policies. */
public enum HostSelection implements HostSelectionPolicy {
    /** Hosts with fewer leases; among those, the ones whose gap the lease fills best, which keeps long gaps whole. */
    GREEDY,
    /** The lowest host numbers. */
    IN_ORDER;

    @Override
    public void rank(LeaseRequest request, List<Vacancy> vacancies) {
        if (this == GREEDY) {
            vacancies.sort(HostSelection::greedyOrder);
        }
    }

    private static int greedyOrder(Vacancy a, Vacancy b) {
        if (a.tenants() != b.tenants()) {
            return Integer.compare(a.tenants(), b.tenants());
        }
        if (a.lastChange() != b.lastChange()) {
            return Long.compare(b.lastChange(), a.lastChange());
        }
        return Long.compare(a.nextChange(), b.nextChange());
    }
}
