package haizea.core.testing;

import static haizea.slottable.Interval.NEVER;
import static org.assertj.core.api.Assertions.assertThat;

import haizea.core.accounting.Phase;
import haizea.core.accounting.Step;
import haizea.core.lease.Capacity;
import haizea.core.lease.DiskImage;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseState;
import haizea.core.lease.LeaseType;
import haizea.core.lease.Nodes;
import haizea.core.lease.Stage;
import haizea.core.lease.Timing;
import haizea.core.scheduling.settings.SchedulerSettings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Checks a finished lab's recorded steps against physics and promises, VM by VM. */
public final class Audit {
    private record Act(Phase phase, int host, long start, long end) {}

    private record Stay(int host, long start, long end, Capacity vm) {}

    private static final Set<Phase> IN_MEMORY =
            EnumSet.of(Phase.RUN, Phase.LOST, Phase.SUSPEND, Phase.RESUME, Phase.SHUTDOWN, Phase.LIVE_MIGRATE);

    private final Lab lab;
    private final Set<Integer> endedEarly;
    private final List<Stay> stays = new ArrayList<>();

    public Audit(Lab lab, Set<Integer> endedEarly) {
        this.lab = lab;
        this.endedEarly = endedEarly;
    }

    public void check() {
        for (Lease lease : lab.leases.values()) {
            assertThat(lease.stage()).as("lease %d", lease.id()).isEqualTo(Stage.FINISHED);
            List<Capacity> vms = each(lease.request().nodes());
            for (int vm = 0; vm < vms.size(); vm++) {
                checkVm(lease, vms.get(vm), acts(lease, vm));
            }
            checkDisks(lease);
        }
        checkCapacity();
        checkLink();
    }

    private void checkVm(Lease lease, Capacity vm, List<Act> acts) {
        List<Act> runs = acts.stream().filter(act -> act.phase == Phase.RUN).toList();
        acts.stream()
                .filter(act -> IN_MEMORY.contains(act.phase) && act.end > act.start)
                .forEach(act -> stays.add(new Stay(act.host, act.start, act.end, vm)));
        assertThat(runs.stream().mapToLong(run -> run.end - run.start).sum())
                .isEqualTo(lease.progress().ranSeconds());
        assertThat(acts).allMatch(act -> act.start >= lease.request().timing().submit());
        if (lease.state() == LeaseState.REJECTED) {
            assertThat(acts).isEmpty();
        } else if (lease.state() == LeaseState.DONE && !runs.isEmpty()) {
            checkPromise(lease, acts, runs);
        }
        if (!runs.isEmpty() && lab.images.imageOf(lease.request()) != null) {
            checkImage(lease, acts, runs.get(0));
        }
        for (int i = 1; i < runs.size(); i++) {
            checkPause(lease, vm, acts, runs.get(i - 1), runs.get(i));
        }
    }

    private void checkPromise(Lease lease, List<Act> acts, List<Act> runs) {
        Timing timing = lease.request().timing();
        if (!endedEarly.contains(lease.id())) {
            assertThat(lease.progress().ranSeconds()).isEqualTo(timing.duration());
            assertThat(seconds(acts, Phase.SHUTDOWN, runs.get(runs.size() - 1).end, NEVER))
                    .isGreaterThanOrEqualTo(lab.shutdownSeconds);
        }
        assertThat(runs.get(0).start).isEqualTo(lease.progress().firstStart()).isGreaterThanOrEqualTo(timing.start());
        assertThat(runs.get(runs.size() - 1).end)
                .isEqualTo(lease.progress().lastEnd())
                .isLessThanOrEqualTo(timing.deadline());
        boolean exact = lease.type() == LeaseType.ADVANCE_RESERVATION || lease.type() == LeaseType.IMMEDIATE;
        if (exact && (lease.type() == LeaseType.ADVANCE_RESERVATION || !lab.images.transferred())) {
            assertThat(runs.get(0).start).isEqualTo(timing.start());
        }
        if (exact || !lease.request().preemptible()) {
            assertThat(runs.get(runs.size() - 1).end - runs.get(0).start)
                    .isEqualTo(lease.progress().ranSeconds());
            assertThat(acts).noneMatch(act -> act.phase == Phase.LOST);
        }
    }

