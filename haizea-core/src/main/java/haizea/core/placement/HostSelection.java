package haizea.core.placement;

import haizea.slottable.Vacancy;
import java.util.List;

/** Haizea's host selection policies, which look only at the slot table. */
public enum HostSelection implements PlacementModule {
    /** Hosts with fewer leases; among those, the ones whose gap the lease fills best, which keeps long gaps whole. */
    GREEDY,
    /** The lowest host numbers. */
    IN_ORDER;

    @Override
    public void rank(Placing placing, List<Vacancy> vacancies, SiteLoad load) {
        if (this == GREEDY) {
            vacancies.sort(HostSelection::greedyOrder);
        }
    }

    @Override
    public boolean watchesLoad() {
        return false;
    }

    private static int greedyOrder(Vacancy a, Vacancy b) {
        if (a.tenants() != b.tenants()) {
            return Integer.compare(a.tenants(), b.tenants());
        }
        if (a.lastChange() != b.lastChange()) {
            return Long.compare(b.lastChange(), a.lastChange());
        }
        return a.nextChange() != b.nextChange()
                ? Long.compare(a.nextChange(), b.nextChange())
                : Integer.compare(a.firstHost(), b.firstHost());
    }
}
