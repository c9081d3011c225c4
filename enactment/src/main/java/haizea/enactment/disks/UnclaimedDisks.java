package haizea.enactment.disks;

import haizea.enactment.model.IncidentLog;
import haizea.enactment.model.LeaseVms;
import haizea.enactment.model.SupervisorClock;
import haizea.enactment.observe.HostPoller;
import haizea.enactment.spi.DiskCopy;
import haizea.enactment.spi.Hypervisor;
import haizea.enactment.spi.VmObservation;
import haizea.formats.log.LogLevel;
import haizea.formats.text.InputException;
import haizea.formats.text.Words;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The disks that no lease has: those of leases that a restored store does not know, and copies that were set aside. */
public final class UnclaimedDisks {
    /** One disk. Hosts that share their storage have it once. */
    public record Disk(String name, String host, boolean mayBeIncomplete) {}

    private static final long LOOK_MILLIS = 5000;

    private final Hypervisor hypervisor;
    private final SupervisorClock clock;
    private final IncidentLog log;
    private final HostPoller poller;
    private final Collection<LeaseVms> leases;
    private final List<Disk> beingRead = new ArrayList<>();

    /** With the tick before which a survey still shows them. */
    private final Map<Disk, Long> deleted = new HashMap<>();

    private Set<Disk> logged = Set.of();
    private long dueAt = Long.MIN_VALUE;

    public UnclaimedDisks(
            Hypervisor hypervisor,
            SupervisorClock clock,
            IncidentLog log,
            HostPoller poller,
            Collection<LeaseVms> leases) {
        this.hypervisor = hypervisor;
        this.clock = clock;
        this.log = log;
        this.poller = poller;
        this.leases = leases;
    }

    /** A disk is left out while its domain is being stopped. */
    public List<Disk> list() {
        deleted.entrySet().removeIf(entry -> poller.knowsAllDisks(entry.getValue(), true));
        Set<String> names = new TreeSet<>(poller.diskNames());
        leases.forEach(leaseVms -> leaseVms.vms.forEach(vm -> names.remove(vm.name)));
        poller.allObservations().filter(VmObservation::holdsHost).forEach(seen -> names.remove(seen.name()));
        List<Disk> found = new ArrayList<>();
        for (String name : names) {
            List<Disk> same = new ArrayList<>();
            poller.copies(name).stream()
                    .sorted(Comparator.comparing((DiskCopy copy) -> !poller.isInTouch(copy.host()))
                            .thenComparing(DiskCopy::host))
                    .map(copy -> new Disk(name, copy.host(), !copy.isCurrent()))
                    .filter(disk -> Stream.concat(same.stream(), deleted.keySet().stream())
                            .noneMatch(other -> areOne(disk, other)))
                    .forEachOrdered(same::add);
            found.addAll(same);
        }
        return found;
    }

    private boolean areOne(Disk disk, Disk other) {
        return disk.name.equals(other.name) && hypervisor.disks().orElseThrow().areShared(disk.host, other.host);
    }

    /** The host may be empty if only one has a disk of that name. */
    public DiskHandle borrow(String name, String host) {
        Disk disk = find(name, host);
        beingRead.add(disk);
        return new DiskHandle(disk.name, disk.host, () -> beingRead.remove(disk));
    }

    private Disk find(String name, String host) {
        List<Disk> found = list().stream()
                .filter(disk -> disk.name.equals(name) && (host.isEmpty() || disk.host.equals(host)))
                .toList();
        if (found.size() != 1) {
            throw new InputException(
                    found.isEmpty()
                            ? "there is no unclaimed disk " + Words.quote(name)
                                    + (host.isEmpty() ? "" : " on " + Words.quote(host))
                            : "several hosts have a disk " + Words.quote(name) + "; say which host is meant");
        }
        return found.get(0);
    }

    /** Checks that it may be deleted. Returns it for each host that shares it, since each must learn of that. */
    public List<Disk> toDelete(String name, String host) {
        Disk disk = find(name, host);
        if (beingRead.stream().anyMatch(other -> areOne(disk, other))) {
            throw new InputException("that disk is being read; try again later");
        }
        return poller.copies(name).stream()
                .map(copy -> new Disk(name, copy.host(), !copy.isCurrent()))
                .filter(other -> other.equals(disk) || (areOne(disk, other) && poller.isInTouch(other.host)))
                .toList();
    }

    public void wasDeleted(Disk disk, String admin) {
        log.write(LogLevel.STATUS, "The unclaimed disk " + disk.name + " on " + disk.host + " was deleted by " + admin);
        deleted.put(disk, poller.tick());
        poller.lookAgainAt(disk.host);
    }

    public void logNewOnes() {
        if (clock.millis() >= dueAt) {
            dueAt = clock.millis() + LOOK_MILLIS;
            List<Disk> all = list();
            all.stream()
                    .filter(disk -> !logged.contains(disk))
                    .forEach(disk -> log.write(
                            LogLevel.STATUS,
                            "No lease has the disk " + disk.name + " on " + disk.host
                                    + ". It is kept; see haizea-unclaimed-disks"));
            logged = Set.copyOf(all);
        }
    }
}