    private void checkPause(Lease lease, Capacity vm, List<Act> acts, Act before, Act after) {
        if (before.end == after.start) {
            long wire = lab.migration == SchedulerSettings.Migration.YES ? vm.amount(Capacity.MEMORY) * 8 / 100 : 0;
            assertThat(before.host == after.host
                            || wire == 0
                            || acts.stream()
                                    .anyMatch(act -> act.phase == Phase.LIVE_MIGRATE
                                            && act.host == after.host
                                            && act.end == after.start
                                            && act.end - act.start >= wire))
                    .isTrue();
            return;
        }
        long disk = vm.amount(Capacity.MEMORY) / 32 + lab.commandSeconds;
        assertThat(lab.settings().maySuspend(lease.request())).isTrue();
        assertThat(seconds(acts, Phase.SUSPEND, before.end, after.start)).isGreaterThanOrEqualTo(disk);
        assertThat(seconds(acts, Phase.RESUME, before.end, after.start)).isGreaterThanOrEqualTo(disk);
        if (before.host != after.host) {
            assertThat(lab.migration).isNotEqualTo(SchedulerSettings.Migration.NO);
            long wire = lab.migration == SchedulerSettings.Migration.YES ? vm.amount(Capacity.MEMORY) * 8 / 100 : 0;
            assertThat(seconds(acts, Phase.MIGRATE, before.end, after.start)).isGreaterThanOrEqualTo(wire);
        }
    }

    private void checkImage(Lease lease, List<Act> own, Act boot) {
        Stream<Act> copies = lab.images.cacheMegabytes() == 0
                ? own.stream()
                : lab.leases.values().stream()
                        .filter(other ->
                                lease.request().image().equals(other.request().image()))
                        .flatMap(this::acts);
        assertThat(copies.filter(act -> act.phase == Phase.TRANSFER))
                .anyMatch(act -> act.host == boot.host && act.end <= boot.start
                        || lease.request().image().megabytes() == 0);
    }

    private void checkLink() {
        List<Step> transfers = lab.steps.stream()
                .filter(step -> step.phase() == Phase.TRANSFER && step.end() > step.start())
                .toList();
        for (Step one : transfers) {
            DiskImage image = lab.leases.get(one.lease()).request().image();
            assertThat(one.end() - one.start()).isEqualTo(image.megabytes() * 8 / 100);
            assertThat(transfers)
                    .filteredOn(other -> other.start() < one.end() && one.start() < other.end())
                    .allMatch(other -> lab.images.multicast()
                            ? other.start() == one.start()
                                    && lab.leases
                                            .get(other.lease())
                                            .request()
                                            .image()
                                            .equals(image)
                            : other.equals(one) && one.hosts() == 1);
        }
    }

    private Stream<Act> acts(Lease lease) {
        return IntStream.range(0, lease.request().nodes().count()).boxed().flatMap(vm -> acts(lease, vm).stream());
    }

    private void checkDisks(Lease lease) {
        List<Act> writes = acts(lease)
                .filter(act -> act.end > act.start && (act.phase == Phase.SUSPEND || act.phase == Phase.RESUME))
                .toList();
        for (Act one : writes) {
            assertThat(writes)
                    .filteredOn(other ->
                            (lab.oneDisk || other.host == one.host) && other.start < one.end && one.start < other.end)
                    .hasSize(1);
        }
    }

    private void checkCapacity() {
        List<Capacity> hosts = each(lab.hosts);
        for (Stay stay : stays) {
            for (String resource : List.of(Capacity.CPU, Capacity.MEMORY)) {
                long used = stays.stream()
                        .filter(other -> other.host == stay.host && other.start <= stay.start && stay.start < other.end)
                        .mapToLong(other -> other.vm.amount(resource))
                        .sum();
                assertThat(used).isLessThanOrEqualTo(hosts.get(stay.host).amount(resource));
            }
        }
    }

    private List<Act> acts(Lease lease, int vm) {
        return lab.steps.stream()
                .filter(step -> step.lease() == lease.id())
                .filter(step -> vm >= step.firstVm() && vm < step.firstVm() + step.hosts() * step.vmsPerHost())
                .map(step -> new Act(
                        step.phase(),
                        step.firstHost() + (vm - step.firstVm()) / step.vmsPerHost(),
                        step.start(),
                        step.end()))
                .toList();
    }

    private static long seconds(List<Act> acts, Phase phase, long from, long to) {
        return acts.stream()
                .filter(act -> act.phase == phase && act.start >= from && act.end <= to)
                .mapToLong(act -> act.end - act.start)
                .sum();
    }

    private static List<Capacity> each(Nodes nodes) {
        return nodes.sets().stream()
                .flatMap(set -> Collections.nCopies(set.count(), set.each()).stream())
                .toList();
    }
}
