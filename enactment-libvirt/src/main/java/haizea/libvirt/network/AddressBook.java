package haizea.libvirt.network;

import static java.util.Objects.requireNonNull;

import haizea.config.ini.AddressRange;
import haizea.config.ini.Subnet;
import haizea.core.lease.Lease;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.LeaseType;
import haizea.core.lease.Slot;
import haizea.core.lease.Stage;
import haizea.core.lease.Timing;
import haizea.enactment.spi.Guest;
import haizea.enactment.spi.SchedulerPort;
import haizea.formats.records.RecordChanges;
import haizea.formats.records.RecordKey;
import haizea.formats.records.RecordType;
import haizea.formats.text.InputException;
import haizea.formats.text.Words;
import haizea.libvirt.connection.Names;
import java.io.IOException;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.ExecutionException;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which VM has which IP address. A VM keeps its address until its lease finishes, and leases at different times may
 * have the same one. A promise can take the addresses of a best-effort lease that has not started. Thread-safe.
 */
public final class AddressBook {
    /** By lease. */
    static final RecordType<Integer, Addresses> BOOKED = RecordType.byId("addresses", Addresses.class);

    private static final long NONE = 0;

    /** Between two leases on one address, since the first may be late to leave. */
    private static final long GAP_SECONDS = 600;

    /** By VM. One that has none has 0.0.0.0. */
    record Addresses(List<String> ofVms) {}

    private static final class Entry {
        Lease lease;
        long[] addresses = {};
        CompletableFuture<?> stored = CompletableFuture.completedFuture(true);

        Entry(Lease lease) {
            this.lease = lease;
        }
    }

    private final @Nullable AddressRange booked;
    private final Names names;
    private final SchedulerPort port;
    private final InstantSource clock;
    /** By host: the addresses that machines were last seen to use, with the name of each one's domain. */
    private final Map<String, Map<Long, String>> inUse = new HashMap<>();

    private final Map<Integer, Entry> entries = new HashMap<>();
    private final Map<Long, Set<Entry>> holders = new HashMap<>();
    private final NavigableSet<Integer> waiting = new ConcurrentSkipListSet<>();
    private boolean mayServeMore;

    /** Without a range to book from, a lease gets its addresses when it boots. */
    AddressBook(@Nullable AddressRange booked, Names names, SchedulerPort port, InstantSource clock) {
        this.booked = booked;
        this.names = names;
        this.port = port;
        this.clock = clock;
        Map<Integer, Addresses> stored = port.records().all(BOOKED);
        for (Lease lease : port.unfinished()) {
            Entry entry = new Entry(lease);
            entries.put(lease.id(), entry);
            Addresses held = stored.remove(lease.id());
            hold(
                    entry,
                    held == null
                            ? new long[0]
                            : held.ofVms.stream().mapToLong(Subnet::address).toArray());
        }
        if (!stored.isEmpty()) {
            RecordChanges finished = new RecordChanges();
            stored.keySet().forEach(lease -> finished.remove(BOOKED.key(lease)));
            var unused = port.keep(finished);
        }
    }

    /** For each change of a lease. */
    public synchronized void follow(Lease lease) {
        Entry entry = entries.computeIfAbsent(lease.id(), id -> new Entry(lease));
        mayServeMore |= !entry.lease.request().timing().equals(lease.request().timing());
        entry.lease = lease;
        if (lease.stage() == Stage.FINISHED) {
            set(entry, new long[0]);
            entries.remove(lease.id());
            waiting.remove(lease.id());
        } else if (booked != null) {
            book(entry, booked);
        } else if (entry.addresses.length > lease.request().nodes().count()) {
            set(entry, Arrays.copyOf(entry.addresses, lease.request().nodes().count()));
        }
        serveWaiting();
    }

    /** What runs is believed over what is stored, which may be from a backup. */
    synchronized void found(String host, Map<Long, String> users) {
        if (!users.equals(inUse.put(host, users))) {
            mayServeMore = true;
            users.forEach((address, user) -> adopt(user, address));
            serveWaiting();
        }
    }

    /** False if another machine is using the address. */
    synchronized boolean claim(String vm, long address) {
        if (isUsedByOtherThan(vm, address)) {
            return false;
        }
        adopt(vm, address);
        serveWaiting();
        return true;
    }

