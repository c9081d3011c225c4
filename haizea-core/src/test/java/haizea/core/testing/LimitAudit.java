package haizea.core.testing;

import static org.assertj.core.api.Assertions.assertThat;

import haizea.core.lease.Capacity;
import haizea.core.lease.Lease;
import haizea.core.lease.Nodes;
import haizea.core.policy.Limits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/** Checks a lab's leases against its limits by plain sums. Leases with an override are the only ones left out. */
public final class LimitAudit {
    private LimitAudit() {}

    public static void check(Lab lab) {
        long now = lab.scheduler().now();
        Map<Limits.Account, List<Lease>> byAccount = new HashMap<>();
        for (Lease lease : lab.scheduler().unfinished()) {
            if (!lease.request().overridesLimits()) {
                Limits.Allowance allowance = lab.limits.of(lease.request().user());
                assertThat(lease.request().timing().duration()).isLessThanOrEqualTo(allowance.seconds());
                assertThat(lease.request().timing().start() - now).isLessThanOrEqualTo(allowance.advanceSeconds());
                allowance
                        .accounts()
                        .forEach(account -> byAccount
                                .computeIfAbsent(account, any -> new ArrayList<>())
                                .add(lease));
            }
        }
        byAccount.forEach((account, leases) -> {
            requireWithin(
                    account.hours(),
                    3600,
                    leases,
                    lease -> lease.request().timing().duration());
            leases.stream()
                    .flatMap(lease -> lease.plan().stream())
                    .forEach(slot -> checkAt(Math.max(now, slot.runStart()), account, leases, lab.hosts));
        });
    }

    private static void checkAt(long time, Limits.Account account, List<Lease> leases, Nodes hosts) {
        ToLongFunction<Lease> runs = lease -> lease.plan().stream()
                .filter(slot -> slot.runStart() <= time && time < slot.runEnd())
                .count();
        requireWithin(account.atOnce(), 1, leases, runs);
        for (String resource : List.of(Capacity.CPU, Capacity.MEMORY)) {
            assertThat(sum(leases, resource, runs))
                    .as("%s of %s at %d", resource, account, time)
                    .isLessThanOrEqualTo(Math.ceil(account.siteShare() * hosts.total(resource)));
        }
    }

    private static void requireWithin(
            Limits.Bounds bounds, double unit, List<Lease> leases, ToLongFunction<Lease> times) {
        assertThat(leases.stream()
                        .mapToDouble(lease -> (double) (lease.request().nodes().count() * times.applyAsLong(lease)))
                        .sum())
                .as("VMs under %s", bounds)
                .isLessThanOrEqualTo(unit * (double) bounds.vms());
        bounds.resources()
                .forEach((resource, most) -> assertThat(sum(leases, resource, times))
                        .as("%s under %s", resource, bounds)
                        .isLessThanOrEqualTo(unit * (double) most));
    }

    private static double sum(List<Lease> leases, String resource, ToLongFunction<Lease> times) {
        return leases.stream()
                .mapToDouble(lease -> lease.request().nodes().total(resource) * (double) times.applyAsLong(lease))
                .sum();
    }
}
