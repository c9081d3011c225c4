package haizea.core.policy;

import static haizea.slottable.Interval.NEVER;

import java.util.List;

/** What each user may ask for. {@link Interval#NEVER} is no limit. */
public interface Limits {
    Allowance ANYTHING = new Allowance(NEVER, NEVER, true, List.of());
    Limits NONE = user -> ANYTHING;

    /**
     * One user's limits.
     *
     * @param advanceSeconds how far ahead a lease may start
     * @param accounts the totals that the user's leases count toward
     */
    record Allowance(long seconds, long advanceSeconds, boolean mayPreempt, List<Account> accounts) {}

    /**
     * A user's or a group's totals.
     *
     * @param name such as {@code group lab}
     * @param vmSeconds of unfinished leases
     */
    record Account(String name, long vms, long vmSeconds) {}

    Allowance of(String user);
}
