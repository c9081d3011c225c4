package haizea.enactment.observe;

import haizea.core.lease.Capacity;
import haizea.core.lease.Site;
import haizea.enactment.model.LeaseVms;
import haizea.enactment.model.Vm;
import haizea.enactment.spi.Survey;
import haizea.enactment.spi.VmObservation;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Which of our VMs may really be on each host, whatever the plan says. It is worked out anew for each step. */
public final class Occupancy {
    private final Map<String, List<Vm>> vms = new HashMap<>();
    private final Set<String> withStrays = new HashSet<>();
    private final HostPoller poller;
    private final List<String> awaitedHosts;

    public Occupancy(
            HostPoller poller, Collection<LeaseVms> leases, List<VmObservation> strays, List<String> awaitedHosts) {
        this.awaitedHosts = awaitedHosts;
        this.poller = poller;
        strays.forEach(stray -> withStrays.add(stray.host()));
        for (LeaseVms leaseVms : leases) {
            for (Vm vm : leaseVms.vms) {
                if (vm.mayBeUp() && !vm.hasLeft) {
                    add(vm, vm.host);
                }
                if (!vm.target.isEmpty()) {
                    add(vm, vm.target);
                }
                for (VmObservation seen : vm.phase == Vm.Phase.GONE
                        ? List.<VmObservation>of()
                        : poller.observations(vm.name, vm.settledAt)) {
                    if (seen.holdsHost() && leaseVms.hasLease()) {
                        add(vm, seen.host());
                    }
                }
            }
        }
    }

    /** Those on which any VM may be, since the store is a backup and they have not answered. */
    public List<String> awaitedHosts() {
        return awaitedHosts;
    }

    public void add(Vm vm, String host) {
        List<Vm> there = vms.computeIfAbsent(host, unused -> new ArrayList<>());
        if (!there.contains(vm)) {
            there.add(vm);
        }
    }

    public List<Vm> on(String host) {
        return vms.getOrDefault(host, List.of());
    }

    public boolean hasRoom(String host, Capacity wanted) {
        return !withStrays.contains(host) && wouldHaveRoom(host, wanted, List.of());
    }

    public boolean wouldHaveRoom(String host, Capacity wanted, Collection<Vm> gone) {
        Survey.Host report = poller.host(host);
        Capacity used = report.foreign().plus(wanted);
        for (Vm vm : on(host)) {
            used = gone.contains(vm) ? used : used.plus(vm.size());
        }
        return used.less(report.capacity()).amounts().keySet().stream()
                .noneMatch(resource -> wanted.amount(resource) > 0
                        && (report.capacity().amount(resource) > 0 || !Site.isAmpleUnlessStated(resource)));
    }
}
