package haizea.server.simulation.fakes;

import haizea.core.lease.Capacity;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.NodeSet;
import haizea.core.lease.Nodes;
import haizea.core.scheduling.hosts.HostCondition;
import haizea.enactment.spi.DiskCopy;
import haizea.enactment.spi.Disks;
import haizea.enactment.spi.Finding;
import haizea.enactment.spi.Guest;
import haizea.enactment.spi.Hypervisor;
import haizea.enactment.spi.SchedulerPort;
import haizea.enactment.spi.Survey;
import haizea.enactment.spi.VmObservation;
import haizea.formats.request.Extras;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOConsumer;

/** Hosts with their own disks, that do what they are told and note each order that would harm a user. */
public final class FakeHypervisor implements Hypervisor {

    /** What one host has. A disk, and saved memory, are known by the number of the last run that went into them. */
    public static final class Host {
        public final Map<String, Capacity> running = new TreeMap<>();
        public final Map<String, Integer> disks = new TreeMap<>();
        public final Map<String, Integer> memories = new TreeMap<>();
        final Map<String, DiskCopy.State> marks = new TreeMap<>();

        public final Map<String, VmObservation.Status> stopped = new TreeMap<>();
        public Capacity capacity;
        public Capacity foreign = Capacity.NOTHING;
        public boolean isReachable = true;
        public boolean isFailed;
        public boolean isShuttingDown;
    }

    /** Decides whether an action fails. It is asked before the action takes effect, and again after. */
    public interface Trouble {
        boolean strikes(String action, String host, boolean isDone);
    }

    public final Map<String, Host> hosts = new TreeMap<>();
    public final List<String> harms = new ArrayList<>();
    public final List<String> overbookings = new ArrayList<>();

    /** Such as {@code resume 1-1 b}, for each action that took effect. */
    public final List<String> done = new ArrayList<>();

    /** By VM: how many runs its newest disk holds. */
    public final Map<String, Integer> runs = new TreeMap<>();

    /** VMs that had a disk on a host when it was marked as failed. They may begin anew, and that disk stays. */
    public final Set<String> stranded = new TreeSet<>();

    public Trouble trouble = (action, host, isDone) -> false;
    public boolean guestsObey = true;

    public Consumer<String> onAction = action -> {};
    public final FakeStorage storage = new FakeStorage(this);
    private SchedulerPort port;

    public FakeHypervisor(int count, Capacity each) {
        for (int i = 0; i < count; i++) {
            addHost(each);
        }
    }

    public void addHost(Capacity capacity) {
        hosts.computeIfAbsent(String.valueOf((char) ('a' + hosts.size())), name -> new Host()).capacity = capacity;
    }

    public static int leaseOf(String vm) {
        return Integer.parseInt(vm.substring(0, vm.indexOf('-')));
    }

    static int lastLease(Host host) {
        return Stream.concat(host.running.keySet().stream(), host.disks.keySet().stream())
                .mapToInt(FakeHypervisor::leaseOf)
                .max()
                .orElse(0);
    }

    public Optional<String> hostOf(String name) {
        return hosts.keySet().stream()
                .filter(host -> hosts.get(host).running.containsKey(name))
                .findFirst();
    }

    /** The guest ends, by itself or by a crash. */
    public void end(String name, boolean byItself) {
        hostOf(name).ifPresent(host -> {
            hosts.get(host).running.remove(name);
            if (byItself) {
                hosts.get(host).stopped.put(name, VmObservation.Status.POWERED_OFF);
            }
            Optional.ofNullable(port).ifPresent(listener -> listener.lookAgain(host));
        });
    }

    /** As libvirt-guests does. */
    public void shutDownGuests(Host host) {
        host.running.keySet().forEach(name -> host.stopped.put(name, VmObservation.Status.HALTED));
        host.running.clear();
        host.isShuttingDown = true;
    }
    /** As an operator does, once the host is known to be off. */
    public void markAsFailed(Host host) {
        host.running.clear();
        host.isFailed = true;
        stranded.addAll(host.disks.keySet());
    }

    Host reach(String host) throws IOException {
        if (!hosts.get(host).isReachable || hosts.get(host).isFailed) {
            throw new IOException("no route");
        }
        return hosts.get(host);
    }

    void act(String action, String name, String host, IOConsumer<Host> effect) throws IOException {
        Host there = reach(host);
        mayFail(action, host);
        effect.accept(there);
        done.add(action + " " + name + " " + host);
        onAction.accept(done.get(done.size() - 1));
        if (trouble.strikes(action, host, true)) {
            throw new IOException("the answer was lost");
        }
    }

    void mayFail(String action, String host) throws IOException {
        if (trouble.strikes(action, host, false)) {
            throw new IOException("it went wrong");
        }
    }

    void harmIf(boolean condition, String harm) {
        if (condition) {
            harms.add(harm);
        }
    }

    private void run(Guest guest, Host host) {
        harmIf(hostOf(guest.name()).isPresent(), guest.name() + " runs twice");
        host.running.put(guest.name(), guest.size());
        Capacity used = host.running.values().stream().reduce(Capacity.NOTHING, Capacity::plus);
        if (!used.less(host.capacity).equals(Capacity.NOTHING)) {
            overbookings.add("a host is overbooked by " + guest.name());
        }
        storage.write(guest.name(), host, runs.merge(guest.name(), 1, Integer::sum));
        host.stopped.remove(guest.name());
    }

