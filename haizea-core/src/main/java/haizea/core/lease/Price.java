package haizea.core.lease;

import java.util.OptionalDouble;

/**
 * What a lease was offered at.
 *
 * @param surcharge the part of the total that pays for the leases that it preempts
 */
public record Price(double total, double surcharge) {
    public static final Price FREE = new Price(0, 0);

    /** The extra in which a simulated user says the most that they would pay for a VM-hour. */
    public static final String USER_RATE = "simul_userrate";

    public static double of(LeaseRequest request, double rate) {
        return of(request.timing().duration(), request.nodes().count(), rate);
    }

    public static double of(long seconds, int vms, double rate) {
        return (double) seconds / 3600 * vms * rate;
    }

    public static OptionalDouble userRate(LeaseRequest request) {
        String rate = request.extras().get(USER_RATE);
        return rate == null ? OptionalDouble.empty() : OptionalDouble.of(Double.parseDouble(rate));
    }
}
