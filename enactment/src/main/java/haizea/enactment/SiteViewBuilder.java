package haizea.enactment;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import haizea.core.lease.Capacity;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.LeaseType;
import haizea.core.lease.NodeSet;
import haizea.core.lease.Nodes;
import haizea.core.scheduling.hosts.HostCondition;
import haizea.core.scheduling.hosts.HostRules;
import haizea.enactment.disks.DiskMover;
import haizea.enactment.model.HostRegistry;
import haizea.enactment.model.IncidentLog;
import haizea.enactment.model.LeaseVms;
import haizea.enactment.model.SiteView;
import haizea.enactment.model.Stored;
import haizea.enactment.model.Vm;
import haizea.enactment.observe.HostPoller;
import haizea.enactment.spi.Disks;
import haizea.enactment.spi.Hypervisor;
import haizea.enactment.spi.Survey;
import haizea.formats.log.LogLevel;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Turns what is known of hosts and VMs into the scheduler's view, and logs how hosts change. */
final class SiteViewBuilder {
    /** All that the rules follow from. The last names the hosts that a lease is confined to, where it is. */
    private record Facts(List<String> names, BitSet roomy, long version, Map<Integer, BitSet> confined) {}

    private final Hypervisor hypervisor;
    private final IncidentLog log;
    private final HostPoller poller;
    private final HostRegistry registry;
    private final DiskMover mover;

    private final Map<String, String> loggedProblems = new HashMap<>();
    private @Nullable Facts facts;
    private HostRules rules = HostRules.NONE;

    SiteViewBuilder(Hypervisor hypervisor, IncidentLog log, HostPoller poller, HostRegistry registry, DiskMover mover) {
        this.mover = mover;
        this.hypervisor = hypervisor;
        this.log = log;
        this.poller = poller;
        this.registry = registry;
        hypervisor.listedHosts().forEach(registry::enrol);
    }

    /** Null while no host has ever been seen. */
    @Nullable
    SiteView view(Collection<LeaseVms> leases) {
        poller.reportedHosts().forEach(registry::enrol);
        resize(leases);
        List<NodeSet> sets = new ArrayList<>();
        List<HostCondition> conditions = new ArrayList<>();
        List<String> problems = new ArrayList<>();
        BitSet roomy = new BitSet();
        for (Stored.Host known : registry.hosts()) {
            Survey.Host host = poller.host(known.name());
            Capacity capacity = new Capacity(known.capacity());
            Capacity lacking =
                    host.status() == HostCondition.Status.OPEN ? capacity.less(host.capacity()) : Capacity.NOTHING;
            roomy.set(sets.size(), !host.isLowOnSpace());
            sets.add(new NodeSet(1, capacity));
            conditions.add(new HostCondition(
                    host.status(), host.foreign().plus(lacking), known.saveRate(), known.restoreRate()));
            problems.add(host.problem());
            log(host);
        }
        if (sets.isEmpty()) {
            return null;
        }
        List<String> names = registry.hosts().stream().map(Stored.Host::name).toList();
        Facts latest = new Facts(names, roomy, hypervisor.rulesVersion(), confinements(leases, names));
        if (!latest.equals(facts)) {
            facts = latest;
            rules = new Rules(hypervisor, latest);
        }
        return new SiteView(new Nodes(sets), names, conditions, problems, rules);
    }

    private void resize(Collection<LeaseVms> leases) {
        Set<String> inUse = new HashSet<>();
        for (LeaseVms leaseVms : leases) {
            for (Vm vm : leaseVms.isFinished() ? List.<Vm>of() : leaseVms.vms) {
                if (vm.mayBeUp() || vm.saved) {
                    inUse.add(vm.host);
                }
            }
        }
        for (Stored.Host known : registry.hosts()) {
            Survey.Host host = poller.host(known.name());
            if (host.status() == HostCondition.Status.OPEN || host.status() == HostCondition.Status.CLOSED) {
                registry.resize(known.name(), host.capacity(), inUse.contains(known.name()) || isOnlyAiling(host));
            }
        }
    }

