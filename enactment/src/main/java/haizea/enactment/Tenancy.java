package haizea.enactment;

import static haizea.slottable.Interval.NEVER;
import static java.util.Objects.requireNonNull;

import haizea.core.lease.Lease;
import haizea.core.lease.LiveMove;
import haizea.core.lease.Stage;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A lease with its VMs, from its acceptance until its last disk is gone. */
final class Tenancy {
    private static final int MOST_INCIDENTS = 20;

    final int id;
    final List<Vm> vms = new ArrayList<>();

    private final Deque<Stored.Incident> incidents = new ArrayDeque<>();

    /** How often it was planned again because its VMs failed. */
    int failures;

    long finishedAt;
    /** Its owner has no more use for its disks. */
    boolean isGivenUp;

    // The rest is not stored.
    private @Nullable Lease lease;
    private int[] hostOfVm = {};
    Stored.@Nullable Vms lastStored;

    /** Nothing is done for it while the scheduler is being told something about it. */
    int consultations;

    long waitingSince = NEVER;
    String waitsFor = "";
    long tryElsewhereAt = Long.MIN_VALUE;
    boolean isStarting;

    /** Why it has waited since its VMs were last up. Each reason goes into its history once. */
    final Set<String> toldReasons = new HashSet<>();

    boolean isBeingConfirmed;
    boolean hasHadDefect;

    int readers;
    long upInSlotFrom = NEVER;
    final Set<String> imageSentTo = new HashSet<>();

    Tenancy(Lease lease, Hypervisor hypervisor) {
        id = lease.id();
        for (int vm = 0; vm < lease.request().nodes().count(); vm++) {
            vms.add(new Vm(this, vm, hypervisor.nameOf(lease.request(), vm)));
        }
        lastStored = stored();
    }

    Tenancy(int id, Stored.Vms stored) {
        this.id = id;
        isGivenUp = Boolean.TRUE.equals(stored.givenUp());
        failures = stored.failures();
        finishedAt = stored.finishedAt();
        incidents.addAll(stored.incidents());
        stored.vms().forEach(vm -> vms.add(new Vm(this, vms.size(), vm)));
        lastStored = stored;
    }

    Stored.Vms stored() {
        return new Stored.Vms(
                vms.stream().map(Vm::stored).toList(), failures, finishedAt, List.copyOf(incidents), isGivenUp);
    }

    /** After a restart, a lease of which only disks are left is not read again. */
    boolean hasLease() {
        return lease != null;
    }

    Lease lease() {
        return requireNonNull(lease);
    }

    void follow(Lease latest, Hypervisor hypervisor) {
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
    List<Vm> members() {
        return lease == null ? vms : vms.subList(0, lease.request().nodes().count());
    }

    /** Where the current or next slot has the VM, or where it is being sent. */
    int plannedHost(Vm vm) {
        return hostOfVm[vm.number];
    }

    boolean isFinished() {
        return lease == null || lease.stage() == Stage.FINISHED;
    }

    Goal goal() {
        return lease == null ? Goal.OFF : Goal.of(lease);
    }

    void record(Stored.Incident incident) {
        incidents.addLast(incident);
        if (incidents.size() > MOST_INCIDENTS) {
            incidents.removeFirst();
        }
    }

    List<Stored.Incident> incidents() {
        return List.copyOf(incidents);
    }
}
