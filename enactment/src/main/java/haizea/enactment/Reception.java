package haizea.enactment;

import haizea.formats.text.InputException;
import haizea.formats.text.Words;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** What users ask of their VMs and disks, on the supervisor's thread. A refusal is an {@link InputException}. */
public final class Reception {

    private final Map<Integer, Tenancy> tenancies;
    private final Watch watch;
    private final DiskCleaner cleaner;
    private final DiskMover mover;

    Reception(Map<Integer, Tenancy> tenancies, Watch watch, DiskCleaner cleaner, DiskMover mover) {
        this.tenancies = tenancies;
        this.watch = watch;
        this.cleaner = cleaner;
        this.mover = mover;
    }

    public LeaseView view(int lease) {
        Tenancy tenancy = tenancies.get(lease);
        return tenancy == null ? LeaseView.NOTHING : LeaseView.of(tenancy, watch, cleaner.keptUntil(tenancy));
    }

    /** One VM by its number from 1, or all for 0. One that has powered off boots again. */
    public void reboot(int lease, int number, boolean hard) {
        Tenancy tenancy = tenancies.get(lease);
        if (tenancy == null || tenancy.goal() != Goal.RUNNING) {
            throw new InputException("lease " + lease + " is not running");
        }
        for (Vm vm : number == 0 ? tenancy.members() : List.of(vm(tenancy, number))) {
            vm.wantsReboot = true;
            vm.wantsReset = hard;
        }
    }

    public Loan borrow(int lease, int number) {
        Vm vm = vm(kept(lease), number);
        requireDisk(vm);
        vm.tenancy.readers++;
        return new Loan(vm.name, vm.host, () -> vm.tenancy.readers--);
    }

    /** Whether so many new VMs can start from the lease's disks: each from its own, or all from the only one. */
    public void requireDisksFor(int lease, int vms) {
        Tenancy tenancy = kept(lease);
        if (vms > tenancy.vms.size() && tenancy.vms.size() > 1) {
            throw new InputException(
                    "lease " + lease + " has the disks of " + tenancy.vms.size() + " VMs, not of " + vms);
        }
        tenancy.vms.stream().limit(vms).forEach(this::requireDisk);
    }

    public void giveUpDisks(int lease) {
        kept(lease).isGivenUp = true;
    }

    /** For when the word to delete them could not be stored. */
    public void keepDisks(int lease) {
        Optional.ofNullable(tenancies.get(lease)).ifPresent(tenancy -> tenancy.isGivenUp = false);
    }

    /** By host: the unfinished leases that have a VM there, or a disk that they will start from. */
    public Map<String, Set<Integer>> needs() {
        Map<String, Set<Integer>> needs = new TreeMap<>();
        tenancies.values().stream()
                .filter(tenancy -> !tenancy.isFinished())
                .flatMap(tenancy -> tenancy.members().stream())
                .forEach(vm -> {
                    String host = vm.mayBeUp() ? vm.host : mover.holder(vm);
                    if (!host.isEmpty()) {
                        needs.computeIfAbsent(host, unused -> new TreeSet<>()).add(vm.tenancy.id);
                    }
                });
        return needs;
    }

    private void requireDisk(Vm vm) {
        String whose = vm + " of lease " + vm.tenancy.id;
        if (!vm.mayHoldWork()) {
            throw new InputException(whose + " has no disk");
        }
        if (vm.mayBeUp()) {
            throw new InputException(whose + " has not stopped yet; try again soon");
        }
        if (!watch.isInTouch(vm.host)) {
            throw new InputException("the disk of " + whose + " is on " + vm.host + ", which cannot be reached");
        }
        if (watch.knowsDisks(vm.host, vm.settledAt)
                && watch.copies(vm.name).stream().noneMatch(DiskCopy::isCurrent)) {
            throw new InputException("the disk of " + whose + " is not on any host that answers");
        }
    }

    private Tenancy kept(int lease) {
        Tenancy tenancy = tenancies.get(lease);
        if (tenancy == null || tenancy.isGivenUp) {
            throw new InputException("no disks of lease " + lease + " are kept");
        }
        if (!tenancy.isFinished()) {
            throw new InputException("lease " + lease + " has not finished, so its disks are in use");
        }
        return tenancy;
    }

    private static Vm vm(Tenancy tenancy, int number) {
        if (number < 1 || number > tenancy.vms.size()) {
            throw new InputException(
                    "lease " + tenancy.id + " has " + Words.count(tenancy.vms.size(), "VM") + ", and no VM " + number);
        }
        return tenancy.vms.get(number - 1);
    }
}
