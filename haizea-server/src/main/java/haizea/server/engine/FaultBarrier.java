package haizea.server.engine;

import haizea.config.plugin.PluginException;
import haizea.core.lease.Lease;
import haizea.formats.text.ExplainedException;
import haizea.server.store.StoreException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a fault in one order, lease or plug-in from ending the server. It rolls the scheduler back to the store, takes
 * the cause away, and goes on. A fault of the store, or one that none of those explains, is thrown.
 */
public final class FaultBarrier {
    /** When more leases than this, and most of all, would have to go, the fault is not theirs. */
    private static final int MANY_LEASES = 10;

    private final DurableScheduler scheduler;
    private final SchedulerSetup setup;
    private final Reporting reporting;

    /** By role: the one lease that a plug-in has cost. At its next fault the plug-in goes instead. */
    private final Map<Class<?>, Integer> lostToPlugin = new HashMap<>();

    public FaultBarrier(DurableScheduler scheduler, SchedulerSetup setup, Reporting reporting) {
        this.scheduler = scheduler;
        this.setup = setup;
        this.reporting = reporting;
    }

    /** Does what is due. A fault that a new scheduler does not meet again costs nothing. */
    public void advanceTo(ClockReading clock) {
        Runnable advance = () -> scheduler.advanceTo(clock);
        RuntimeException first = faultOf(advance);
        if (first == null) {
            return;
        }
        report(first, clock);
        int leases = scheduler.storedLeases().size();
        for (RuntimeException fault = faultOf(advance); fault != null; fault = faultOf(advance)) {
            if (leases - scheduler.storedLeases().size() > Math.max(MANY_LEASES, leases / 2)) {
                throw fault;
            }
            try {
                removeCause(fault, clock);
            } catch (PluginException metInTheSearch) {
                removeCause(metInTheSearch, clock);
            }
        }
    }

    /** Answers each order. One that cannot be carried out costs the others nothing. */
    public void run(List<EngineCommand<?>> batch, ClockReading clock) {
        if (batch.size() == 1 || attempt(() -> scheduler.run(batch), clock) != null) {
            for (EngineCommand<?> command : batch) {
                if (!command.answer().isDone()) {
                    runAlone(command, clock);
                }
            }
        }
    }

    private void runAlone(EngineCommand<?> command, ClockReading clock) {
        RuntimeException fault = attempt(() -> scheduler.run(List.of(command)), clock);
        if (fault == null) {
            return;
        }
        // The order may only have made room for a faulty lease, which the next advance then sets aside.
        boolean mayBeInnocent = command.kind() != EngineCommand.Kind.QUESTION && !isAboutANewLease(fault);
        while (mayBeInnocent && !command.answer().isDone()) {
            fault = attempt(() -> scheduler.runWithoutSettling(command), clock);
            mayBeInnocent = false;
            // No plug-in may stand in the way of a cancellation, or of what the hosts report.
            if (fault instanceof PluginException plugin && command.kind() == EngineCommand.Kind.CHANGE) {
                turnOff(plugin, clock);
                mayBeInnocent = true;
            }
            advanceTo(clock);
        }
        command.answer()
                .completeExceptionally(new Refusal(
                        Refusal.Kind.INTERNAL,
                        "the server met an internal error, which is in its log; nothing was changed"));
    }

    private boolean isAboutANewLease(RuntimeException fault) {
        return fault instanceof PluginException plugin
                && plugin.lease().isPresent()
                && storedLease(plugin).isEmpty();
    }

    private Optional<Lease> storedLease(PluginException fault) {
        return fault.lease()
                .flatMap(id -> scheduler.storedLeases().stream()
                        .filter(lease -> lease.id() == id)
                        .findAny());
    }

    /** After a fault, the scheduler is ready for the next order. */
    private @Nullable RuntimeException attempt(Runnable commands, ClockReading clock) {
        RuntimeException fault = faultOf(commands);
        if (fault != null) {
            report(fault, clock);
            advanceTo(clock);
        }
        return fault;
    }

    private @Nullable RuntimeException faultOf(Runnable work) {
        try {
            work.run();
            return null;
        } catch (StoreException ofTheStore) {
            throw ofTheStore;
        } catch (RuntimeException | StackOverflowError e) {
            scheduler.rollBack();
            return e instanceof RuntimeException fault ? fault : new IllegalStateException(e);
        }
    }

    private void removeCause(RuntimeException fault, ClockReading clock) {
        if (!(fault instanceof PluginException plugin)) {
            Lease cause = findCause(clock).orElseThrow(() -> fault);
            scheduler.setAside(cause.id(), "it was set aside after an internal error, which is in the server's log");
            return;
        }
        // A site can do without a plug-in, so none costs a lease the work that it has done.
        Optional<Lease> waiting = storedLease(plugin).filter(lease -> !hasBegun(lease));
        if (waiting.isPresent()
                && lostToPlugin.putIfAbsent(plugin.role(), waiting.get().id()) == null) {
            scheduler.setAside(
                    waiting.get().id(),
                    "it was set aside, because the plug-in " + plugin.className() + " failed on it");
        } else {
            turnOff(plugin, clock);
        }
    }

    private static boolean hasBegun(Lease lease) {
        return lease.stage().occupiesHosts() || lease.progress().hasRun();
    }

    private void turnOff(PluginException fault, ClockReading clock) {
        scheduler.rollBack();
        Optional.ofNullable(lostToPlugin.get(fault.role())).ifPresent(scheduler::takeBack);
        reporting.problem(
                clock.seconds(),
                "The plug-in " + fault.className() + " is off until a restart, and " + setup.turnOff(fault.role())
                        + ": " + fault.getMessage());
    }

    /**
     * Bisects for the lease that brings the fault on when it joins those before it. Leases that have begun come first,
     * so that of two which fail only together, the one with less to lose is found.
     */
    private Optional<Lease> findCause(ClockReading clock) {
        List<Lease> leases = scheduler.storedLeases().stream()
                .sorted(Comparator.comparing((Lease lease) -> !hasBegun(lease)).thenComparingLong(Lease::arrival))
                .toList();
        int passing = 0;
        int failing = leases.size();
        if (failsWithFirst(passing, leases, clock) || !failsWithFirst(failing, leases, clock)) {
            return Optional.empty();
        }
        while (failing - passing > 1) {
            int middle = (passing + failing) / 2;
            if (failsWithFirst(middle, leases, clock)) {
                failing = middle;
            } else {
                passing = middle;
            }
        }
        return Optional.of(leases.get(passing));
    }

    private boolean failsWithFirst(int count, List<Lease> leases, ClockReading clock) {
        Set<Integer> absent = leases.stream().skip(count).map(Lease::id).collect(Collectors.toSet());
        RuntimeException fault = faultOf(() -> scheduler.tryWithout(absent, clock.seconds()));
        if (fault instanceof PluginException) {
            throw fault;
        }
        return fault != null;
    }

    private void report(RuntimeException fault, ClockReading clock) {
        if (fault instanceof ExplainedException) {
            reporting.problem(clock.seconds(), String.valueOf(fault.getMessage()));
        } else {
            reporting.defect(clock.seconds(), fault);
        }
    }
}