    /** A host that is there but closed may report less than it has. */
    private boolean isOnlyAiling(Survey.Host host) {
        return host.status() == HostCondition.Status.CLOSED
                && poller.reportedHosts().contains(host.name());
    }

    /**
     * A VM that may still run on a silent host starts nowhere else, and one whose disk is there only with that disk.
     */
    private Map<Integer, BitSet> confinements(Collection<LeaseVms> leases, List<String> names) {
        Map<Integer, BitSet> confined = new HashMap<>();
        Disks disks = hypervisor.disks().orElse(null);
        for (LeaseVms leaseVms : leases) {
            for (Vm vm : leaseVms.isFinished() ? List.<Vm>of() : leaseVms.vms) {
                // A promise that has not begun keeps its room, since the host may be back in time.
                Vm origin = leaseVms.lease().type() == LeaseType.BEST_EFFORT ? mover.originOf(vm) : null;
                Vm holder = requireNonNullElse(origin, vm);
                if (!holder.host.isEmpty()
                        && !vm.hasEnded()
                        && (vm.mayBeUp() || (holder.hasRun && disks != null))
                        && !poller.isInTouch(holder.host)) {
                    BitSet hosts = registry.numbers(names.stream()
                            .filter(other -> !vm.mayBeUp()
                                    && origin == null
                                    && requireNonNull(disks).areShared(vm.host, other)));
                    confined.computeIfAbsent(leaseVms.id, id -> hosts).and(hosts);
                }
            }
        }
        return confined;
    }

    private void log(Survey.Host host) {
        String state = switch (host.status()) {
            case OPEN -> host.isLowOnSpace() ? "takes no new leases: " + host.problem() : "";
            case CLOSED -> "takes no leases: " + host.problem();
            case UNREACHABLE -> "is unreachable, and its VMs may still run: " + host.problem();
            case FAILED -> "is marked as failed";
        };
        String kind = host.status() + " " + host.isLowOnSpace();
        String was = loggedProblems.put(host.name(), kind);
        if (!kind.equals(was) && (was != null || !state.isEmpty())) {
            log.write(LogLevel.STATUS, "Host " + host.name() + " " + (state.isEmpty() ? "takes leases" : state));
        }
    }

    /** Only the scheduler's thread asks, so the answers can be remembered without locks. */
    private static final class Rules implements HostRules {
        private final Hypervisor hypervisor;
        private final Facts facts;
        private final Map<String, BitSet> satisfying = new HashMap<>();
        private final Map<Integer, BitSet> destinations = new HashMap<>();

        Rules(Hypervisor hypervisor, Facts facts) {
            this.hypervisor = hypervisor;
            this.facts = facts;
        }

        @Override
        public @Nullable BitSet hostsFor(Lease lease) {
            BitSet hosts = (BitSet) satisfying
                    .computeIfAbsent(
                            hypervisor.constraintOf(lease.request()),
                            constraint -> where(host -> hypervisor.satisfies(host, constraint)))
                    .clone();
            if (lease.plan().isEmpty() && !lease.progress().hasRun()) {
                hosts.and(facts.roomy);
            }
            hosts.and(facts.confined.getOrDefault(lease.id(), hosts));
            return hosts.cardinality() == facts.names.size() ? null : hosts;
        }

        @Override
        public BitSet destinations(LeaseRequest request, int from) {
            String source = facts.names.get(from);
            return destinations.computeIfAbsent(
                    from, unused -> where(host -> host.equals(source) || hypervisor.mayMove(source, host)));
        }

        @Override
        public boolean maySave(LeaseRequest request) {
            return hypervisor.maySave(request);
        }

        private BitSet where(Predicate<String> test) {
            BitSet hosts = new BitSet();
            for (int host = 0; host < facts.names.size(); host++) {
                hosts.set(host, test.test(facts.names.get(host)));
            }
            return hosts;
        }
    }
}
