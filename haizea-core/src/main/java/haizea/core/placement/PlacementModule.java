package haizea.core.placement;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseListener;
import haizea.core.lease.LeaseRequest;
import haizea.slottable.Vacancy;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides where VMs run. Whatever it proposes is checked against the slot table, so it cannot break a promise. */
public interface PlacementModule extends LeaseListener {
    /** Like VMs of one lease that need hosts. */
    record Placing(LeaseRequest request, int vms, long cpu, long memory) {}

    /** A running VM, and the host that it should be on. */
    record Move(int lease, int vm, int host) {}

    /**
     * Reorders the vacancies, which come in host order and all have room for long enough. The VMs then fill them from
     * the front. It may also narrow them, as long as the room suffices. Many calls are only what-ifs.
     */
    void rank(Placing placing, List<Vacancy> vacancies, SiteLoad load);

    /** Whether its choices depend on what is running. If so, a reservation's hosts are chosen again as it starts. */
    default boolean watchesLoad() {
        return true;
    }

    default boolean movesVms() {
        return false;
    }

    /** The live migrations that it wants now, the most useful first. */
    default List<Move> rebalance(List<List<SiteLoad.Vm>> vmsByHost, SiteLoad load) {
        return List.of();
    }

    /** How it gives each waiting task a host of its own to wait for, if it does. */
    default @Nullable TaskMapper taskMapper() {
        return null;
    }

    @Override
    default void leaseChanged(Lease before, Lease after, long now) {}
}
