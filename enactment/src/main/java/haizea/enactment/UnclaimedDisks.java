package haizea.enactment;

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

    private final Workshop shop;
    private final Watch watch;
    private final Collection<Tenancy> tenancies;
    private final List<Disk> beingRead = new ArrayList<>();

    /** With the tick before which a survey still shows them. */
    private final Map<Disk, Long> deleted = new HashMap<>();

    private Set<Disk> logged = Set.of();
    private long dueAt = Long.MIN_VALUE;

    UnclaimedDisks(Workshop shop, Watch watch, Collection<Tenancy> tenancies) {
        this.shop = shop;
        this.watch = watch;
        this.tenancies = tenancies;
    }

    /** A disk is left out while its domain is being stopped. */
    public List<Disk> list() {
        deleted.entrySet().removeIf(entry -> watch.knowsAllDisks(entry.getValue(), true));
        Set<String> names = new TreeSet<>(watch.diskNames());
        tenancies.forEach(tenancy -> tenancy.vms.forEach(vm -> names.remove(vm.name)));
        watch.allSightings().filter(Sighting::holdsHost).forEach(seen -> names.remove(seen.name()));
        List<Disk> found = new ArrayList<>();
        for (String name : names) {
            List<Disk> same = new ArrayList<>();
            watch.copies(name).stream()
                    .sorted(Comparator.comparing((DiskCopy copy) -> !watch.isInTouch(copy.host()))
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
        return disk.name.equals(other.name)
                && shop.hypervisor().disks().orElseThrow().areShared(disk.host, other.host);
    }

    /** The host may be empty if only one has a disk of that name. */
    public Loan borrow(String name, String host) {
        Disk disk = find(name, host);
        beingRead.add(disk);
        return new Loan(disk.name, disk.host, () -> beingRead.remove(disk));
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
        return watch.copies(name).stream()
                .map(copy -> new Disk(name, copy.host(), !copy.isCurrent()))
                .filter(other -> other.equals(disk) || (areOne(disk, other) && watch.isInTouch(other.host)))
                .toList();
    }

    public void wasDeleted(Disk disk, String admin) {
        shop.desk()
                .log(
                        LogLevel.STATUS,
                        "The unclaimed disk " + disk.name + " on " + disk.host + " was deleted by " + admin);
        deleted.put(disk, watch.tick());
        watch.lookAgainAt(disk.host);
    }

    void logNewOnes() {
        if (shop.now() >= dueAt) {
            dueAt = shop.now() + LOOK_MILLIS;
            List<Disk> all = list();
            all.stream()
                    .filter(disk -> !logged.contains(disk))
                    .forEach(disk -> shop.desk()
                            .log(
                                    LogLevel.STATUS,
                                    "No lease has the disk " + disk.name + " on " + disk.host
                                            + ". It is kept; see haizea-unclaimed-disks"));
            logged = Set.copyOf(all);
        }
    }
}
