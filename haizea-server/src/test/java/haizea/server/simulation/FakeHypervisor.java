package haizea.server.simulation;

import haizea.core.lease.Capacity;
import haizea.core.lease.LeaseRequest;
import haizea.core.scheduling.HostCondition;
import haizea.enactment.Desk;
import haizea.enactment.Disks;
import haizea.enactment.Finding;
import haizea.enactment.Guest;
import haizea.enactment.Hypervisor;
import haizea.enactment.Sighting;
import haizea.enactment.Survey;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import org.apache.commons.io.function.IOConsumer;

/** Hosts with their own disks, that do what they are told and note each order that would harm a user. */
final class FakeHypervisor implements Hypervisor, Disks {

    /** What one host has. A disk, and saved memory, are known by how many runs went into them. */
    static final class Host {
        final Map<String, Capacity> running = new TreeMap<>();
        final Map<String, Integer> disks = new TreeMap<>();
        final Map<String, Integer> memories = new TreeMap<>();
        final Set<String> poweredOff = new TreeSet<>();
        Capacity capacity;
        Capacity foreign = Capacity.NOTHING;
        boolean isReachable = true;
        boolean isFailed;
    }

    /** Decides whether an action fails. It is asked before the action takes effect, and again after. */
    interface Trouble {
        boolean strikes(String action, String host, boolean isDone);
    }

    final Map<String, Host> hosts = new TreeMap<>();
    final List<String> harms = new ArrayList<>();
    final List<String> overbookings = new ArrayList<>();

    /** Such as {@code resume 1-1 b}, for each action that took effect. */
    final List<String> done = new ArrayList<>();

    /** By VM: how many runs its newest disk holds. */
    final Map<String, Integer> runs = new TreeMap<>();

    /** VMs that had a disk on a host when it was marked as failed. They may begin anew, and that disk stays. */
    final Set<String> stranded = new TreeSet<>();

    Trouble trouble = (action, host, isDone) -> false;
    boolean guestsObey = true;
    long keepSeconds = 200;
    Consumer<String> onAction = action -> {};
    Consumer<String> onDiscard = name -> {};
    private Desk desk;

    FakeHypervisor(int count, Capacity each) {
        for (int i = 0; i < count; i++) {
            addHost(each);
        }
    }

    void addHost(Capacity capacity) {
        hosts.computeIfAbsent(String.valueOf((char) ('a' + hosts.size())), name -> new Host()).capacity = capacity;
    }

    static int leaseOf(String vm) {
        return Integer.parseInt(vm.substring(0, vm.indexOf('-')));
    }

    Optional<String> hostOf(String name) {
        return hosts.keySet().stream()
                .filter(host -> hosts.get(host).running.containsKey(name))
                .findFirst();
    }

    /** The guest ends, by itself or by a crash. */
    void end(String name, boolean byItself) {
        hostOf(name).ifPresent(host -> {
            hosts.get(host).running.remove(name);
            if (byItself) {
                hosts.get(host).poweredOff.add(name);
            }
            Optional.ofNullable(desk).ifPresent(listener -> listener.lookAgain(host));
        });
    }

    /** As an operator does, once the host is known to be off. */
    void markAsFailed(Host host) {
        host.running.clear();
        host.isFailed = true;
        stranded.addAll(host.disks.keySet());
    }

    private Host reach(String host) throws IOException {
        if (!hosts.get(host).isReachable || hosts.get(host).isFailed) {
            throw new IOException("no route");
        }
        return hosts.get(host);
    }

    private void act(String action, String name, String host, IOConsumer<Host> effect) throws IOException {
        Host there = reach(host);
        if (trouble.strikes(action, host, false)) {
            throw new IOException("it went wrong");
        }
        effect.accept(there);
        done.add(action + " " + name + " " + host);
        onAction.accept(done.get(done.size() - 1));
        if (trouble.strikes(action, host, true)) {
            throw new IOException("the answer was lost");
        }
    }

