package haizea.enactment.act;

import static haizea.slottable.Interval.NEVER;

import haizea.enactment.model.IncidentLog;
import haizea.enactment.model.SupervisorClock;
import haizea.enactment.model.SupervisorExecutors;
import haizea.enactment.model.Timeouts;
import haizea.enactment.model.Vm;
import haizea.enactment.observe.HostPoller;
import haizea.enactment.spi.Hypervisor;
import haizea.formats.log.LogLevel;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Runs actions on other threads, with time limits, once what they may lead to has been stored. */
public final class Actions {
    /** libvirtd serves five calls of one client at a time. */
    private static final int MOST_PER_HOST = 4;

    private static final int MOST_IN_ALL = 64;
    private static final long FIRST_RETRY_MILLIS = 500;
    private static final long LONGEST_RETRY_MILLIS = 60_000;

    public enum Kind {
        BOOT("start", true),
        RESTORE("resume", true),
        SAVE("save", true),
        MIGRATE("migrate", true),
        COPY("copy the disk of", true),
        FETCH("send the image for", true),
        SHUT_DOWN("shut down", false),
        DESTROY("destroy", false),
        MEND("recover", false),
        REBOOT("reboot", false),
        SET_ASIDE("set aside another copy of the disk of", true),
        TIDY("clean up after", false);

        final String verb;
        final boolean movesData;

        Kind(String verb, boolean movesData) {
            this.verb = verb;
            this.movesData = movesData;
        }

        /** These take turns at a host's disk, as the plan assumes. */
        boolean streamsMemory() {
            return this == RESTORE || this == SAVE;
        }
    }

    public interface Work {
        void run() throws IOException;
    }

    /** Told on the supervisor's thread. */
    public interface Sequel {
        void ended(@Nullable Exception failure, long millis);
    }

    private static final class Action {
        final Kind kind;
        final String host;
        final @Nullable Vm vm;
        final Work work;
        final Sequel sequel;
        long deadline = NEVER;
        boolean isOverdue;
        private @Nullable Thread thread;

        Action(Kind kind, String host, @Nullable Vm vm, Work work, Sequel sequel) {
            this.kind = kind;
            this.host = host;
            this.vm = vm;
            this.work = work;
            this.sequel = sequel;
        }

        synchronized void runsOn(@Nullable Thread current) {
            thread = current;
        }

        synchronized void interrupt() {
            if (thread != null) {
                thread.interrupt();
            }
        }
    }

    private final Hypervisor hypervisor;
    private final Timeouts timeouts;
    private final SupervisorClock clock;
    private final SupervisorExecutors executors;
    private final IncidentLog log;
    private final HostPoller poller;
    private final FailureHandler failureHandler;

    private final List<Action> underWay = new ArrayList<>();
    private final List<Action> proposed = new ArrayList<>();

    public Actions(
            Hypervisor hypervisor,
            Timeouts timeouts,
            SupervisorClock clock,
            SupervisorExecutors executors,
            IncidentLog log,
            HostPoller poller,
            FailureHandler failureHandler) {
        this.failureHandler = failureHandler;
        this.hypervisor = hypervisor;
        this.timeouts = timeouts;
        this.clock = clock;
        this.executors = executors;
        this.log = log;
        this.poller = poller;
    }

    /** Freeing a host never waits for its turn. */
    public boolean hasTurn(Kind kind, String host) {
        if (kind == Kind.DESTROY || kind == Kind.SHUT_DOWN) {
            return true;
        }
        int onHost = 0;
        for (Action other : underWay) {
            if (other.host.equals(host) && other.kind.streamsMemory() && kind.streamsMemory()) {
                return false;
            }
            onHost += other.host.equals(host) && (other.kind == Kind.FETCH) == (kind == Kind.FETCH) ? 1 : 0;
        }
        return onHost < MOST_PER_HOST && underWay.size() < MOST_IN_ALL;
    }

    public boolean isReady(Vm vm) {
        return vm.actionsUnderWay == 0 && clock.millis() >= vm.retryAt;
    }

    /** The VM takes no other action until this one has ended and its host has been surveyed again. */
    public void begin(Kind kind, String host, Vm vm, Work work, Sequel sequel) {
        vm.actionsUnderWay++;
        add(new Action(kind, host, vm, work, sequel));
    }

    /** For work that concerns no one VM. */
    public void begin(Kind kind, String host, Work work, Sequel sequel) {
        add(new Action(kind, host, null, work, sequel));
    }

    private void add(Action action) {
        underWay.add(action);
        proposed.add(action);
    }

    /** Lets those begun since the last call go ahead when the future completes, or drops them if it fails. */
    public void releaseAfter(CompletableFuture<?> stored) {
        List<Action> batch = List.copyOf(proposed);
        proposed.clear();
        for (Action action : batch) {
            action.deadline = clock.millis() + (action.kind.movesData ? timeouts.transfer() : timeouts.action());
        }
        var unused = stored.whenComplete((result, failure) -> batch.forEach(action -> {
            if (failure == null) {
                executors.workers().execute(() -> run(action));
            } else {
                executors.inbox().execute(() -> drop(action));
            }
        }));
    }

    /** Work for a VM is thought of again by the next steps. Other work must hear that it is over. */
    private void drop(Action action) {
        settle(action, LONGEST_RETRY_MILLIS / 60);
        if (action.vm == null) {
            action.sequel.ended(new IOException("the store cannot be written"), 0);
        }
    }

    private void run(Action action) {
        long began = clock.millis();
        Exception failure = null;
        action.runsOn(Thread.currentThread());
        try {
            action.work.run();
        } catch (IOException | RuntimeException e) {
            failure = e;
        } finally {
            action.runsOn(null);
        }
        Exception result = failure;
        long millis = clock.millis() - began;
        executors.inbox().execute(() -> ended(action, result, millis));
    }

    private void ended(Action action, @Nullable Exception failure, long millis) {
        Exception cause = failure != null && action.isOverdue ? new IOException("it took too long", failure) : failure;
        Vm vm = action.vm;
        if (vm != null) {
            vm.failures = failure == null ? 0 : vm.failures + 1;
        }
        settle(
                action,
                vm == null || failure == null
                        ? 0
                        : Math.min(LONGEST_RETRY_MILLIS, FIRST_RETRY_MILLIS << Math.min(vm.failures, 10)));
        if (vm == null) {
            action.sequel.ended(cause, millis);
        } else {
            failureHandler.contain(vm.leaseVms, () -> action.sequel.ended(cause, millis));
        }
    }

    private void settle(Action action, long pauseMillis) {
        underWay.remove(action);
        Vm vm = action.vm;
        if (vm != null) {
            vm.actionsUnderWay--;
            vm.settledAt = poller.tick();
            vm.retryAt = clock.millis() + pauseMillis;
            poller.lookAgainAt(action.host);
            poller.lookAgainAt(vm.host);
        }
    }

    /** An overdue action still counts as under way until its thread is back, since it may yet take effect. */
    public void endOverdue() {
        for (Action action : underWay) {
            if (!action.isOverdue && clock.millis() > action.deadline) {
                action.isOverdue = true;
                action.interrupt();
                Vm vm = action.vm;
                if (vm != null && vm.mayBeUp()) {
                    String host = vm.host;
                    executors.workers().execute(() -> abandon(vm.name, host));
                }
            }
        }
    }

    private void abandon(String name, String host) {
        try {
            hypervisor.abandon(name, host);
        } catch (IOException e) {
            log.write(LogLevel.DEBUG, "Could not abort the action on " + name + ": " + IncidentLog.describe(e));
        }
    }
}
