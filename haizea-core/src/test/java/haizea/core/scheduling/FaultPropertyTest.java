package haizea.core.scheduling;

import static org.assertj.core.api.Assertions.assertThat;

import haizea.core.lease.Capacity;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Nodes;
import haizea.core.lease.Site;
import haizea.core.lease.Stage;
import haizea.core.lease.Timing;
import haizea.core.placement.PlacementModule;
import haizea.core.policy.AdmissionPolicy;
import haizea.core.policy.PreemptionPolicy;
import haizea.core.policy.PricingPolicy;
import haizea.core.policy.QueueOrder;
import haizea.core.testing.Audit;
import haizea.core.testing.Lab;
import haizea.core.testing.LimitAudit;
import haizea.core.testing.RandomLab;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Plug-ins throw at random points, hosts fail, and the scheduler is restarted. */
class FaultPropertyTest {
    private static final class Planted extends RuntimeException {
        private static final long serialVersionUID = 1;

        /** Whether the plug-in was only being asked, and not told of a change. */
        final boolean wasAsked;

        Planted(boolean wasAsked) {
            this.wasAsked = wasAsked;
        }
    }

    private RandomLab driver;
    private Lab lab;
    private int callsUntilFault = -1;

    private void prepare(int seed) {
        driver = new RandomLab(seed).withAnyOrder().withAnyLimits();
        lab = (seed % 2 == 0 ? driver : driver.withAnyModule()).lab;
        lab.admission = faulty(AdmissionPolicy.class, lab.admission);
        lab.preemption = faulty(PreemptionPolicy.class, lab.preemption);
        lab.pricing = faulty(PricingPolicy.class, PricingPolicy.constant(2));
        lab.hostSelection = faulty(PlacementModule.class, lab.hostSelection);
        Function<Site, QueueOrder> order = lab.order;
        lab.order = seed % 3 == 0 ? site -> faulty(QueueOrder.class, order.apply(site)) : order;
    }

    private <T> T faulty(Class<T> role, T real) {
        return role.cast(Proxy.newProxyInstance(
                role.getClassLoader(), new Class<?>[] {role}, (proxy, method, arguments) -> {
                    if (callsUntilFault-- == 0) {
                        throw new Planted(
                                role != QueueOrder.class && !method.getName().equals("leaseChanged"));
                    }
                    return method.invoke(real, arguments);
                }));
    }

    /** The same scheduler goes on, and its record is audited VM by VM. */
    @ParameterizedTest
    @MethodSource(RandomLab.SEEDS)
    void aFaultInAQuestionLeavesNoTrace(int seed) {
        prepare(seed);
        Random random = new Random(seed * 17L);
        int faults = 0;
        for (int round = 0; round < 60; round++) {
            driver.step();
            List<Lease> before = lab.scheduler().unfinished();
            callsUntilFault = random.nextInt(1 + random.nextInt(20));
            try {
                ask(lab.scheduler().forecast());
            } catch (Planted expected) {
                faults++;
            }
            callsUntilFault = -1;
            assertThat(lab.scheduler().unfinished()).isEqualTo(before);
            LimitAudit.check(lab);
        }
        assertThat(faults).isPositive();
        new Audit(lab.finish(), driver.endedEarly).check();
    }

    private void ask(Forecaster forecaster) {
        LeaseRequest request = driver.request().withId(1000);
        LeaseRequest shape =
                request.with(Timing.reservation(0, lab.scheduler().now(), 500), Nodes.of(1, Capacity.of(100, 512)));
        forecaster.openings(shape, 2);
        forecaster.preview(List.of(request));
        forecaster.preview(driver.series());
        forecaster.queue(0, 20);
    }

    @ParameterizedTest
    @MethodSource(RandomLab.SEEDS)
    void afterAFaultAnywhereTheLimitsHoldAndEveryLeaseGetsAnEnd(int seed) {
        prepare(seed);
        Random random = new Random(seed * 19L);
        for (int round = 0; round < 80; round++) {
            Map<Integer, Lease> stored = Map.copyOf(lab.leases);
            long storedAt = lab.scheduler().now();
            callsUntilFault = random.nextInt(4) == 0 ? random.nextInt(1 + random.nextInt(30)) : -1;
            try {
                act(random, stored);
                lab.scheduler().settle();
            } catch (Planted fault) {
                lab.restart(stored, storedAt, storedAt + random.nextInt(2) * random.nextInt(600));
            }
            callsUntilFault = -1;
            LimitAudit.check(lab);
        }
        IntStream.range(0, lab.hosts.count()).forEach(host -> lab.scheduler().reportHost(host, true));
        lab.scheduler().settle();
        assertThat(lab.finish().leases.values()).allMatch(lease -> lease.stage() == Stage.FINISHED);
    }

    private void act(Random random, Map<Integer, Lease> stored) {
        Scheduler scheduler = lab.scheduler();
        switch (random.nextInt(8)) {
            case 0 -> scheduler.reportHost(random.nextInt(lab.hosts.count()), random.nextInt(3) > 0);
            case 1 -> decide(stored, () -> scheduler.submitAll(driver.series(), random.nextBoolean()));
            case 2 -> decide(stored, () -> scheduler.submit(driver.request().withId(stored.size() + 1)));
            case 3 -> decide(stored, () -> scheduler.change(stored.size() - random.nextInt(5), driver::changed));
            default -> driver.step();
        }
    }

    /** A decision in which a policy fails needs no restart. */
    private void decide(Map<Integer, Lease> stored, Runnable decision) {
        try {
            decision.run();
        } catch (Planted fault) {
            if (!fault.wasAsked) {
                throw fault;
            }
            assertThat(lab.leases).isEqualTo(stored);
        }
    }
}
