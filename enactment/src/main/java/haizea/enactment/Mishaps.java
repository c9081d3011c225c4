package haizea.enactment;

import static haizea.slottable.Interval.NEVER;

import haizea.core.lease.LeaseState;
import haizea.core.lease.Outcome;
import haizea.core.lease.Stage;
import haizea.core.scheduling.Scheduler;
import haizea.formats.log.LogLevel;
import java.util.BitSet;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Tells the scheduler where real VMs have departed from the plan, and decides when a lease is beyond saving. */
final class Mishaps {
    /** For one action, for a VM's crashes, and for planning a lease again. */
    static final int MOST_TRIES = 3;

    private static final long PAUSE_AFTER_REFUSAL_MILLIS = 1000;

    private final Workshop shop;
    private final Roster roster;

    Mishaps(Workshop shop, Roster roster) {
        this.shop = shop;
        this.roster = roster;
    }

    /** The lease is left alone until the scheduler has answered. What it could not store is asked again. */
    void consult(Tenancy tenancy, Consumer<Scheduler> correction) {
        tenancy.consultations++;
        var unused = shop.desk()
                .correct(correction)
                .whenComplete((result, failure) -> shop.inbox().execute(() -> {
                    tenancy.consultations--;
                    if (failure != null) {
                        tenancy.vms.forEach(vm -> vm.retryAt = shop.now() + PAUSE_AFTER_REFUSAL_MILLIS);
                    }
                }));
    }

    /** Logs a failed action. Tells whether it was the last try. */
    boolean isLastTry(Vm vm, Actions.Kind kind, String host, Exception failure) {
        if (vm.failures <= MOST_TRIES) {
            shop.desk().log(LogLevel.STATUS, "Lease #" + vm.tenancy.id + ": " + failed(vm, kind, host, failure));
        }
        return vm.failures >= MOST_TRIES;
    }

    static String failed(Vm vm, Actions.Kind kind, String host, Exception failure) {
        return "could not " + kind.verb + " " + vm + " on " + host + ": " + Workshop.describe(failure);
    }

    /** A gang that could not come up. The first time, what it had saved is kept for a try on other hosts. */
    void couldNotStart(Tenancy tenancy, String host, String reason) {
        tenancy.vms.forEach(vm -> vm.failures = 0);
        if (tenancy.goal() == Goal.OFF) {
            return;
        }
        if (++tenancy.failures >= MOST_TRIES) {
            fail(tenancy, reason);
        } else if (tenancy.failures == 1 && tenancy.lease().isSuspended()) {
            shop.incident(tenancy, reason + "; the lease is planned again");
            BitSet avoided = roster.numbers(Stream.of(host));
            consult(tenancy, scheduler -> scheduler.correct().planAgain(tenancy.id, avoided, true, reason));
        } else {
            startOver(tenancy, roster.numbers(Stream.of(host)), reason);
        }
    }

    /** Some VM's memory is gone, so the whole gang goes down and boots from its disks again. */
    void startOver(Tenancy tenancy, BitSet avoided, String reason) {
        for (Vm vm : tenancy.vms) {
            vm.saved = false;
            if (vm.mayBeUp()) {
                vm.phase = Vm.Phase.STOPPING;
            }
        }
        if (tenancy.goal() == Goal.OFF) {
            shop.incident(tenancy, reason);
            return;
        }
        shop.incident(tenancy, reason + "; the lease starts over from its disks");
        consult(tenancy, scheduler -> scheduler.correct().planAgain(tenancy.id, avoided, false, reason));
    }

    void crashed(Vm vm) {
        String what = vm + " has crashed or was destroyed on " + vm.host;
        if (vm.goal() != Goal.OFF && ++vm.crashes >= MOST_TRIES) {
            fail(vm.tenancy, what + ", " + MOST_TRIES + " times");
        } else {
            interrupted(vm, what);
        }
    }

    /** A VM has gone down that did not choose to. */
    void interrupted(Vm vm, String what) {
        if (vm.goal() == Goal.OFF) {
            shop.incident(vm.tenancy, what);
        } else if (vm.tenancy.goal() == Goal.SAVED) {
            startOver(vm.tenancy, new BitSet(), what);
        } else {
            vm.isInterrupted = true;
            shop.incident(vm.tenancy, what + "; it boots again from its disk");
        }
    }

    /** Does the work for one lease. A defect in it ends that lease, whose disks are kept, and no other. */
    void contain(Tenancy tenancy, Runnable work) {
        try {
            work.run();
        } catch (RuntimeException e) {
            if (!tenancy.hasHadDefect) {
                tenancy.hasHadDefect = true;
                shop.desk().defect(e);
                fail(tenancy, "it was set aside after an internal error: " + e);
            }
        }
    }

    void fail(Tenancy tenancy, String reason) {
        shop.incident(tenancy, reason);
        boolean exits = shop.patience().exitsOnFailure();
        consult(tenancy, scheduler -> {
            if (scheduler.end(tenancy.id, Outcome.failed(reason)) && exits) {
                shop.desk()
                        .stop("lease " + tenancy.id + " has failed, and lease-failure-handling says to exit: "
                                + reason);
            }
        });
    }

    /** Ends a lease that has no VM left to run. */
    void endIfAllEnded(Tenancy tenancy) {
        if (tenancy.isFinished()
                || tenancy.lease().outcome() != null
                || !tenancy.members().stream().allMatch(Vm::hasEnded)) {
            return;
        }
        Stage stage = tenancy.lease().stage();
        if (stage == Stage.RUNNING && tenancy.vms.stream().anyMatch(vm -> vm.hasRun)) {
            if (tenancy.vms.stream().noneMatch(vm -> vm.wantsReboot)) {
                consult(tenancy, scheduler -> scheduler.endEarly(tenancy.id));
            }
        } else if (stage != Stage.STOPPING && tenancy.vms.stream().allMatch(vm -> vm.phase == Vm.Phase.GONE)) {
            Outcome outcome = new Outcome(LeaseState.CANCELLED, "its VMs were deleted, or taken over by others", NEVER);
            consult(tenancy, scheduler -> scheduler.end(tenancy.id, outcome));
        }
    }
}
