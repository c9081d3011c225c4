package haizea.core.policy;

import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Price;
import java.util.SplittableRandom;

/** Sets the rate for a VM-hour. */
public interface PricingPolicy {
    double rate(LeaseRequest request);

    /** Whether a lease also pays for suspending and resuming those that it preempts. */
    default boolean surcharges() {
        return true;
    }

    /** Told how a user with a limit of their own took an offer. */
    default void offered(String user, double rate, boolean accepted) {}

    static PricingPolicy constant(double rate) {
        return request -> rate;
    }

    /** A lease's rate follows from the seed and its id, so that a dry run tells it and a restart keeps it. */
    static PricingPolicy random(double least, double most, long seed) {
        long base = new SplittableRandom(seed).nextLong();
        return request -> least + (most - least) * new SplittableRandom(base + request.id()).nextDouble();
    }

    /** All that the user would pay, and so nothing on top. */
    static PricingPolicy maximum(double rateOfOthers) {
        return new PricingPolicy() {
            @Override
            public double rate(LeaseRequest request) {
                return Price.userRate(request).orElse(rateOfOthers);
            }

            @Override
            public boolean surcharges() {
                return false;
            }
        };
    }
}
