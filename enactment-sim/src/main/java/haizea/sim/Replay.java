package haizea.sim;

import static haizea.slottable.Interval.NEVER;

import haizea.config.workload.Workload;
import haizea.core.accounting.Observers;
import haizea.core.accounting.Probe;
import haizea.core.lease.Lease;
import haizea.core.scheduling.Scheduler;
import haizea.core.scheduling.settings.SchedulerSettings;
import haizea.core.simulation.SimulatedHosts;
import haizea.formats.trace.TraceEntry;
import java.util.ArrayList;
import java.util.List;

/** The simulated clock: it jumps from one event to the next, and drives the scheduler as a server would. */
public final class Replay {
    private final List<TraceEntry> entries;
    private final StopRule stopRule;
    private final SimulatedHosts hosts;
    private final Observers observers;
    private final Scheduler scheduler;
    private int submitted;

    public Replay(
            Workload workload,
            SchedulerSettings settings,
            SimulatedHosts.Faults faults,
            StopRule stopRule,
            List<Probe> probes) {
        this.entries = workload.entries();
        this.stopRule = stopRule;
        // The entries are submitted in order, so a lease's arrival number finds its own.
        hosts = new SimulatedHosts(
                workload.site(),
                faults,
                0,
                lease -> workload.entries().get((int) lease.arrival()).realSeconds());
        List<Probe> all = new ArrayList<>(List.of(hosts, stopRule));
        all.addAll(probes);
        observers = new Observers(all);
        scheduler = new Scheduler(workload.site(), settings, 0, observers);
    }

    public Scheduler scheduler() {
        return scheduler;
    }

    /** The time of the next instant at which anything happens. */
    public long nextInstant() {
        long arrival = submitted < entries.size() ? entries.get(submitted).arrival() : NEVER;
        return Math.min(Math.min(arrival, hosts.nextEvent()), Math.min(scheduler.nextEvent(), stopRule.exactTime()));
    }

    /** Plays one instant, no later than {@link #nextInstant}, and tells whether the replay goes on. */
    public boolean play(long time) {
        if (time == NEVER) {
            throw new IllegalStateException(scheduler.unfinishedCount() + " leases wait for nothing");
        }
        scheduler.advanceTo(time);
        hosts.report(scheduler);
        while (submitted < entries.size() && entries.get(submitted).arrival() == time) {
            scheduler.submit(entries.get(submitted++).request());
        }
        scheduler.settle();
        return !stopRule.isMet(time);
    }

    /** Plays every instant, and ends. */
    public void playAll() {
        long now = 0;
        while (play(now)) {
            now = nextInstant();
        }
        end();
    }

    /** Closes every lease that has not finished, those that never arrived too. */
    public void end() {
        List<Lease> open = new ArrayList<>(scheduler.unfinished());
        for (int i = submitted; i < entries.size(); i++) {
            open.add(Lease.submitted(entries.get(i).request(), i));
        }
        observers.endRun(open, scheduler.now());
    }
}
