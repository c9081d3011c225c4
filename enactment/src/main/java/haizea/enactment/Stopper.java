package haizea.enactment;

import static haizea.slottable.Interval.NEVER;

import haizea.formats.log.LogLevel;
import java.util.BitSet;
import java.util.concurrent.atomic.AtomicLong;

/** Takes VMs off their hosts: saved, shut down, or destroyed. */
final class Stopper {
    private final Workshop shop;
    private final Actions actions;
    private final Mishaps mishaps;
    private final Roster roster;

    private final Watch watch;

    Stopper(Workshop shop, Watch watch, Actions actions, Mishaps mishaps, Roster roster) {
        this.shop = shop;
        this.watch = watch;
        this.actions = actions;
        this.mishaps = mishaps;
        this.roster = roster;
    }

    void save(Vm vm) {
        String host = vm.host;
        if (!shop.hypervisor().maySave(vm.tenancy.lease().request())) {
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
                Actions.Kind.SAVE,
                host,
                vm,
                () -> written.set(shop.hypervisor().save(guest, host)),
                (failure, millis) -> {
                    if (failure == null) {
                        vm.savedMegabytes = written.get();
                        roster.learn(host, true, written.get(), millis);
                        shop.desk()
                                .log(
                                        LogLevel.INFO,
                                        "Lease #" + vm.tenancy.id + ": " + vm + " is saved, after " + millis + " ms");
                    } else if (vm.phase == Vm.Phase.SAVING && mishaps.isLastTry(vm, Actions.Kind.SAVE, host, failure)) {
                        mishaps.startOver(
                                vm.tenancy, new BitSet(), Mishaps.failed(vm, Actions.Kind.SAVE, host, failure));
                    }
                });
    }

    /** Asks the guest first, and destroys it when its time is up. One that is paused cannot be asked. */
    void shutDown(Vm vm) {
        boolean runs = vm.seen != null && vm.seen.status() == Sighting.Status.RUNNING;
        vm.phase = Vm.Phase.STOPPING;
        long patience = vm.isUnwatched && shop.hypervisor().isExclusive()
                ? shop.patience().unplannedShutdown()
                : shop.patience().shutdown();
        if (!runs || patience == 0 || shop.now() - patience >= vm.askedToStopAt) {
            destroy(vm);
        } else if (vm.askedToStopAt == NEVER) {
            vm.askedToStopAt = shop.now();
            Guest guest = vm.guest();
            String host = vm.host;
            actions.begin(
                    Actions.Kind.SHUT_DOWN,
                    host,
                    vm,
                    () -> shop.hypervisor().shutDown(guest, host),
                    sequel(vm, Actions.Kind.SHUT_DOWN));
        }
    }

    /** For a VM that should be off and stays busy: when its time is up, the hypervisor does what it can. */
    void hurry(Vm vm) {
        boolean isBusy =
                vm.seen != null && vm.seen.status() == Sighting.Status.BUSY && watch.isFresh(vm.host, vm.settledAt);
        if (isBusy && vm.mayBeUp() && vm.goal() == Goal.OFF) {
            vm.askedToStopAt = Math.min(vm.askedToStopAt, shop.now());
            if (shop.now() - shop.patience().shutdown() >= vm.askedToStopAt) {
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
        actions.begin(
                Actions.Kind.DESTROY, host, vm, () -> shop.hypervisor().destroy(guest, host), (failure, millis) -> {
                    vm.hasLeft = failure == null && cutsSaveShort;
                    sequel(vm, Actions.Kind.DESTROY).ended(failure, millis);
                });
    }

    /** A VM that has failed on its host. It may come back by this, or leave. */
    void mend(Vm vm, String detail) {
        Guest guest = vm.guest();
        String host = vm.host;
        if (vm.failures == 0) {
            shop.incident(vm.tenancy, vm + " has failed on " + host + ": " + detail);
        }
        int failures = vm.failures;
        actions.begin(Actions.Kind.MEND, host, vm, () -> shop.hypervisor().mend(guest, host), (failure, millis) -> {
            sequel(vm, Actions.Kind.MEND).ended(failure, millis);
            // Clearing it away is no success of the start that broke it.
            vm.failures = Math.max(vm.failures, failures);
        });
    }

    /** Where VMs are not ours alone, one that cannot be stopped is left to its owner. It counts as foreign use. */
    private Actions.Sequel sequel(Vm vm, Actions.Kind kind) {
        String host = vm.host;
        return (failure, millis) -> {
            if (failure != null
                    && mishaps.isLastTry(vm, kind, host, failure)
                    && !shop.hypervisor().isExclusive()) {
                vm.phase = Vm.Phase.GONE;
                mishaps.fail(vm.tenancy, Mishaps.failed(vm, kind, host, failure) + "; it is left to its owner");
            }
        };
    }
}
