package haizea.enactment;

import haizea.enactment.disks.DiskCleaner;
import haizea.enactment.disks.DiskHandle;
import haizea.enactment.disks.DiskMover;
import haizea.enactment.model.Goal;
import haizea.enactment.model.LeaseVms;
import haizea.enactment.model.Vm;
import haizea.enactment.observe.HostPoller;
import haizea.enactment.spi.DiskCopy;
import haizea.enactment.spi.Hypervisor;
import haizea.formats.text.InputException;
import haizea.formats.text.Words;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** What users ask of their VMs and disks, on the supervisor's thread. A refusal is an {@link InputException}. */
public final class VmRequests {

    private final Map<Integer, LeaseVms> leases;
    private final Hypervisor hypervisor;
    private final HostPoller poller;
    private final DiskCleaner cleaner;
    private final DiskMover mover;

    VmRequests(
            Hypervisor hypervisor,
            Map<Integer, LeaseVms> leases,
            HostPoller poller,
            DiskCleaner cleaner,
            DiskMover mover) {
        this.hypervisor = hypervisor;
        this.leases = leases;
        this.poller = poller;
        this.cleaner = cleaner;
        this.mover = mover;
    }

    public LeaseView view(int lease) {
        LeaseVms leaseVms = leases.get(lease);
        return leaseVms == null
                ? LeaseView.NOTHING
                : LeaseView.of(leaseVms, poller, hypervisor, cleaner.keptUntil(leaseVms));
    }

    /** One VM by its number from 1, or all for 0. One that has powered off boots again. */
    public void reboot(int lease, int number, boolean hard) {
        LeaseVms leaseVms = leases.get(lease);
        if (leaseVms == null || leaseVms.goal() != Goal.RUNNING) {
            throw new InputException("lease " + lease + " is not running");
        }
        for (Vm vm : number == 0 ? leaseVms.members() : List.of(vm(leaseVms, number))) {
            vm.wantsReboot = true;
            vm.wantsReset = hard;
        }
    }

    public DiskHandle borrow(int lease, int number) {
        Vm vm = vm(kept(lease), number);
        requireDisk(vm);
        vm.leaseVms.readers++;
        return new DiskHandle(vm.name, vm.host, () -> vm.leaseVms.readers--);
    }

    /** Whether so many new VMs can start from the lease's disks: each from its own, or all from the only one. */
    public void requireDisksFor(int lease, int vms) {
        LeaseVms leaseVms = kept(lease);
        if (vms > leaseVms.vms.size() && leaseVms.vms.size() > 1) {
            throw new InputException(
                    "lease " + lease + " has the disks of " + leaseVms.vms.size() + " VMs, not of " + vms);
        }
        leaseVms.vms.stream().limit(vms).forEach(this::requireDisk);
    }

    public void giveUpDisks(int lease) {
        kept(lease).isGivenUp = true;
    }

    /** For when the word to delete them could not be stored. */
    public void keepDisks(int lease) {
        Optional.ofNullable(leases.get(lease)).ifPresent(leaseVms -> leaseVms.isGivenUp = false);
    }

    /** By host: the unfinished leases that have a VM there, or a disk that they will start from. */
    public Map<String, Set<Integer>> needs() {
        Map<String, Set<Integer>> needs = new TreeMap<>();
        leases.values().stream()
                .filter(leaseVms -> !leaseVms.isFinished())
                .flatMap(leaseVms -> leaseVms.members().stream())
                .forEach(vm -> {
                    String host = vm.mayBeUp() ? vm.host : mover.holder(vm);
                    if (!host.isEmpty()) {
                        needs.computeIfAbsent(host, unused -> new TreeSet<>()).add(vm.leaseVms.id);
                    }
                });
        return needs;
    }

    private void requireDisk(Vm vm) {
        String whose = vm + " of lease " + vm.leaseVms.id;
        if (!vm.mayHoldWork()) {
            throw new InputException(whose + " has no disk");
        }
        if (vm.mayBeUp()) {
            throw new InputException(whose + " has not stopped yet; try again soon");
        }
        if (!poller.isInTouch(vm.host)) {
            throw new InputException("the disk of " + whose + " is on " + vm.host + ", which cannot be reached");
        }
        if (poller.knowsDisks(vm.host, vm.settledAt)
                && poller.copies(vm.name).stream().noneMatch(DiskCopy::isCurrent)) {
            throw new InputException("the disk of " + whose + " is not on any host that answers");
        }
    }

    private LeaseVms kept(int lease) {
        LeaseVms leaseVms = leases.get(lease);
        if (leaseVms == null || leaseVms.isGivenUp) {
            throw new InputException("no disks of lease " + lease + " are kept");
        }
        if (!leaseVms.isFinished()) {
            throw new InputException("lease " + lease + " has not finished, so its disks are in use");
        }
        return leaseVms;
    }

    private static Vm vm(LeaseVms leaseVms, int number) {
        if (number < 1 || number > leaseVms.vms.size()) {
            throw new InputException("lease " + leaseVms.id + " has " + Words.count(leaseVms.vms.size(), "VM")
                    + ", and no VM " + number);
        }
        return leaseVms.vms.get(number - 1);
    }
}
