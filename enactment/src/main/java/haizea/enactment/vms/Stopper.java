package haizea.enactment.vms;

import static haizea.slottable.Interval.NEVER;

import haizea.enactment.act.Actions;
import haizea.enactment.act.FailureHandler;
import haizea.enactment.model.Goal;
import haizea.enactment.model.HostRegistry;
import haizea.enactment.model.IncidentLog;
import haizea.enactment.model.SupervisorClock;
import haizea.enactment.model.Timeouts;
import haizea.enactment.model.Vm;
import haizea.enactment.observe.HostPoller;
import haizea.enactment.spi.Guest;
import haizea.enactment.spi.Hypervisor;
import haizea.enactment.spi.VmObservation;
import haizea.formats.log.LogLevel;
import java.util.BitSet;
import java.util.concurrent.atomic.AtomicLong;

/** Takes VMs off their hosts: saved, shut down, or destroyed. */
final class Stopper {
    private final Hypervisor hypervisor;
    private final Timeouts timeouts;
    private final SupervisorClock clock;
    private final IncidentLog log;
    private final Actions actions;
    private final FailureHandler failureHandler;
    private final HostRegistry registry;

    private final HostPoller poller;

    Stopper(
            Hypervisor hypervisor,
            Timeouts timeouts,
            SupervisorClock clock,
            IncidentLog log,
            HostPoller poller,
            Actions actions,
            FailureHandler failureHandler,
            HostRegistry registry) {
        this.hypervisor = hypervisor;
        this.timeouts = timeouts;
        this.clock = clock;
        this.log = log;
        this.poller = poller;
        this.actions = actions;
        this.failureHandler = failureHandler;
        this.registry = registry;
    }

    void save(Vm vm) {
        String host = vm.host;
        if (!hypervisor.maySave(vm.leaseVms.lease().request())) {
            shutDown(vm);
            return;
        }
        if (!actions.hasTurn(Actions.Kind.SAVE, host)) {
            return;
        }
        Guest guest = vm.guest();
        AtomicLong written = new AtomicLong();
        vm.phase = Vm.Phase.SAVING;
        actions.begin(
                Actions.Kind.SAVE, host, vm, () -> written.set(hypervisor.save(guest, host)), (failure, millis) -> {
                    if (failure == null) {
                        vm.savedMegabytes = written.get();
                        registry.learn(host, true, written.get(), millis);
                        log.write(
                                LogLevel.INFO,
                                "Lease #" + vm.leaseVms.id + ": " + vm + " is saved, after " + millis + " ms");
                    } else if (vm.phase == Vm.Phase.SAVING
                            && failureHandler.isLastTry(vm, Actions.Kind.SAVE, host, failure)) {
                        failureHandler.startOver(
                                vm.leaseVms, new BitSet(), FailureHandler.failed(vm, Actions.Kind.SAVE, host, failure));
                    }
                });
    }

    /** Asks the guest first, and destroys it when its time is up. One that is paused cannot be asked. */
    void shutDown(Vm vm) {
        boolean runs = vm.seen != null && vm.seen.status() == VmObservation.Status.RUNNING;
        vm.phase = Vm.Phase.STOPPING;
        long wait = vm.isUnwatched && hypervisor.isExclusive() ? timeouts.unplannedShutdown() : timeouts.shutdown();
        if (!runs || wait == 0 || clock.millis() - wait >= vm.askedToStopAt) {
            destroy(vm);
        } else if (vm.askedToStopAt == NEVER) {
            vm.askedToStopAt = clock.millis();
            Guest guest = vm.guest();
            String host = vm.host;
            actions.begin(
                    Actions.Kind.SHUT_DOWN,
                    host,
                    vm,
                    () -> hypervisor.shutDown(guest, host),
                    sequel(vm, Actions.Kind.SHUT_DOWN));
        }
    }

    /** For a VM that should be off and stays busy: when its time is up, the hypervisor does what it can. */
    void hurry(Vm vm) {
        boolean isBusy = vm.seen != null
                && vm.seen.status() == VmObservation.Status.BUSY
                && poller.isFresh(vm.host, vm.settledAt);
        if (isBusy && vm.mayBeUp() && vm.goal() == Goal.OFF) {
            vm.askedToStopAt = Math.min(vm.askedToStopAt, clock.millis());
            if (clock.millis() - timeouts.shutdown() >= vm.askedToStopAt) {
                destroy(vm);
            }
        }
    }

    /** Also while another action is under way. */
    void destroy(Vm vm) {
        Guest guest = vm.guest();
        String host = vm.host;
        boolean cutsSaveShort = vm.phase == Vm.Phase.SAVING;
        vm.phase = Vm.Phase.STOPPING;
        actions.begin(Actions.Kind.DESTROY, host, vm, () -> hypervisor.destroy(guest, host), (failure, millis) -> {
            vm.hasLeft = failure == null && cutsSaveShort;
            sequel(vm, Actions.Kind.DESTROY).ended(failure, millis);
        });
    }

    /** A VM that has failed on its host. It may come back by this, or leave. */
    void mend(Vm vm, String detail) {
        Guest guest = vm.guest();
        String host = vm.host;
        if (vm.failures == 0) {
            log.incident(vm.leaseVms, vm + " has failed on " + host + ": " + detail);
        }
        int failures = vm.failures;
        actions.begin(Actions.Kind.MEND, host, vm, () -> hypervisor.mend(guest, host), (failure, millis) -> {
            sequel(vm, Actions.Kind.MEND).ended(failure, millis);
            // Clearing it away is no success of the start that broke it.
            vm.failures = Math.max(vm.failures, failures);
        });
    }

    /** Where VMs are not ours alone, one that cannot be stopped is left to its owner. It counts as foreign use. */
    private Actions.Sequel sequel(Vm vm, Actions.Kind kind) {
        String host = vm.host;
        return (failure, millis) -> {
            if (failure != null && failureHandler.isLastTry(vm, kind, host, failure) && !hypervisor.isExclusive()) {
                vm.phase = Vm.Phase.GONE;
                failureHandler.fail(
                        vm.leaseVms, FailureHandler.failed(vm, kind, host, failure) + "; it is left to its owner");
            }
        };
    }
}
