package haizea.core.policy;

import static haizea.slottable.Interval.NEVER;

import haizea.core.lease.LeaseRequest;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** What each user may ask for. {@link Interval#NEVER} is no limit. */
public interface Limits {
    Allowance ANYTHING = new Allowance(NEVER, NEVER, true, 1, List.of());
    Limits NONE = user -> ANYTHING;

    /**
     * One user's limits.
     *
     * @param advanceSeconds how far ahead a lease may start
     * @param weight under fair share, where a weight of 2 makes use count half
     * @param accounts the totals that the user's leases count toward
     */
    record Allowance(long seconds, long advanceSeconds, boolean mayPreempt, double weight, List<Account> accounts) {}

    /**
     * A user's or a group's totals.
     *
     * @param name such as {@code group lab}
     * @param siteShare of each of the site's resources at once; 1 is no limit
     * @param hours over all unfinished leases
     */
    record Account(String name, Bounds atOnce, double siteShare, Bounds hours) {
        public boolean isUnlimited() {
            return atOnce.equals(Bounds.NONE) && siteShare >= 1 && hours.equals(Bounds.NONE);
        }
    }

    /** The most VMs, and the most of each resource that has a limit. */
    record Bounds(long vms, Map<String, Long> resources) {
        public static final Bounds NONE = new Bounds(NEVER, Map.of());
    }

    Allowance of(String user);

    default boolean mayPreempt(LeaseRequest request) {
        return request.overridesLimits() || of(request.user()).mayPreempt();
    }

    /** The same for all names that differ only in letter case, which share their limits and their fair share. */
    static String keyOf(String user) {
        return user.toLowerCase(Locale.ROOT);
    }
}
