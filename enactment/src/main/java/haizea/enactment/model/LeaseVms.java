package haizea.enactment.model;

import static haizea.slottable.Interval.NEVER;
import static java.util.Objects.requireNonNull;

import haizea.core.lease.Lease;
import haizea.core.lease.LiveMove;
import haizea.core.lease.Stage;
import haizea.enactment.spi.Hypervisor;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A lease with its VMs, from its acceptance until its last disk is gone. */
public final class LeaseVms {
    private static final int MOST_INCIDENTS = 20;

    public final int id;
    public final List<Vm> vms = new ArrayList<>();

    private final Deque<Stored.Incident> incidents = new ArrayDeque<>();

    /** How often it was planned again because its VMs failed. */
    public int failures;

    public long finishedAt;
    /** Its owner has no more use for its disks. */
    public boolean isGivenUp;

    // The rest is not stored.
    private @Nullable Lease lease;
    private int[] hostOfVm = {};
    public Stored.@Nullable Vms lastStored;

    /** Nothing is done for it while the scheduler is being told something about it. */
    public int consultations;

    public long waitingSince = NEVER;
    public String waitsFor = "";
    public long tryElsewhereAt = Long.MIN_VALUE;
    public boolean isStarting;

    /** Why it has waited since its VMs were last up. Each reason goes into its history once. */
    public final Set<String> toldReasons = new HashSet<>();

    public boolean isBeingConfirmed;
    public boolean hasHadDefect;

    public int readers;
    public long upInSlotFrom = NEVER;
    public final Set<String> imageSentTo = new HashSet<>();

    public LeaseVms(Lease lease, Hypervisor hypervisor) {
        id = lease.id();
        for (int vm = 0; vm < lease.request().nodes().count(); vm++) {
            vms.add(new Vm(this, vm, hypervisor.nameOf(lease.request(), vm)));
        }
        lastStored = stored();
    }

    public LeaseVms(int id, Stored.Vms stored) {
        this.id = id;
        isGivenUp = stored.givenUp();
        failures = stored.failures();
        finishedAt = stored.finishedAt();
        incidents.addAll(stored.incidents());
        stored.vms().forEach(vm -> vms.add(new Vm(this, vms.size(), vm)));
        lastStored = stored;
    }

    public Stored.Vms stored() {
        return new Stored.Vms(
                vms.stream().map(Vm::stored).toList(), failures, finishedAt, List.copyOf(incidents), isGivenUp);
    }

    /** After a restart, a lease of which only disks are left is not read again. */
    public boolean hasLease() {
        return lease != null;
    }

    public Lease lease() {
        return requireNonNull(lease);
    }

    public void follow(Lease latest, Hypervisor hypervisor) {
        boolean ranOn = lease != null && lease.stage() == Stage.RUNNING && latest.stage() == Stage.RUNNING;
        int[] before = hostOfVm;
        lease = latest;
        while (vms.size() < latest.request().nodes().count()) {
            vms.add(new Vm(this, vms.size(), hypervisor.nameOf(latest.request(), vms.size())));
        }
        hostOfVm =
                latest.plan().isEmpty() ? new int[0] : latest.slot().placement().hostOfEachVm();
        LiveMove move = latest.move();
        if (move != null) {
            hostOfVm[move.vm()] = move.host();
        }
        for (int vm = 0; ranOn && vm < Math.min(before.length, hostOfVm.length); vm++) {
            vms.get(vm).wantsLiveMove |= before[vm] != hostOfVm[vm];
        }
    }

    /** The VMs that the lease asks for now. Those that it has dropped stop, and keep their disks. */
    public List<Vm> members() {
        return lease == null ? vms : vms.subList(0, lease.request().nodes().count());
    }

    /** Where the current or next slot has the VM, or where it is being sent. */
    public int plannedHost(Vm vm) {
        return hostOfVm[vm.number];
    }

    public boolean isFinished() {
        return lease == null || lease.stage() == Stage.FINISHED;
    }

    public Goal goal() {
        return lease == null ? Goal.OFF : Goal.of(lease);
    }

    void record(Stored.Incident incident) {
        incidents.addLast(incident);
        if (incidents.size() > MOST_INCIDENTS) {
            incidents.removeFirst();
        }
    }

    public List<Stored.Incident> incidents() {
        return List.copyOf(incidents);
    }
}
