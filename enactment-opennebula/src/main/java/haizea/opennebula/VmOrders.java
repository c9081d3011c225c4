package haizea.opennebula;

import haizea.enactment.spi.Hypervisor;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** Gives OpenNebula orders about VMs. It only queues an order, so each is confirmed by the VM's state. */
final class VmOrders {
    /** An order that has changed nothing by then was lost, or failed between two looks. */
    private static final long EFFECT_NANOS = TimeUnit.SECONDS.toNanos(15);

    private static final long FIRST_LOOK_MILLIS = 50;
    private static final long LONGEST_PAUSE_MILLIS = 1000;
    private static final int ANY_DATASTORE = -1;
    private static final int RETRY = 2;
    private static final int RECREATE = 4;

    private final Oned oned;
    private final Pools pools;

    VmOrders(Oned oned) {
        this.oned = oned;
        pools = new Pools(oned);
    }

    /** From pending, hold, stopped or undeployed. OpenNebula checks the host's capacity as well. */
    void deploy(int id, int host) throws IOException {
        OneVm vm = existing(id);
        if (!vm.holdsHost()) {
            oned.call("vm.deploy", id, host, true, ANY_DATASTORE, "");
            confirm(vm, OneVm::isRunning);
        }
    }

    /** Only {@code stop} both keeps the memory and frees the host. */
    void stop(int id) throws IOException {
        OneVm vm = existing(id);
        if (vm.holdsHost()) {
            act(vm.state() == OneVm.POWEROFF ? "undeploy" : "stop", vm, now -> !now.holdsHost());
        }
    }

    void migrate(int id, int host) throws IOException {
        OneVm vm = existing(id);
        if (vm.hostId() != host) {
            oned.call("vm.migrate", id, host, vm.isRunning(), true, ANY_DATASTORE, 0);
            confirm(vm, now -> now.hostId() == host && now.holdsHost() && !now.isBusy() && !now.hasFailed());
        }
    }

    /** Returns once the guest has been asked or, for a hard one, once the host is free. */
    void leave(int id, boolean terminates, boolean hard) throws IOException {
        OneVm vm = pools.vm(id).orElse(null);
        if (vm != null && vm.isBusy()) {
            // A busy VM takes no order, but for a hard termination in place of a soft one.
            if (hard && terminates && vm.isTerminating()) {
                oned.call("vm.action", "terminate-hard", id);
            }
            confirm(vm, now -> !now.isBusy());
        } else if (vm != null && vm.holdsHost()) {
            String action = terminates ? "terminate" : "undeploy";
            act(
                    vm.state() == OneVm.SUSPENDED && !terminates
                            ? "stop"
                            : action + (hard && vm.isRunning() ? "-hard" : ""),
                    vm,
                    now -> !now.holdsHost() || (!hard && now.isBusy()));
        }
    }

    void terminate(int id) throws IOException {
        OneVm vm = pools.vm(id).orElse(null);
        if (vm != null && !vm.holdsHost()) {
            act("terminate", vm, now -> false);
        }
    }

    /**
     * A VM that has never run, in any lease or before, has nothing to lose by being made anew. Any other tries its
     * failed step again.
     */
    void recover(int id, boolean hasRun) throws IOException {
        OneVm vm = existing(id);
        if (vm.hasFailed()) {
            oned.call("vm.recover", id, hasRun || !vm.isOnItsFirstHost() ? RETRY : RECREATE);
            confirm(vm, now -> !now.holdsHost() || now.isRunning());
        }
    }

    void reboot(int id, boolean hard) throws IOException {
        OneVm vm = existing(id);
        oned.call("vm.action", vm.isRunning() ? hard ? "reboot-hard" : "reboot" : "resume", id);
    }

    private void act(String action, OneVm vm, Predicate<OneVm> isDone) throws IOException {
        oned.call("vm.action", action, vm.id());
        confirm(vm, isDone);
    }

    private OneVm existing(int id) throws IOException {
        return pools.vm(id).orElseThrow(() -> new IOException("it has been deleted"));
    }

    /** Also returns if the VM is deleted. It outlasts an outage, up to the action's time limit. */
    private void confirm(OneVm before, Predicate<OneVm> isDone) throws IOException {
        long began = System.nanoTime();
        boolean hasChanged = false;
        for (long pause = FIRST_LOOK_MILLIS; ; pause = Math.min(LONGEST_PAUSE_MILLIS, 2 * pause)) {
            Optional<OneVm> found;
            try {
                Thread.sleep(pause);
                found = pools.vm(before.id());
            } catch (InterruptedException e) {
                throw new InterruptedIOException("OpenNebula did not confirm it");
            } catch (IOException e) {
                continue;
            }
            if (found.isEmpty() || isDone.test(found.get())) {
                return;
            }
            OneVm vm = found.get();
            boolean hasNewError = !vm.error().equals(before.error());
            hasChanged |= vm.state() != before.state() || vm.lcmState() != before.lcmState() || hasNewError;
            if (!vm.isBusy() && (hasChanged || System.nanoTime() - began > EFFECT_NANOS)) {
                String why = (hasNewError || vm.hasFailed()) && !vm.error().isEmpty()
                        ? vm.error()
                        : "OpenNebula accepted the order, but it came to nothing";
                throw vm.hasFailed() ? new Hypervisor.HostUnfit(why) : new IOException(why);
            }
        }
    }
}