    private void harmIf(boolean condition, String harm) {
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
        host.disks.put(guest.name(), runs.merge(guest.name(), 1, Integer::sum));
        host.poweredOff.remove(guest.name());
    }

    @Override
    public List<Source> open(Desk newDesk) {
        desk = newDesk;
        hosts.values().forEach(host -> host.poweredOff.clear());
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
                            List.of());
                }
                Host host = reach(name);
                List<Sighting> vms = new ArrayList<>();
                host.running
                        .keySet()
                        .forEach(vm -> vms.add(new Sighting(
                                vm, name, Sighting.Status.RUNNING, vm.hashCode() & 63, List.of(), "", "")));
                host.poweredOff.forEach(vm -> vms.add(Sighting.of(vm, name, Sighting.Status.POWERED_OFF, "")));
                return new Survey(
                        List.of(new Survey.Host(
                                name, HostCondition.Status.OPEN, host.capacity, host.foreign, false, "")),
                        vms);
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
            harmIf(
                    !host.disks.getOrDefault(name, 0).equals(runs.getOrDefault(name, 0))
                            && (guest.hasRun() || !stranded.contains(name)),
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
            if (reach(from).running.remove(guest.name()) == null) {
                throw new IOException("it is not running there");
            }
            run(guest, host);
        });
    }

    @Override
    public void shutDown(Guest guest, String on) throws IOException {
        act("shut-down", guest.name(), on, host -> {
            if (guestsObey && host.running.containsKey(guest.name())) {
                end(guest.name(), true);
            }
        });
    }

    @Override
    public void destroy(Guest guest, String on) throws IOException {
        removeStray(guest.name(), on);
    }

    @Override
    public void removeStray(String name, String on) throws IOException {
        act("destroy", name, on, host -> host.running.remove(name));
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
    public void copy(String name, String from, Guest guest, String to) throws IOException {
        act("copy", name, to, host -> {
            Host source = reach(from);
            if (source.disks.containsKey(name)) {
                host.disks.put(name, source.disks.get(name));
            } else if (guest.hasRun()) {
                throw new IOException("its disk is missing");
            }
            host.memories.remove(name);
            if (guest.resumes() && source.memories.containsKey(name)) {
                host.memories.put(name, source.memories.get(name));
            }
        });
    }

    @Override
    public void discard(String name, String on, String home) throws IOException {
        act("discard", name, on, host -> {
            harmIf(host.running.containsKey(name), name + " loses its disk while it runs");
            host.memories.remove(name);
            if (host.disks.remove(name) != null
                    && hosts.values().stream().noneMatch(other -> runs.get(name).equals(other.disks.get(name)))) {
                onDiscard.accept(name);
            }
        });
    }

    @Override
    public String nameOf(LeaseRequest request, int vm) {
        return request.id() + "-" + (vm + 1);
    }

    @Override
    public List<String> listedHosts() {
        return List.copyOf(hosts.keySet());
    }

    @Override
    public boolean areShared(String host, String other) {
        return host.equals(other);
    }

    @Override
    public Optional<Disks> disks() {
        return Optional.of(this);
    }

    @Override
    public long keepSeconds() {
        return keepSeconds;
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
    public boolean isOn(String name, String host) throws IOException {
        return reach(host).disks.containsKey(name);
    }

    @Override
    public void fetchImage(String image, String host) {}

    @Override
    public void dropImages(String host, BiPredicate<String, String> hostWantsImage) {}

    @Override
    public InputStream read(String name, String host) {
        throw new UnsupportedOperationException();
    }

    @Override
    public String saveImage(String name, String host, String owner, String imageName) {
        throw new UnsupportedOperationException();
    }

    @Override
    public List<Image> images(String user) {
        return List.of();
    }

    @Override
    public String privateImage(String owner, String imageName) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void deleteImage(String id) {}

    @Override
    public void close() {}
}
