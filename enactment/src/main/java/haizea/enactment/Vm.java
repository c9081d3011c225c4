package haizea.enactment;

import static haizea.slottable.Interval.NEVER;

import haizea.core.lease.Capacity;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What the supervisor knows of one VM. What an action may lead to is stored before the action begins. */
final class Vm {
    enum Phase {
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

    final Tenancy tenancy;
    final int number;
    final String name;
    Phase phase = Phase.AWAY;

    /** Where it runs or last ran, and has its disk. */
    String host = "";

    /** Where a live migration may have taken it. */
    String target = "";

    boolean hasRun;
    /** A start was begun, and nobody saw how it ended. */
    boolean mayHaveRun;

    boolean saved;
    int crashes;
    /** It has gone down in its current run, and not come up again. */
    boolean isInterrupted;

    /** Hosts that failed with an earlier disk of it, which must never be taken for the one that it has now. */
    final Set<String> lostOn = new TreeSet<>();

    // The rest is not stored.
    @Nullable
    Sighting seen;

    /** Whether the surveys show its real state, and it can take an action. */
    boolean isKnown;
    /** Things may have happened to it unseen: before this server began, or while its host was out of touch. */
    boolean isUnwatched = true;

    /** Of a live migration that is over, until the marks on the disks say so. */
    String otherEnd = "";

    /** Other domains of its name, which must be stopped. */
    List<Sighting> duplicates = List.of();

    int actionsUnderWay;

    /** It was destroyed, though the save that this cut short has not returned. A save brings no VM back. */
    boolean hasLeft;

    /** Only a survey that began after this tick shows what the last action did. */
    long settledAt;

    int failures;
    long retryAt = Long.MIN_VALUE;
    long savedMegabytes;
    long askedToStopAt = NEVER;
    long unpauseAt = Long.MIN_VALUE;
    long tidyAt = Long.MIN_VALUE;
    boolean lastStartFailed;

    boolean wantsLiveMove;
    boolean askedToStay;
    boolean wantsReboot;
    boolean wantsReset;

    Vm(Tenancy tenancy, int number, String name) {
        this.tenancy = tenancy;
        this.number = number;
        this.name = name;
    }

    Vm(Tenancy tenancy, int number, Stored.Vm stored) {
        this(tenancy, number, stored.name());
        phase = Phase.valueOf(stored.phase());
        host = stored.host();
        target = stored.target();
        hasRun = stored.hasRun();
        mayHaveRun = stored.mayHaveRun();
        saved = stored.saved();
        crashes = stored.crashes();
        isInterrupted = Boolean.TRUE.equals(stored.interrupted());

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
    static boolean cameUp(Stored.Vm stored) {
        return Phase.valueOf(stored.phase()) != Phase.AWAY
                || ((stored.crashes() > 0 || Boolean.TRUE.equals(stored.interrupted())) && !stored.saved());
    }

    /** Whether its lease still asks for it. */
    boolean isMember() {
        return number < tenancy.members().size();
    }

    Goal goal() {
        return isMember() ? tenancy.goal() : Goal.OFF;
    }

    boolean mayBeUp() {
        return phase == Phase.STARTING || phase == Phase.UP || phase == Phase.SAVING || phase == Phase.STOPPING;
    }

    boolean mayHoldWork() {
        return phase != Phase.GONE && (hasRun || mayHaveRun);
    }

    /** The lease whose kept disk it is yet to get a copy of, or 0. */
    int originLease() {
        return mayHoldWork() || tenancy.isFinished()
                ? 0
                : Extras.fromLease(tenancy.lease().request());
    }

    boolean hasEnded() {
        return phase == Phase.POWERED_OFF || phase == Phase.GONE;
    }

    /** Its disk is there from now on. */
    void moveTo(String newHost) {
        host = newHost;
        lostOn.remove(newHost);
        target = "";
    }

    Guest guest() {
        return guest("");
    }

    /** A disk that comes from another lease must never be made from the image instead. */
    Guest guest(String consolePassword) {
        return new Guest(
                name,
                tenancy.lease(),
                number,
                consolePassword,
                hasRun || Extras.fromLease(tenancy.lease().request()) != 0,
                saved);
    }

    Capacity size() {
        return new Guest(name, tenancy.lease(), number, "", hasRun, saved).size();
    }

    @Override
    public String toString() {
        return "VM " + (number + 1);
    }
}
