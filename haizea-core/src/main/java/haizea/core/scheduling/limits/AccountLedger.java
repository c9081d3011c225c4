package haizea.core.scheduling.limits;

import static haizea.slottable.Interval.NEVER;
import static java.util.Objects.requireNonNullElse;

import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Nodes;
import haizea.core.policy.Limits;
import haizea.core.reason.Reason;
import haizea.core.reason.ReasonCode;
import haizea.slottable.Interval;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one user or group has booked, against each limit of its account. */
final class AccountLedger {
    /** A limit on one resource, or on VMs if that is null. */
    private record Limit(@Nullable String resource, double most) {
        double in(Nodes nodes) {
            return resource == null ? nodes.count() : nodes.total(resource);
        }

        double secondsIn(@Nullable LeaseRequest request) {
            return request == null
                    ? 0
                    : in(request.nodes()) * (double) request.timing().duration();
        }

        /** A lease that was accepted before its limit was lowered runs alone, rather than wait for ever. */
        double leftToOthersBy(Nodes nodes) {
            return in(nodes) == 0 ? Double.POSITIVE_INFINITY : Math.max(0, most - in(nodes));
        }
    }

    /** The queued leases that have had to wait for this account, by rank. The first has its turn kept. */
    final NavigableMap<Long, Lease> waiters = new TreeMap<>();

    private final String name;
    private final List<Limit> atOnce;
    private final List<UsageProfile> profiles;
    private final List<Limit> hours;
    private final double[] bookedSeconds;

    AccountLedger(Limits.Account account, Nodes hosts) {
        name = account.name();
        atOnce = limits(account.atOnce());
        if (account.siteShare() < 1) {
            // Rounded up, so that a site's only GPU can still be had.
            hosts.totals()
                    .forEach((resource, total) -> atOnce.add(new Limit(
                            resource,
                            BigDecimal.valueOf(total)
                                    .multiply(BigDecimal.valueOf(account.siteShare()))
                                    .setScale(0, RoundingMode.CEILING)
                                    .doubleValue())));
        }
        profiles = Stream.generate(UsageProfile::new).limit(atOnce.size()).toList();
        hours = limits(account.hours());
        bookedSeconds = new double[hours.size()];
    }

    private static List<Limit> limits(Limits.Bounds bounds) {
        List<Limit> limits = new ArrayList<>();
        if (bounds.vms() != NEVER) {
            limits.add(new Limit(null, (double) bounds.vms()));
        }
        new TreeMap<>(bounds.resources()).forEach((resource, most) -> limits.add(new Limit(resource, (double) most)));
        return limits;
    }

    void countHours(LeaseRequest request, int sign) {
        for (int i = 0; i < hours.size(); i++) {
            bookedSeconds[i] += sign * hours.get(i).secondsIn(request);
        }
    }

    void book(Nodes nodes, Interval time, int sign, long now) {
        for (int i = 0; i < atOnce.size(); i++) {
            profiles.get(i).add(time, sign * atOnce.get(i).in(nodes), now);
        }
    }

    /** Why a request that is counted is too much whenever it runs, or null. What it had before, it may keep. */
    @Nullable
    Reason excess(@Nullable LeaseRequest had, LeaseRequest request) {
        for (Limit limit : atOnce) {
            boolean wantsMore = had == null
                    || request.timing().duration() > had.timing().duration()
                    || limit.in(request.nodes()) > limit.in(had.nodes());
            if (wantsMore && limit.in(request.nodes()) > limit.most) {
                return atOnce(limit);
            }
        }
        for (int i = 0; i < hours.size(); i++) {
            Limit limit = hours.get(i);
            double own = limit.secondsIn(request);
            if (bookedSeconds[i] > 3600 * limit.most && own > limit.secondsIn(had)) {
                return (limit.resource == null ? ReasonCode.LIMIT_VM_HOURS : ReasonCode.LIMIT_RESOURCE_HOURS)
                        .because(name + " may have " + (long) limit.most + " "
                                + requireNonNullElse(limit.resource, "VM") + "-hours booked, and has "
                                + hours(bookedSeconds[i] - own) + " besides these " + hours(own));
            }
        }
        return null;
    }

    /** Why these VMs, which are not booked, cannot be added for the window; or null. */
    @Nullable
    Reason excess(Nodes nodes, Interval window) {
        Limit exceeded = exceededBy(nodes, window);
        return exceeded == null ? null : atOnce(exceeded);
    }

    boolean hasRoom(Nodes nodes, Interval window) {
        return exceededBy(nodes, window) == null;
    }

    private @Nullable Limit exceededBy(Nodes nodes, Interval window) {
        for (int i = 0; i < atOnce.size(); i++) {
            if (profiles.get(i).firstAbove(atOnce.get(i).leftToOthersBy(nodes), window) < window.end()) {
                return atOnce.get(i);
            }
        }
        return null;
    }

    /** No sooner could these VMs be added for so long. It is {@code from} if they can be then. */
    long notBefore(Nodes nodes, long from, long seconds) {
        long start = from;
        for (int i = 0; i < atOnce.size(); i++) {
            start = profiles.get(i).earliest(atOnce.get(i).leftToOthersBy(nodes), start, seconds);
        }
        return start;
    }

    /** Until when these VMs could be added, or never. */
    long roomUntil(Nodes nodes, long from) {
        long end = NEVER;
        for (int i = 0; i < atOnce.size() && end > from; i++) {
            end = profiles.get(i).firstAbove(atOnce.get(i).leftToOthersBy(nodes), new Interval(from, end));
        }
        return end;
    }

    /** For how long the hours that are left would pay for these VMs, or never. */
    long secondsLeft(Nodes nodes) {
        long seconds = NEVER;
        for (int i = 0; i < hours.size(); i++) {
            Limit limit = hours.get(i);
            if (limit.in(nodes) > 0) {
                seconds =
                        Math.min(seconds, (long) (Math.max(0, 3600 * limit.most - bookedSeconds[i]) / limit.in(nodes)));
            }
        }
        return seconds;
    }

    private Reason atOnce(Limit limit) {
        long most = (long) limit.most;
        return limit.resource == null
                ? ReasonCode.LIMIT_VMS.because(name + " may have " + most + (most == 1 ? " VM" : " VMs") + " at once")
                : ReasonCode.LIMIT_RESOURCES.because(name + " may have " + limit.resource + ":" + most + " at once");
    }

    static String hours(double seconds) {
        return BigDecimal.valueOf(Math.round(seconds / 36), 2)
                .stripTrailingZeros()
                .toPlainString();
    }
}