    private void adopt(String vm, long address) {
        Entry entry = entries.get(names.leaseOf(vm));
        if (entry == null) {
            return;
        }
        LeaseRequest request = entry.lease.request();
        for (int number = 0; number < request.nodes().count(); number++) {
            if (addressOf(entry, number) != address && names.vm(request, number).equals(vm)) {
                rivals(entry.lease, address).forEach(rival -> take(rival, address));
                take(entry, address);
                long[] addresses =
                        Arrays.copyOf(entry.addresses, request.nodes().count());
                addresses[number] = address;
                set(entry, addresses);
            }
        }
    }

    /** The address to boot with, from the host's range. It is stored when this returns. */
    long forBoot(Guest guest, AddressRange range) throws IOException {
        long address;
        CompletableFuture<?> stored;
        synchronized (this) {
            Entry entry = entries.get(guest.lease().id());
            if (entry == null || guest.number() >= entry.lease.request().nodes().count()) {
                throw new IOException("its lease no longer has it");
            }
            address = addressOf(entry, guest.number());
            if (address != NONE && (!range.contains(address) || isUsedByOtherThan(guest.name(), address))) {
                take(entry, address);
            }
            book(entry, range);
            serveWaiting();
            address = addressOf(entry, guest.number());
            if (address == NONE) {
                throw new IOException("too few addresses of " + range + " are free");
            }
            if (entry.stored.isCompletedExceptionally()) {
                store(entry);
            }
            stored = entry.stored;
        }
        try {
            stored.get();
            return address;
        } catch (ExecutionException | InterruptedException e) {
            throw new IOException("its address could not be stored", e);
        }
    }

    /** Counted from 0. */
    public synchronized OptionalLong addressOf(int lease, int vm) {
        Entry entry = entries.get(lease);
        return entry == null || addressOf(entry, vm) == NONE
                ? OptionalLong.empty()
                : OptionalLong.of(addressOf(entry, vm));
    }

    private static long addressOf(Entry entry, int vm) {
        return vm < entry.addresses.length ? entry.addresses[vm] : NONE;
    }

    /** Empty once the lease has finished. */
    synchronized Optional<List<Subnet>> blocksOf(int lease) {
        return Optional.ofNullable(entries.get(lease))
                .map(entry -> Subnet.merged(LongStream.of(entry.addresses)
                        .filter(address -> address != NONE)
                        .mapToObj(Subnet::of)));
    }

    /** The leases that cannot start until addresses come free. Reading it never blocks. */
    public Set<Integer> waiting() {
        return Collections.unmodifiableSet(waiting);
    }

    /** A best-effort lease can wait for addresses, so it only has to be no larger than the range. */
    public synchronized void requireRoom(LeaseRequest request) {
        if (booked == null) {
            return;
        }
        Lease lease = Lease.submitted(request, 0);
        int vms = request.nodes().count();
        long free = lease.type() == LeaseType.BEST_EFFORT
                ? booked.size()
                : candidates(lease, booked)
                        .filter(address -> mayTake(lease, address))
                        .limit(vms)
                        .count();
        if (free < vms) {
            throw new InputException("the lease needs an address for each of its " + Words.count(vms, "VM") + ", and "
                    + free + " of the site's " + booked.size() + " can be had at its time");
        }
    }

    /** Gives an address to each VM that has none, or to none of them. */
    private void book(Entry entry, AddressRange range) {
        Lease lease = entry.lease;
        for (long address : entry.addresses.clone()) {
            if (!hasStarted(lease) && address != NONE && !(range.contains(address) && mayTake(lease, address))) {
                take(entry, address);
            }
        }
        long[] addresses =
                Arrays.copyOf(entry.addresses, lease.request().nodes().count());
        int missing = (int)
                LongStream.of(addresses).filter(address -> address == NONE).count();
        boolean isSoon = from(lease) <= clock.instant().getEpochSecond() + GAP_SECONDS;
        long[] found = LongStream.concat(
                        candidates(lease, range)
                                .filter(address -> rivals(lease, address).isEmpty()),
                        candidates(lease, range)
                                .filter(address -> !rivals(lease, address).isEmpty() && mayTake(lease, address)))
                .filter(address -> !holders.getOrDefault(address, Set.of()).contains(entry)
                        && !(isSoon && users(address).findAny().isPresent()))
                .limit(missing)
                .toArray();
        if (found.length < missing) {
            // Two that each kept a part could wait for each other.
            set(entry, yields(lease) ? new long[0] : addresses);
            markWaiting(entry);
            return;
        }
        for (int vm = 0, next = 0; vm < addresses.length; vm++) {
            addresses[vm] = addresses[vm] == NONE ? found[next++] : addresses[vm];
        }
        waiting.remove(lease.id());
        set(entry, addresses);
        for (long address : addresses) {
            rivals(lease, address).stream()
                    .filter(rival -> !hasStarted(rival.lease))
                    .forEach(rival -> take(rival, address));
        }
    }

