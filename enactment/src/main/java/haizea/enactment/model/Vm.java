package haizea.enactment.model;

import static haizea.slottable.Interval.NEVER;

import haizea.core.lease.Capacity;
import haizea.enactment.spi.Guest;
import haizea.enactment.spi.VmObservation;
import haizea.formats.request.Extras;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What the supervisor knows of one VM. What an action may lead to is stored before the action begins. */
public final class Vm {
    public enum Phase {
        /** On no host. */
        AWAY,
        STARTING,
        UP,
        SAVING,
        /** It goes down whatever the plan says next, and then boots from its disk. */
        STOPPING,
        /** The guest ended by itself. */
        POWERED_OFF,
        /** Its lease is over, and only its disk is left. */
        KEPT,
        /** It is not ours to touch any more. */
        GONE
    }

    public final LeaseVms leaseVms;
    public final int number;
    public final String name;
    public Phase phase = Phase.AWAY;

    /** Where it runs or last ran, and has its disk. */
    public String host = "";

    /** Where a live migration may have taken it. */
    public String target = "";

    public boolean hasRun;
    /** A start was begun, and nobody saw how it ended. */
    public boolean mayHaveRun;

    public boolean saved;
    public int crashes;
    /** It has gone down in its current run, and not come up again. */
    public boolean isInterrupted;

    /** Hosts that failed with an earlier disk of it, which must never be taken for the one that it has now. */
    public final Set<String> lostOn = new TreeSet<>();

    // The rest is not stored.
    @Nullable
    public VmObservation seen;

    /** Whether the surveys show its real state, and it can take an action. */
    public boolean isKnown;
    /** Things may have happened to it unseen: before this server began, or while its host was out of touch. */
    public boolean isUnwatched = true;

    /** Of a live migration that is over, until the marks on the disks say so. */
    public String otherEnd = "";

    /** Other domains of its name, which must be stopped. */
    public List<VmObservation> duplicates = List.of();

    public int actionsUnderWay;

    /** It was destroyed, though the save that this cut short has not returned. A save brings no VM back. */
    public boolean hasLeft;

    /** Only a survey that began after this tick shows what the last action did. */
    public long settledAt;

    public int failures;
    public long retryAt = Long.MIN_VALUE;
    public long savedMegabytes;
    public long askedToStopAt = NEVER;
    public long unpauseAt = Long.MIN_VALUE;
    public long tidyAt = Long.MIN_VALUE;
    public boolean lastStartFailed;

    public boolean wantsLiveMove;
    public boolean askedToStay;
    public boolean wantsReboot;
    public boolean wantsReset;

    Vm(LeaseVms leaseVms, int number, String name) {
        this.leaseVms = leaseVms;
        this.number = number;
        this.name = name;
    }

    Vm(LeaseVms leaseVms, int number, Stored.Vm stored) {
        this(leaseVms, number, stored.name());
        phase = Phase.valueOf(stored.phase());
        host = stored.host();
        target = stored.target();
        hasRun = stored.hasRun();
        mayHaveRun = stored.mayHaveRun();
        saved = stored.saved();
        crashes = stored.crashes();
        isInterrupted = stored.interrupted();

        lostOn.addAll(stored.lostOn());
    }

    Stored.Vm stored() {
        return new Stored.Vm(
                name,
                phase.name(),
                host,
                target,
                hasRun,
                mayHaveRun,
                saved,
                crashes,
                List.copyOf(lostOn),
                isInterrupted);
    }

    /** One that is on no host has left it by a crash or with its host, or else is still waiting for it. */
    public static boolean cameUp(Stored.Vm stored) {
        return Phase.valueOf(stored.phase()) != Phase.AWAY
                || ((stored.crashes() > 0 || stored.interrupted()) && !stored.saved());
    }

    /** Whether its lease still asks for it. */
    public boolean isMember() {
        return number < leaseVms.members().size();
    }

    public Goal goal() {
        return isMember() ? leaseVms.goal() : Goal.OFF;
    }

    public boolean mayBeUp() {
        return phase == Phase.STARTING || phase == Phase.UP || phase == Phase.SAVING || phase == Phase.STOPPING;
    }

    public boolean mayHoldWork() {
        return phase != Phase.GONE && (hasRun || mayHaveRun);
    }

    /** The lease whose kept disk it is yet to get a copy of, or 0. */
    public int originLease() {
        return mayHoldWork() || leaseVms.isFinished()
                ? 0
                : Extras.fromLease(leaseVms.lease().request());
    }

    public boolean hasEnded() {
        return phase == Phase.POWERED_OFF || phase == Phase.GONE;
    }

    /** Its disk is there from now on. */
    public void moveTo(String newHost) {
        host = newHost;
        lostOn.remove(newHost);
        target = "";
    }

    public Guest guest() {
        return guest("");
    }

    /** A disk that comes from another lease must never be made from the image instead. */
    public Guest guest(String consolePassword) {
        return new Guest(
                name,
                leaseVms.lease(),
                number,
                consolePassword,
                hasRun || Extras.fromLease(leaseVms.lease().request()) != 0,
                saved);
    }

    public Capacity size() {
        return new Guest(name, leaseVms.lease(), number, "", hasRun, saved).size();
    }

    @Override
    public String toString() {
        return "VM " + (number + 1);
    }
}
