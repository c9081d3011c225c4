package haizea.core.policy;

import haizea.core.lease.LeaseRequest;
import haizea.slottable.Vacancy;
import java.util.List;

/** Chooses among hosts that all have room for as long as the lease needs it. */
public interface HostSelectionPolicy {
    /** Reorders the vacancies, which come in host order. The lease's VMs then fill them from the front. */
    void rank(LeaseRequest request, List<Vacancy> vacancies);
}