    private void serveWaiting() {
        while (mayServeMore && booked != null) {
            mayServeMore = false;
            for (int lease : List.copyOf(waiting)) {
                book(requireNonNull(entries.get(lease)), booked);
            }
        }
    }

    private void markWaiting(Entry entry) {
        if (booked != null) {
            waiting.add(entry.lease.id());
        }
    }

    /**
     * Promises fill the range from its start, so that they share addresses and leave the rest to leases with no known
     * end. A DHCP server's range is filled from its end.
     */
    private LongStream candidates(Lease lease, AddressRange range) {
        boolean isUpward = booked != null && lease.type() != LeaseType.BEST_EFFORT;
        return LongStream.range(0, range.size()).map(index -> isUpward ? range.first() + index : range.last() - index);
    }

    /** The other leases that have the address at some of this one's time. */
    private List<Entry> rivals(Lease lease, long address) {
        return holders.getOrDefault(address, Set.of()).stream()
                .filter(other -> other.lease.id() != lease.id()
                        && from(lease) - GAP_SECONDS < until(other.lease)
                        && from(other.lease) - GAP_SECONDS < until(lease))
                .toList();
    }

    private boolean mayTake(Lease lease, long address) {
        return rivals(lease, address).stream().allMatch(rival -> yields(rival.lease) && !yields(lease));
    }

    private static boolean yields(Lease lease) {
        return lease.type() == LeaseType.BEST_EFFORT && !hasStarted(lease);
    }

    private static boolean hasStarted(Lease lease) {
        return lease.progress().hasRun()
                || !EnumSet.of(Stage.SUBMITTED, Stage.QUEUED, Stage.PLANNED).contains(lease.stage());
    }

    private static long from(Lease lease) {
        return lease.request().timing().start();
    }

    private static long until(Lease lease) {
        Timing timing = lease.request().timing();
        if (lease.type() == LeaseType.BEST_EFFORT || lease.stage() == Stage.QUEUED) {
            return Long.MAX_VALUE;
        }
        long promised = lease.type() == LeaseType.DEADLINE ? timing.deadline() : timing.start() + timing.duration();
        return lease.plan().stream().mapToLong(Slot::runEnd).reduce(promised, Math::max);
    }

    private Stream<String> users(long address) {
        return inUse.values().stream().flatMap(users -> Stream.ofNullable(users.get(address)));
    }

    private boolean isUsedByOtherThan(String vm, long address) {
        return users(address).anyMatch(user -> !user.equals(vm));
    }

    private void take(Entry holder, long address) {
        if (holders.getOrDefault(address, Set.of()).contains(holder)) {
            set(
                    holder,
                    LongStream.of(holder.addresses)
                            .map(held -> held == address ? NONE : held)
                            .toArray());
            markWaiting(holder);
        }
    }

    private void set(Entry entry, long[] addresses) {
        if (!Arrays.equals(entry.addresses, addresses)) {
            mayServeMore |= entry.addresses.length > 0;
            hold(entry, addresses);
            store(entry);
        }
    }

    private void hold(Entry entry, long[] addresses) {
        LongStream.of(entry.addresses)
                .forEach(address ->
                        holders.getOrDefault(address, new HashSet<>()).remove(entry));
        entry.addresses = addresses;
        LongStream.of(addresses)
                .filter(address -> address != NONE)
                .forEach(address -> holders.computeIfAbsent(address, unused -> new LinkedHashSet<>())
                        .add(entry));
    }

    private void store(Entry entry) {
        RecordKey<Addresses> key = BOOKED.key(entry.lease.id());
        List<String> addresses =
                LongStream.of(entry.addresses).mapToObj(Subnet::format).toList();
        entry.stored = port.keep(
                addresses.isEmpty()
                        ? new RecordChanges().remove(key)
                        : new RecordChanges().put(key, new Addresses(addresses)));
    }
}
