package haizea.opennebula;

import haizea.config.options.Configuration;
import haizea.config.options.OpenNebulaOptions;
import haizea.core.lease.Capacity;
import haizea.enactment.spi.Hypervisor;
import haizea.enactment.spi.SchedulerPort;
import haizea.enactment.spi.Survey;
import haizea.enactment.spi.VmObservation;
import haizea.formats.log.LogLevel;
import haizea.formats.records.RecordChanges;
import haizea.formats.records.RecordType;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One poll of OpenNebula: its hosts, the leased VMs, and the VMs that ask for a lease. */
final class OneSurvey implements Hypervisor.Source {
    static final String NAME = "OpenNebula";

    static final RecordType<Integer, HostName> HOST_NAMES = RecordType.byId("opennebula-host", HostName.class);
    /** What a host was first called. */
    record HostName(String name) {}

    private static final long LOAD_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final Pools pools;
    private final SchedulerPort port;
    private final Intake intake;
    private final WriteBack writeBack;
    private final boolean stopsWhenIdle;
    private volatile Map<String, OneHost> hosts = Map.of();
    private volatile long version;
    private volatile boolean takesLeases;
    private Map<Integer, Double> loads = Map.of();
    private long loadsReadAt = System.nanoTime() - LOAD_NANOS;

    OneSurvey(Oned oned, SchedulerPort port, Configuration config, ZoneId zone) {
        this.port = port;
        pools = new Pools(oned);
        intake = new Intake(port, pools, config, zone);
        writeBack = new WriteBack(oned, port, zone);
        stopsWhenIdle = config.get(OpenNebulaOptions.STOP_WHEN_IDLE);
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public boolean covers(String host) {
        return true;
    }

    /** As last seen, by name. */
    Map<String, OneHost> hosts() {
        return hosts;
    }

    long version() {
        return version;
    }

    void beginIntake() {
        takesLeases = true;
        port.lookAgain(NAME);
    }

    @Override
    public synchronized Survey survey(Map<String, Capacity> leased) throws IOException {
        SortedMap<Integer, OneVm> vms = pools.vms();
        Map<String, OneHost> latest = byFirstName(pools.hosts(vms.values().stream()
                .filter(vm -> !vm.holdsHost())
                .flatMap(vm -> vm.requirements().stream())
                .anyMatch(OneHost.MEASURED.asPredicate())));
        Set<String> known = hosts.keySet();
        if (!latest.equals(hosts)) {
            hosts = latest;
            version = version + 1;
        }
        List<VmObservation> observations = observations(vms, leased.keySet());
        // The scheduler hears of a new host only after this survey, and would refuse a VM that needs it.
        if (takesLeases && known.equals(latest.keySet())) {
            Intake.Round round = intake.take(vms, latest.values(), leased.keySet());
            boolean isTold = writeBack.update(vms.values(), round);
            if (stopsWhenIdle
                    && isTold
                    && !round.isBusy()
                    && leased.isEmpty()
                    && port.unfinished().isEmpty()) {
                port.log(LogLevel.STATUS, "There are no more leases, so the server stops");
                port.stop(null);
            }
        }
        return new Survey(
                latest.values().stream().map(host -> host.report(leased)).toList(),
                observations,
                List.of(),
                WriteBack.lastLease(vms.values()));
    }

    /** A host keeps the name that it first had here, so that renaming it moves no VM. */
    private Map<String, OneHost> byFirstName(Map<String, OneHost> current) {
        Map<Integer, HostName> known = port.records().all(HOST_NAMES);
        Set<String> taken = current.values().stream()
                .flatMap(host -> Stream.ofNullable(known.get(host.id())))
                .map(HostName::name)
                .collect(Collectors.toSet());
        Map<String, OneHost> named = new LinkedHashMap<>();
        RecordChanges fresh = new RecordChanges();
        for (OneHost host : current.values()) {
            HostName first = known.get(host.id());
            String name = first != null
                    ? first.name
                    : taken.contains(host.name()) ? host.name() + "-" + host.id() : host.name();
            if (first == null) {
                fresh.put(HOST_NAMES.key(host.id()), new HostName(name));
            }
            named.put(
                    name,
                    new OneHost(host.id(), name, host.state(), host.capacity(), host.used(), host.vms(), host.facts()));
        }
        if (!fresh.isEmpty()) {
            var unused = port.keep(fresh);
        }
        return named;
    }

    private List<VmObservation> observations(Map<Integer, OneVm> vms, Set<String> leased) throws IOException {
        if (!leased.isEmpty() && System.nanoTime() - loadsReadAt >= LOAD_NANOS) {
            loads = pools.loads();
            loadsReadAt = System.nanoTime();
        }
        Map<Integer, String> names = new HashMap<>();
        hosts.values().forEach(host -> names.put(host.id(), host.name()));
        List<VmObservation> observations = new ArrayList<>();
        for (String name : leased) {
            int id = Integer.parseInt(name);
            OneVm vm = vms.containsKey(id) ? vms.get(id) : pools.vm(id).orElse(null);
            if (vm == null) {
                observations.add(VmObservation.of(name, "", VmObservation.Status.DELETED, ""));
            } else if (vm.holdsHost()) {
                // One that its owner has suspended or powered off still holds its host, and the lease goes on.
                VmObservation.Status status = vm.hasFailed()
                        ? VmObservation.Status.BROKEN
                        : vm.isBusy() || !names.containsKey(vm.hostId())
                                ? VmObservation.Status.BUSY
                                : VmObservation.Status.RUNNING;
                observations.add(new VmObservation(
                        name,
                        names.getOrDefault(vm.hostId(), ""),
                        status,
                        vm.isRunning() ? loads.getOrDefault(id, vm.cpuPercent()) : 0,
                        vm.addresses(),
                        "",
                        "",
                        vm.state() == OneVm.POWEROFF
                                ? "powered off"
                                : vm.state() == OneVm.SUSPENDED ? "suspended" : vm.hasFailed() ? vm.error() : ""));
            }
        }
        return observations;
    }
}
