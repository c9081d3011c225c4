package example;

import haizea.core.lease.Lease;
import haizea.core.policy.QueueOrder;

/** Serves the queue by requested duration. */
public final class ShortestFirst implements QueueOrder {
    @Override
    public long rank(Lease lease) {
        return QueueOrder.at((double) lease.request().timing().duration(), lease);
    }
}