    @Override
    public List<Source> open(SchedulerPort newPort) {
        port = newPort;
        hosts.values().forEach(host -> host.stopped.clear());
        return hosts.keySet().stream().map(this::source).toList();
    }

    private Source source(String name) {
        return new Source() {
            @Override
            public String name() {
                return name;
            }

            @Override
            public boolean covers(String host) {
                return host.equals(name);
            }

            @Override
            public Survey survey(Map<String, Capacity> leased) throws IOException {
                if (hosts.get(name).isFailed) {
                    return new Survey(
                            List.of(new Survey.Host(
                                    name,
                                    HostCondition.Status.FAILED,
                                    Capacity.NOTHING,
                                    Capacity.NOTHING,
                                    false,
                                    "it is marked as failed")),
                            List.of(),
                            null,
                            0);
                }
                Host host = reach(name);
                List<VmObservation> vms = new ArrayList<>();
                host.running
                        .keySet()
                        .forEach(vm -> vms.add(new VmObservation(
                                vm, name, VmObservation.Status.RUNNING, vm.hashCode() & 63, List.of(), "", "", "")));
                host.stopped.forEach((vm, status) -> vms.add(VmObservation.of(vm, name, status, "")));
                return new Survey(
                        List.of(new Survey.Host(
                                name,
                                host.isShuttingDown ? HostCondition.Status.CLOSED : HostCondition.Status.OPEN,
                                host.capacity,
                                host.foreign,
                                false,
                                host.isShuttingDown ? "it is shutting down" : "")),
                        vms,
                        storage.on(name),
                        lastLease(host));
            }
        };
    }

    @Override
    public void start(Guest guest, String on) throws IOException {
        String name = guest.name();
        act(guest.resumes() ? "resume" : "boot", name, on, host -> {
            if (host.running.containsKey(name)) {
                return;
            }
            if (guest.resumes() && !host.memories.containsKey(name)) {
                throw new MemoryLost("what it saved is missing");
            }
            if (host.marks.containsKey(name) || (guest.hasRun() && !host.disks.containsKey(name))) {
                throw new IOException("its disk is not there");
            }
            harmIf(
                    !host.disks.getOrDefault(name, 0).equals(runs.getOrDefault(name, 0))
                            && (guest.hasRun() || !(stranded.contains(name) || storage.deleted.contains(name))),
                    name + " starts from an old disk");
            harmIf(
                    guest.resumes() && !host.memories.get(name).equals(host.disks.get(name)),
                    name + " resumes from old memory");
            host.memories.remove(name);
            run(guest, host);
        });
    }

    @Override
    public long save(Guest guest, String on) throws IOException {
        act("save", guest.name(), on, host -> {
            if (host.running.remove(guest.name()) == null) {
                throw new IOException("it is not running there");
            }
            host.memories.put(guest.name(), host.disks.get(guest.name()));
        });
        return guest.size().amount(Capacity.MEMORY);
    }

    @Override
    public void migrate(Guest guest, String from, String to) throws IOException {
        act("migrate", guest.name(), to, host -> {
            if (!reach(from).running.containsKey(guest.name())) {
                throw new IOException("it is not running there");
            }
            storage.makeRoom(guest.name(), host, DiskCopy.State.ARRIVING);
            mayFail("arrive", to);
            reach(from).running.remove(guest.name());
            host.disks.put(guest.name(), reach(from).disks.get(guest.name()));
            run(guest, host);
            mayFail("confirm", to);
            storage.mark(guest.name(), host, reach(from));
        });
    }

    @Override
    public void shutDown(Guest guest, String on) throws IOException {
        stopStray(guest.name(), on, false);
    }

    @Override
    public void destroy(Guest guest, String on) throws IOException {
        stopStray(guest.name(), on, true);
    }

    @Override
    public void stopStray(String name, String on, boolean force) throws IOException {
        act(force ? "destroy" : "shut-down", name, on, host -> {
            if ((force || guestsObey) && host.running.remove(name) != null && !force) {
                host.stopped.put(name, VmObservation.Status.POWERED_OFF);
                port.lookAgain(on);
            }
        });
    }

    @Override
    public void reboot(Guest guest, String on, boolean hard) throws IOException {
        act("reboot", guest.name(), on, host -> {});
    }

    @Override
    public void release(Guest guest, String on) throws IOException {
        act("release", guest.name(), on, host -> host.memories.remove(guest.name()));
    }

    @Override
    public String nameOf(LeaseRequest request, int vm) {
        // As with libvirt, since a host that is marked as failed cannot tell which ids it knows.
        boolean isFromAUser = request.extras().containsKey(Extras.NAME);
        return request.id() + "-" + (vm + 1)
                + (isFromAUser ? "-" + (request.timing().submit() - Timeline.START) : "");
    }

    @Override
    public List<String> listedHosts() {
        return List.copyOf(hosts.keySet());
    }

    @Override
    public Optional<Disks> disks() {
        return Optional.of(storage);
    }

    @Override
    public boolean isExclusive() {
        return true;
    }

    @Override
    public long rulesVersion() {
        return 0;
    }

    @Override
    public LeaseRequest admit(LeaseRequest request, boolean byAdmin) {
        return request;
    }

    @Override
    public List<Finding> check() {
        return List.of();
    }

    @Override
    public void close() {}

    public Nodes capacities() {
        return new Nodes(hosts.values().stream()
                .map(host -> new NodeSet(1, host.capacity))
                .toList());
    }
}
