package haizea.enactment.act;

import haizea.core.lease.LeaseState;
import haizea.core.lease.Outcome;
import haizea.core.lease.Stage;
import haizea.core.reason.ReasonCode;
import haizea.core.scheduling.Scheduler;
import haizea.enactment.model.Goal;
import haizea.enactment.model.HostRegistry;
import haizea.enactment.model.IncidentLog;
import haizea.enactment.model.LeaseVms;
import haizea.enactment.model.SupervisorClock;
import haizea.enactment.model.SupervisorExecutors;
import haizea.enactment.model.Timeouts;
import haizea.enactment.model.Vm;
import haizea.enactment.spi.SchedulerPort;
import haizea.formats.log.LogLevel;
import java.util.BitSet;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Tells the scheduler where real VMs have departed from the plan, and decides when a lease is beyond saving. */
public final class FailureHandler {
    /** For one action, for a VM's crashes, and for planning a lease again. */
    public static final int MOST_TRIES = 3;

    private static final long PAUSE_AFTER_REFUSAL_MILLIS = 1000;

    private final SchedulerPort port;
    private final Timeouts timeouts;
    private final SupervisorClock clock;
    private final SupervisorExecutors executors;
    private final IncidentLog log;
    private final HostRegistry registry;

    public FailureHandler(
            SchedulerPort port,
            Timeouts timeouts,
            SupervisorClock clock,
            SupervisorExecutors executors,
            IncidentLog log,
            HostRegistry registry) {
        this.port = port;
        this.timeouts = timeouts;
        this.clock = clock;
        this.executors = executors;
        this.log = log;
        this.registry = registry;
    }

    /** The lease is left alone until the scheduler has answered. What it could not store is asked again. */
    public void consult(LeaseVms leaseVms, Consumer<Scheduler> correction) {
        leaseVms.consultations++;
        var unused = port.correct(correction)
                .whenComplete((result, failure) -> executors.inbox().execute(() -> {
                    leaseVms.consultations--;
                    if (failure != null) {
                        leaseVms.vms.forEach(vm -> vm.retryAt = clock.millis() + PAUSE_AFTER_REFUSAL_MILLIS);
                    }
                }));
    }

    /** Logs a failed action. Tells whether it was the last try. */
    public boolean isLastTry(Vm vm, Actions.Kind kind, String host, Exception failure) {
        if (vm.failures <= MOST_TRIES) {
            log.write(LogLevel.STATUS, "Lease #" + vm.leaseVms.id + ": " + failed(vm, kind, host, failure));
        }
        return vm.failures >= MOST_TRIES;
    }

    public static String failed(Vm vm, Actions.Kind kind, String host, Exception failure) {
        return "could not " + kind.verb + " " + vm + " on " + host + ": " + IncidentLog.describe(failure);
    }

    /** A gang that could not come up. The first time, what it had saved is kept for a try on other hosts. */
    public void couldNotStart(LeaseVms leaseVms, String host, String reason) {
        leaseVms.vms.forEach(vm -> vm.failures = 0);
        if (leaseVms.goal() == Goal.OFF) {
            return;
        }
        if (++leaseVms.failures >= MOST_TRIES) {
            fail(leaseVms, reason);
        } else if (leaseVms.failures == 1 && leaseVms.lease().isSuspended()) {
            log.incident(leaseVms, reason + "; the lease is planned again");
            BitSet avoided = registry.numbers(Stream.of(host));
            consult(leaseVms, scheduler -> scheduler.correct().planAgain(leaseVms.id, avoided, true, reason));
        } else {
            startOver(leaseVms, registry.numbers(Stream.of(host)), reason);
        }
    }

    /** Some VM's memory is gone, so the whole gang goes down and boots from its disks again. */
    public void startOver(LeaseVms leaseVms, BitSet avoided, String reason) {
        for (Vm vm : leaseVms.vms) {
            vm.saved = false;
            if (vm.mayBeUp()) {
                vm.phase = Vm.Phase.STOPPING;
            }
        }
        if (leaseVms.goal() == Goal.OFF) {
            log.incident(leaseVms, reason);
            return;
        }
        log.incident(leaseVms, reason + "; the lease starts over from its disks");
        consult(leaseVms, scheduler -> scheduler.correct().planAgain(leaseVms.id, avoided, false, reason));
    }

    public void crashed(Vm vm) {
        String what = vm + " has crashed or was destroyed on " + vm.host;
        if (vm.goal() != Goal.OFF && ++vm.crashes >= MOST_TRIES) {
            fail(vm.leaseVms, what + ", " + MOST_TRIES + " times");
        } else {
            interrupted(vm, what);
        }
    }

    /** A VM has gone down that did not choose to. */
    public void interrupted(Vm vm, String what) {
        if (vm.goal() == Goal.OFF) {
            log.incident(vm.leaseVms, what);
        } else if (vm.leaseVms.goal() == Goal.SAVED) {
            startOver(vm.leaseVms, new BitSet(), what);
        } else {
            vm.isInterrupted = true;
            log.incident(vm.leaseVms, what + "; it boots again from its disk");
        }
    }

    /** Does the work for one lease. A defect in it ends that lease, whose disks are kept, and no other. */
    public void contain(LeaseVms leaseVms, Runnable work) {
        try {
            work.run();
        } catch (RuntimeException e) {
            if (!leaseVms.hasHadDefect) {
                leaseVms.hasHadDefect = true;
                port.defect(e);
                fail(leaseVms, "it was set aside after an internal error: " + e);
            }
        }
    }

    public void fail(LeaseVms leaseVms, String reason) {
        log.incident(leaseVms, reason);
        boolean exits = timeouts.exitsOnFailure();
        consult(leaseVms, scheduler -> {
            if (scheduler.end(leaseVms.id, Outcome.failed(ReasonCode.VM_FAILED.because(reason))) && exits) {
                port.stop("lease " + leaseVms.id + " has failed, and lease-failure-handling says to exit: " + reason);
            }
        });
    }

    /** Ends a lease that has no VM left to run. */
    public void endIfAllEnded(LeaseVms leaseVms) {
        if (leaseVms.isFinished()
                || leaseVms.lease().outcome() != null
                || !leaseVms.members().stream().allMatch(Vm::hasEnded)) {
            return;
        }
        Stage stage = leaseVms.lease().stage();
        if (stage == Stage.RUNNING && leaseVms.vms.stream().anyMatch(vm -> vm.hasRun)) {
            if (leaseVms.vms.stream().noneMatch(vm -> vm.wantsReboot)) {
                consult(leaseVms, scheduler -> scheduler.endEarly(leaseVms.id));
            }
        } else if (stage != Stage.STOPPING && leaseVms.vms.stream().allMatch(vm -> vm.phase == Vm.Phase.GONE)) {
            Outcome outcome = Outcome.of(
                    LeaseState.CANCELLED, ReasonCode.VMS_GONE.because("its VMs were deleted, or taken over by others"));
            consult(leaseVms, scheduler -> scheduler.end(leaseVms.id, outcome));
        }
    }
}
